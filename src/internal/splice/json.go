// Package splice changes one member of a config file and leaves every other
// byte as it is. It works on bytes, and reads and writes no file.
package splice

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"capscout/src/internal/text"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\ufeff"

// ErrNotObject means that a key path runs through a value that has no keys.
var ErrNotObject = errors.New("a value that should be an object is not one")

// Set returns the JSON document with value at the key path, creating objects
// on the way; in an array the key is an index. No byte outside that value
// changes, but for the comma before a new member, which copies the layout of
// its neighbours. The caller has checked the document with source.ParseJSON.
func Set(document []byte, value any, path ...string) ([]byte, error) {
	doc, err := parseDocument(document)
	if err != nil {
		return nil, err
	}
	parent, depth := doc.descend(path)
	if depth == len(path) {
		rendered, err := doc.render(value, doc.indentAt(parent.StartOffset), doc.multiline)
		return doc.splice(parent.StartOffset, parent.EndOffset, rendered), err
	}
	if _, isRaw := value.(Raw); isRaw && depth+1 < len(path) { // the objects on the way come first
		if document, err = Set(document, struct{}{}, path[:len(path)-1]...); err != nil {
			return nil, err
		}
		return Set(document, value, path...)
	}
	for _, key := range slices.Backward(path[depth+1:]) {
		value = map[string]any{key: value}
	}
	return doc.insert(parent, path[depth], value)
}

// Delete returns the document without the object member at the key path. It
// undoes a Set into an object that had members, byte for byte.
func Delete(document []byte, path ...string) ([]byte, error) {
	doc, err := parseDocument(document)
	if err != nil {
		return nil, err
	}
	parent, depth := doc.descend(path[:len(path)-1])
	object, isObject := parent.Value.(*hujson.Object)
	if !isObject || depth < len(path)-1 {
		return document, nil
	}
	return doc.without(parent, object.Members, path[len(path)-1]), nil
}

// without cuts every member with the key, since an earlier one would otherwise
// come to life. Each goes with the comma before it, or at the front after it.
func (d *document) without(object hujson.Value, members []hujson.ObjectMember, key string) []byte {
	firstKept := slices.IndexFunc(members, func(member hujson.ObjectMember) bool { return !hasKey(member, key) })
	switch {
	case len(members) == 0:
		return []byte(d.mark + d.text)
	case firstKept < 0:
		return d.splice(object.StartOffset+1, object.EndOffset-1, "")
	}
	out, from := []byte(d.mark+d.text[:members[0].Name.StartOffset]), members[firstKept].Name.StartOffset
	for i := firstKept + 1; i < len(members); i++ {
		if hasKey(members[i], key) {
			out, from = append(out, d.text[from:members[i-1].Value.EndOffset]...), members[i].Value.EndOffset
		}
	}
	return append(out, d.text[from:]...)
}

func hasKey(member hujson.ObjectMember, key string) bool {
	name, _ := member.Name.Value.(hujson.Literal)
	return name.String() == key
}

// document is parsed JSON and the layout that its author chose.
type document struct {
	mark, text string
	root       hujson.Value
	newline    string
	indent     string // one level
	multiline  bool
}

func parseDocument(raw []byte) (*document, error) {
	doc := &document{text: strings.TrimPrefix(string(raw), byteOrderMark), newline: "\n"}
	doc.mark = string(raw[:len(raw)-len(doc.text)])
	if strings.Contains(doc.text, "\r\n") {
		doc.newline = "\r\n"
	}
	if strings.TrimSpace(doc.text) == "" {
		doc.text = "{}" + doc.newline
	}
	var err error
	if doc.root, err = hujson.Parse([]byte(doc.text)); err != nil {
		return nil, errors.New("it is not valid JSON") // hujson's own words may quote a secret
	}
	root, isObject := doc.root.Value.(*hujson.Object)
	if !isObject {
		return nil, ErrNotObject
	}
	doc.multiline = len(root.Members) == 0 || strings.Contains(strings.TrimSpace(doc.text), "\n")
	if len(root.Members) > 0 {
		doc.indent = doc.indentAt(root.Members[0].Name.StartOffset)
	}
	doc.indent = cmp.Or(doc.indent, "  ")
	return doc, nil
}

// descend follows path as far as it exists.
func (d *document) descend(path []string) (value hujson.Value, depth int) {
	value = d.root
	for depth, key := range path {
		child, found := childOf(value, key)
		if !found {
			return value, depth
		}
		value = child
	}
	return value, len(path)
}

func childOf(parent hujson.Value, key string) (hujson.Value, bool) {
	switch composite := parent.Value.(type) {
	case *hujson.Object:
		if i := lastIndex(composite.Members, key); i >= 0 {
			return composite.Members[i].Value, true
		}
	case *hujson.Array:
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(composite.Elements) {
			return composite.Elements[i], true
		}
	}
	return hujson.Value{}, false
}

// lastIndex picks the last of equal keys, which is the one that hosts use.
func lastIndex(members []hujson.ObjectMember, key string) int {
	for i, member := range slices.Backward(members) {
		if hasKey(member, key) {
			return i
		}
	}
	return -1
}

func (d *document) insert(parent hujson.Value, key string, value any) ([]byte, error) {
	object, isObject := parent.Value.(*hujson.Object)
	if !isObject {
		return nil, ErrNotObject
	}
	outer := d.indentAt(parent.StartOffset)
	at, before, colon, after := parent.StartOffset+1, "", ":", ""
	indent, multiline := outer+d.indent, d.multiline
	if count := len(object.Members); count > 0 {
		last := object.Members[count-1]
		at, before = last.Value.EndOffset, ","
		indent, multiline = d.indentAt(last.Name.StartOffset), bytes.Contains(last.Name.BeforeExtra, []byte("\n"))
		if !multiline && len(last.Value.BeforeExtra) > 0 {
			before, colon = ", ", ": "
		}
	} else if multiline && !bytes.Contains(object.AfterExtra, []byte("\n")) {
		after = d.newline + outer
	}
	if multiline {
		before, colon = before+d.newline+indent, ": "
	}
	name, keyErr := d.render(key, "", false)
	rendered, valueErr := d.render(value, indent, multiline)
	return d.splice(at, at, before+name+colon+rendered+after), errors.Join(keyErr, valueErr)
}

// render writes value as it should stand on a line that starts with indent.
func (d *document) render(value any, indent string, multiline bool) (string, error) {
	if raw, isRaw := value.(Raw); isRaw {
		return string(raw), nil
	}
	level := d.indent
	if !multiline {
		indent, level = "", ""
	}
	rendered, err := text.JSON(value, indent, level)
	return strings.ReplaceAll(strings.TrimSuffix(string(rendered), "\n"), "\n", d.newline), err
}

// indentAt returns the white space that opens the line holding offset.
func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *document) splice(start, end int, replacement string) []byte {
	return []byte(d.mark + d.text[:start] + replacement + d.text[end:])
}
