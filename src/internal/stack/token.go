package stack

import (
	"strings"
)

// token is a word, a string or a mark, in a language that has no light parser:
// Gradle, Terraform, Bicep, Prisma, or a Python or PHP settings file.
type token struct {
	text   string // of a string, without its quotes
	quoted bool
	line   int
}

func (t token) is(text string) bool { return !t.quoted && t.text == text }

// at returns a token, or an empty one past either end.
func at(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return token{}
	}
	return tokens[i]
}

// comments is the kinds of comment that a language has.
type comments uint8

const (
	hashComments  comments = 1 << iota // #
	slashComments                      // both // and /* */
)

// tokenize drops comments. A word runs on through dots and hyphens, so that
// libs.db.pg is one.
func tokenize(content string, style comments) []token {
	var tokens []token
	for line := 1; content != ""; {
		t, length := nextToken(content, style)
		if t.line = line; t.text != "" || t.quoted {
			tokens = append(tokens, t)
		}
		line += strings.Count(content[:length], "\n")
		content = content[length:]
	}
	return tokens
}

func nextToken(content string, style comments) (t token, length int) {
	switch first := content[0]; {
	case first <= ' ':
		return token{}, max(1, len(content)-len(strings.TrimLeft(content, " \t\n")))
	case first == '#' && style&hashComments != 0, style&slashComments != 0 && strings.HasPrefix(content, "//"):
		_, length = enclosed(content, 1, "\n")
		return token{}, length
	case style&slashComments != 0 && strings.HasPrefix(content, "/*"):
		_, length = enclosed(content, 2, "*/")
		return token{}, length
	case strings.HasPrefix(content, `"""`), strings.HasPrefix(content, "'''"):
		t.text, length = enclosed(content, 3, content[:3])
		t.quoted = true
		return t, length
	case first == '"', first == '\'':
		return quotedToken(content)
	}
	length = max(1, len(content)-len(strings.TrimLeftFunc(content, isNameRune)))
	return token{text: content[:length]}, length
}

// enclosed returns the text from start to the closing mark, or to the end.
func enclosed(content string, start int, closing string) (inside string, length int) {
	inside, rest, _ := strings.Cut(content[start:], closing)
	return inside, len(content) - len(rest)
}

// quotedToken ends at the line's end at the latest, so that a stray quote costs
// one line.
func quotedToken(content string) (t token, length int) {
	end := 1
	for ; end < len(content) && content[end] != content[0] && content[end] != '\n'; end++ {
		if content[end] == '\\' && end+1 < len(content) {
			end++
		}
	}
	return token{text: content[1:end], quoted: true}, min(end+1, len(content))
}

// assigned returns the string that the token at i is set to, with = or a colon.
func assigned(tokens []token, i int) string {
	if !at(tokens, i+1).is("=") && !at(tokens, i+1).is(":") {
		return ""
	}
	if value := at(tokens, i+2); value.quoted {
		return value.text
	}
	return ""
}
