package text

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// nameLimit is above the length of any real server, skill or plugin name.
const nameLimit = 80

// cutMark opens what stands for the end of a name that is too long.
const cutMark = "…("

// Escaped returns a name or a path, whole, in a form that no other one has. It
// writes as \uXXXX what cannot be seen, a space at either end or after another,
// and a backslash that would pass for such an escape.
func Escaped(s string) string {
	var out strings.Builder
	for c := range characters(s) {
		looseSpace := c.r == ' ' && (c.at == 0 || c.at == len(s)-1 || s[c.at-1] == ' ')
		if c.hidden || looseSpace || opensEscape(s[c.at:]) {
			out.WriteString(escape(c.r))
		} else {
			out.WriteRune(c.r)
		}
	}
	return out.String()
}

// opensEscape reports whether s starts with an escape that this package writes.
func opensEscape(s string) bool {
	if len(s) < len(`\u0000`) || !strings.HasPrefix(s, `\u`) {
		return false
	}
	code, err := strconv.ParseUint(s[len(`\u`):len(`\u0000`)], 16, 16)
	return err == nil && (invisible(rune(code)) || strings.ContainsRune(` "\`, rune(code)))
}

// Name is Escaped with the bound that suits a name from a config file. A longer
// one ends in a hash, which tells it from others that start alike.
func Name(s string) string {
	shown := Escaped(s)
	if utf8.RuneCountInString(shown) <= nameLimit {
		return shown
	}
	sum := sha256.Sum256([]byte(s))
	tail := fmt.Sprintf("%s%x)", cutMark, sum[:4])
	head := string([]rune(shown)[:nameLimit-utf8.RuneCountInString(tail)])
	if i := strings.LastIndexByte(head, '\\'); i >= 0 && len(head)-i < len(`\u0000`) { // half an escape
		head = head[:i]
	}
	return head + tail
}

// Quote is Name between double quotes, which nothing in it can close.
func Quote(name string) string { return enclose(strings.ReplaceAll(Name(name), `"`, escape('"'))) }

func enclose(s string) string {
	if rest, found := strings.CutSuffix(s, `\`); found {
		s = rest + escape('\\')
	}
	return `"` + s + `"`
}

// IsIdentifier reports a name such as brave-search or db@2.0, which has no space
// and too few words to hold a sentence.
func IsIdentifier(name string) bool {
	const mostCharacters, mostWords = 32, 3
	return len(name) <= mostCharacters && ConsistsOf(name, "-_.:@/") &&
		len(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })) <= mostWords
}

// Mention is how a name stands in the model's context: an identifier as it is,
// and anything else in quotes.
func Mention(name string) string {
	if IsIdentifier(name) {
		return name
	}
	return Quote(name)
}
