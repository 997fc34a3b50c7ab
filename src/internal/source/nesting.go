package source

import "strings"

// checkNesting guards the JSON and TOML parsers, whose stack or memory grows
// with depth. Each dot in a TOML key is a level too. It steps over the strings
// and comments of both formats, since a mark of the one is a syntax error in
// the other, where the parser stops anyway.
func checkNesting(path, content string) error {
	open, dots := []int{0}, 0 // the depth inside each open bracket
	for i := 0; i < len(content); i++ {
		switch content[i] {
		case '"', '\'':
			i += inertLength(content[i:]) - 1
		case '#', '/':
			i, dots = i+inertLength(content[i:])-1, 0
		case ',', '\n':
			dots = 0
		case '.':
			dots++
		case '{', '[':
			open, dots = append(open, open[len(open)-1]+dots+1), 0
		case '}', ']':
			open = open[:max(len(open)-1, 1)]
		}
		if open[len(open)-1]+dots > MaxNesting {
			return problemAtOffset(path, content, i, "nested deeper than the limit of %d levels", MaxNesting).Advise("flatten it")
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
