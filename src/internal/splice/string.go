package splice

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxEscapes bounds the search for a place in a string, in bytes that its
// escapes add before that place.
const maxEscapes = 256

// respell returns a written string with a new value, keeping its quotes and the
// spelling of what the two values share at either end. Where those quotes cannot
// hold the value it returns plain, which is the value between double quotes.
func respell(written, value, plain string, decode func(string) (string, bool)) string {
	old, isString := decode(written)
	if !isString || written == "null" {
		return plain
	}
	quote := written[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(written, triple) {
		quote = triple
	}
	// locate finds where the first n bytes of the old value end.
	locate := func(n int) int {
		for end := len(quote) + n; end <= min(len(written)-len(quote), n+maxEscapes); end++ {
			if head, ok := decode(written[:end] + quote); ok && head == old[:n] {
				return end
			}
		}
		return 0
	}
	head, tail := shared(old, value)
	start, end := locate(head), locate(len(old)-tail)
	if len(quote) > 1 && head == 0 { // a line break straight after the quotes is no part of the value
		start = len(written) - len(strings.TrimPrefix(strings.TrimPrefix(written[start:], "\r"), "\n"))
	}
	middle := value[head : len(value)-tail]
	if quote[0] == '"' {
		middle = escaped(middle)
	}
	changed := written[:start] + middle + written[max(start, end):]
	if got, ok := decode(changed); ok && got == value {
		return changed
	}
	return plain
}

// shared counts the bytes of the whole characters with which both strings start,
// and with which the rest of both ends.
func shared(a, b string) (head, tail int) {
	for _, r := range a {
		if !strings.HasPrefix(b[head:], string(r)) {
			break
		}
		head += utf8.RuneLen(r)
	}
	for a, b = a[min(head, len(a)):], b[head:]; tail < len(a); {
		_, size := utf8.DecodeLastRuneInString(a[:len(a)-tail])
		if !strings.HasSuffix(b, a[len(a)-tail-size:]) {
			break
		}
		tail += size
	}
	return head, tail
}

// escaped writes text for double quotes in TOML. It suits JSON too, but for a
// character past U+FFFF that cannot be seen.
func escaped(s string) string {
	var out strings.Builder
	for _, r := range s {
		switch i := strings.IndexRune("\"\\\n\r\t", r); {
		case i >= 0:
			out.WriteString(`\` + `"\nrt`[i:i+1])
		case strconv.IsPrint(r):
			out.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&out, `\U%08x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}
