package source

import (
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"
)

// harmlessBrackets is a count of opening brackets that cannot overflow the
// validator's stack, however they nest.
const harmlessBrackets = 2 << 20

// LargeJSON is JSON for a strict file of megabytes that a program wrote. A
// clean one is neither copied nor searched for deep nesting, which halves the
// time; any other takes the usual way, and gets the usual message.
func LargeJSON(path string) (Node, error) {
	raw, err := Bytes(path)
	if err != nil {
		return Node{}, err
	}
	content := unsafe.String(unsafe.SliceData(raw), len(raw)) // nothing writes to raw again
	if strings.HasPrefix(content, "{") && strings.Count(content, "{")+strings.Count(content, "[") <= harmlessBrackets && gjson.Valid(content) {
		return Node{file: &file{path, content}, value: gjson.Parse(content), at: fileStart}, nil
	}
	return ParseJSON(path, raw, Strict)
}
