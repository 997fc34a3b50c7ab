package text

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"
)

// JSON is json.MarshalIndent for people: it leaves &, < and > as they are,
// escapes every character that cannot be seen, and ends with a newline. With no
// indent the result is one line. It decodes to the same value.
func JSON(value any, prefix, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	err := encoder.Encode(value)
	return escapeInvisible(out.Bytes()), err
}

// escapeInvisible starts at DEL. The encoder has dealt with what lies below, and
// the rest can stand only inside a string.
func escapeInvisible(document []byte) []byte {
	var escaped []byte
	copied := 0
	for i, b := range document {
		if b < '\x7f' {
			continue
		}
		if r, size := utf8.DecodeRune(document[i:]); invisible(r) {
			escaped, copied = append(append(escaped, document[copied:i]...), escape(r)...), i+size
		}
	}
	if escaped == nil {
		return document
	}
	return append(escaped, document[copied:]...)
}
