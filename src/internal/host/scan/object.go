package scan

import (
	"bytes"

	"capscout/src/internal/source"
)

// Object reads a JSON file that holds an object. Any other gives no value.
func (r *Reader) Object(path string, syntax source.Syntax) source.Node {
	root, err := ReadObject(path, syntax)
	r.Note(path, err)
	return root
}

// ReadObject is Object for a caller that decides what a fault means.
func ReadObject(path string, syntax source.Syntax) (source.Node, error) {
	return AsObject(source.JSON(path, syntax))
}

// AsObject refuses a parsed file that holds anything but an object.
func AsObject(root source.Node, err error) (source.Node, error) {
	if root.Exists() && !root.IsObject() {
		return source.Node{}, root.Problemf("it must hold a JSON object; put its settings between { and }")
	}
	return root, err
}

// Blank is the fault of an empty file, for a host that does not accept one.
func Blank(path string) error {
	return source.ProblemAt(path, 1, 1, "it is blank; write {} in it, or remove it")
}

// HasMark reports whether a file starts with UTF-8's byte-order mark.
func HasMark(raw []byte) bool { return bytes.HasPrefix(raw, []byte("\ufeff")) }
