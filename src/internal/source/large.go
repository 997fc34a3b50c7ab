package source

import (
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"
)

// Outline is the top of a JSON object, and the members of its one bulky field.
type Outline struct {
	Root   Node
	Fields map[string]Node
	Bulk   []Member
}

// LargeJSON reads a strict file of megabytes that a program wrote. A clean one
// is checked and outlined in one pass, where the libraries need three and a
// copy; any other takes the usual way, and gets the usual message.
func LargeJSON(path, bulkKey string) (Outline, error) {
	raw, err := Bytes(path)
	if err != nil {
		return Outline{}, err
	}
	content := unsafe.String(unsafe.SliceData(raw), len(raw)) // nothing writes to raw again
	if outline, ok := outlineOf(&file{path, content}, bulkKey); ok {
		return outline, nil
	}
	root, err := ParseJSON(path, raw, Strict)
	fields := root.Fields()
	return Outline{root, fields, fields[bulkKey].Members()}, err
}

// outliner checks JSON's structure, and leaves numbers, words and escapes to gjson.
type outliner struct {
	*file
	at            int
	line, counted int // the line at the offset counted
}

func outlineOf(f *file, bulkKey string) (Outline, bool) {
	o := &outliner{file: f, line: 1}
	if o.next() != '{' {
		return Outline{}, false
	}
	outline := Outline{Fields: map[string]Node{}}
	field := func(name string) bool {
		if name != bulkKey || o.next() != '{' {
			return o.skip(1)
		}
		return o.members(func(string) bool { return o.skip(2) }, func(member Member) { outline.Bulk = append(outline.Bulk, member) })
	}
	root, ok := o.node(func() bool {
		return o.members(field, func(member Member) { outline.Fields[member.Name] = member.Node })
	})
	outline.Root = root
	o.next()
	return outline, ok && o.at == len(o.content)
}

// members passes over an object, each value by way of pass, and hands keep each
// member. It gives up on a repeated key, whose rule stands in Node.
func (o *outliner) members(pass func(name string) bool, keep func(Member)) bool {
	seen := map[string]bool{}
	return o.list('}', func() bool {
		key, ok := o.key()
		if !ok {
			return false
		}
		name := gjson.Parse(key).Str
		value, ok := o.node(func() bool { return !seen[name] && pass(name) })
		seen[name] = true
		keep(Member{name, value})
		return ok
	})
}

// node returns the value that pass goes over.
func (o *outliner) node(pass func() bool) (Node, bool) {
	o.next()
	o.line, o.counted = o.line+strings.Count(o.content[o.counted:o.at], "\n"), o.at
	start, line := o.at, o.line
	if !pass() {
		return Node{}, false
	}
	value := gjson.Parse(o.content[start:o.at])
	value.Index = start
	return Node{o.file, value, line}, true
}

// skip passes over a value that lies inside depth brackets.
func (o *outliner) skip(depth int) bool {
	switch o.next() {
	case '"':
		return o.text()
	case '[':
		return depth < MaxNesting && o.list(']', func() bool { return o.skip(depth + 1) })
	case '{':
		return depth < MaxNesting && o.list('}', func() bool {
			_, ok := o.key()
			return ok && o.skip(depth+1)
		})
	}
	start := o.at
	for o.at < len(o.content) && isWordByte(o.content[o.at]) {
		o.at++
	}
	return gjson.Valid(o.content[start:o.at])
}

func isWordByte(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c == '.' || c == '-' || c == '+' || c == 'E'
}

// list passes over an opening bracket, items between commas, and the closer.
func (o *outliner) list(closer byte, item func() bool) bool {
	o.at++
	if o.take(closer) {
		return true
	}
	for item() {
		if !o.take(',') {
			return o.take(closer)
		}
	}
	return false
}

func (o *outliner) key() (quoted string, ok bool) {
	opened, start := o.next() == '"', o.at
	if !opened || !o.text() {
		return "", false
	}
	quoted = o.content[start:o.at]
	return quoted, o.take(':')
}

// text passes over a string. Most of the file's bytes go through this loop.
func (o *outliner) text() bool {
	content, escapes := o.content, false
	for i := o.at + 1; i < len(content); i++ {
		switch c := content[i]; {
		case c > '"' && c != '\\', c == ' ':
		case c == '"':
			start := o.at
			o.at = i + 1
			return !escapes || gjson.Valid(content[start:o.at])
		case c == '\\':
			escapes, i = true, i+1
		case c < ' ':
			return false
		}
	}
	return false
}

func (o *outliner) take(c byte) bool {
	if o.next() != c {
		return false
	}
	o.at++
	return true
}

// next passes over white space, and returns the byte after it, or 0 at the end.
func (o *outliner) next() byte {
	content, i := o.content, o.at
	for ; i < len(content); i++ {
		if c := content[i]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			o.at = i
			return c
		}
	}
	o.at = i
	return 0
}
