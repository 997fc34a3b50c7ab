package source

import "strings"

// checkNesting guards the recursive JSON and TOML parsers against a stack
// overflow. It steps over the strings and comments of both, since a mark of the
// one is a syntax error in the other, where the parser stops anyway.
func checkNesting(path, content string) error {
	depth := 0
	for i := 0; i < len(content); i++ {
		switch content[i] {
		case '"', '\'', '#', '/':
			i += inertLength(content[i:]) - 1
		case '{', '[':
			if depth++; depth > MaxNesting {
				return problemAtOffset(path, content, i, "nested deeper than the limit of %d levels; flatten it", MaxNesting)
			}
		case '}', ']':
			depth = max(depth-1, 0)
		}
	}
	return nil
}

// inertLength measures the string or comment that text starts with.
func inertLength(text string) int {
	opener, closer := 1, text[:1]
	switch {
	case strings.HasPrefix(text, `"""`), strings.HasPrefix(text, "'''"):
		opener, closer = 3, text[:3]
	case strings.HasPrefix(text, "/*"):
		opener, closer = 2, "*/"
	case text[0] == '#', text[0] == '/':
		closer = "\n"
	}
	for from := opener; ; {
		i := strings.Index(text[from:], closer)
		if i < 0 {
			return len(text)
		}
		end := from + i
		if backslashes := end - len(strings.TrimRight(text[:end], `\`)); text[0] != '"' || backslashes%2 == 0 {
			// A TOML multi-line string may end in further quotes of its own.
			for opener == 3 && strings.HasPrefix(text[end+1:], closer) {
				end++
			}
			return end + len(closer)
		}
		from = end + 1
	}
}
