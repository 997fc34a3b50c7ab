// Package text keeps untrusted names and descriptions inert in a terminal,
// Markdown, a shell line and the model's context.
package text

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// nameLimit is above the length of any real server, skill or plugin name.
const nameLimit = 80

// Printable returns s without control characters, colour codes or the
// invisible marks that reorder or hide text. Each line break or tab becomes a
// space.
func Printable(s string) string {
	var out strings.Builder
	inColourCode := false
	for i, r := range s {
		switch {
		case strings.HasPrefix(s[i:], "\x1b["):
			inColourCode = true
		case inColourCode:
			inColourCode = !unicode.IsLetter(r)
		case unicode.IsSpace(r):
			out.WriteByte(' ')
		case unicode.IsGraphic(r), r == zeroWidthNonJoiner, r == zeroWidthJoiner:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Plain is Printable with single spaces.
func Plain(s string) string { return strings.Join(strings.Fields(Printable(s)), " ") }

// Persian and Indic spelling need these two format characters.
const (
	zeroWidthNonJoiner = '\u200c'
	zeroWidthJoiner    = '\u200d'
)

// Line is Plain, cut to at most limit characters.
func Line(s string, limit int) string {
	s = Plain(s)
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	return string([]rune(s)[:max(limit-1, 0)]) + "…"
}

// Name is Line with the bound that suits a name from a config file.
func Name(s string) string { return Line(s, nameLimit) }

// Markdown is Plain with everything escaped that could open a link, a tag,
// emphasis or a table cell.
func Markdown(s string) string {
	var out strings.Builder
	for _, r := range Plain(s) {
		if strings.ContainsRune("\\`*_[]<>|#~&!", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Shell joins words into one line that a POSIX shell splits back into them.
// Control characters have no portable quoting, so a word loses those.
func Shell(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		printable := strings.Map(func(r rune) rune {
			if r == utf8.RuneError || !unicode.IsPrint(r) {
				return -1
			}
			return r
		}, word)
		quoted[i], _ = syntax.Quote(printable, syntax.LangPOSIX) // fails only on what was just removed
	}
	return strings.Join(quoted, " ")
}

// JSON is json.MarshalIndent for people: it leaves &, < and > as they are,
// and ends with a newline. With no indent the result is one line.
func JSON(value any, prefix, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	err := encoder.Encode(value)
	return out.Bytes(), err
}
