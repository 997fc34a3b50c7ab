package splice

import (
	"errors"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"

	"capscout/src/internal/source"
)

// item is a table's header, or a key with its value, or an element of an array.
type item struct {
	span           // of a header, only its keys
	path  []string // from the top of the file
	depth int      // how many keys of path the table or array around it supplies
	keys  []int    // where each of its own keys starts
	kind  unstable.Kind
	value span
	items []item // those in an inline table or an array
}

func (i item) isHeader() bool { return i.kind == unstable.Table || i.kind == unstable.ArrayTable }

// table returns the keys of the header that a line is, or stands under.
func (i item) table() []string {
	if i.isHeader() {
		return i.path
	}
	return i.path[:i.depth]
}

func (i item) list() list {
	l := list{span: i.value}
	for _, member := range i.items {
		l.members = append(l.members, member.span)
	}
	return l
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// isTOML asks the decoder, since the parser alone lets a key be defined twice.
func isTOML(text string) bool {
	_, err := source.ParseTOML("", text, new(any))
	return err == nil
}

// parseTOML returns an item that holds the file's headers and keys, in order.
func (f file) parseTOML() (root item, err error) {
	var parser unstable.Parser
	var table []string
	valid := isTOML(f.text)
	for parser.Reset([]byte(f.text)); valid && parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind != unstable.KeyValue {
			table = nil
		}
		next := f.keyed(node, table)
		if next.isHeader() {
			table = next.path
		}
		root.items = append(root.items, next)
	}
	if !valid || parser.Error() != nil {
		return root, errors.New("it is not valid TOML") // the parser's own words may quote a secret
	}
	return root, nil
}

func (f file) keyed(node *unstable.Node, table []string) item {
	it := item{path: slices.Clone(table), depth: len(table), kind: node.Kind}
	for keys := node.Key(); keys.Next(); {
		key := keys.Node()
		it.path, it.keys = append(it.path, string(key.Data)), append(it.keys, int(key.Raw.Offset))
		it.span = span{it.keys[0], int(key.Raw.Offset + key.Raw.Length)}
	}
	if it.isHeader() {
		return it
	}
	return f.valued(it, node.Value(), f.past(it.end, blanks+"="))
}

// valued completes an item with the value at start. The parser gives no range for
// an array or an inline table, so those are measured by what they hold.
func (f file) valued(it item, node *unstable.Node, start int) item {
	it.kind, it.end = node.Kind, start+int(node.Raw.Length)
	if it.kind == unstable.Array || it.kind == unstable.InlineTable {
		next := f.token(start + 1)
		for children := node.Children(); children.Next(); {
			var child item
			if it.kind == unstable.InlineTable {
				child = f.keyed(children.Node(), it.path)
			} else {
				index := []string{strconv.Itoa(len(it.items))}
				child = f.valued(item{span: span{start: next}, path: slices.Concat(it.path, index), depth: len(it.path)}, children.Node(), next)
			}
			it.items, next = append(it.items, child), f.token(f.pastComma(child.end))
		}
		it.end = next + 1
	}
	it.value = span{start, it.end}
	return it
}

// holder returns the innermost value on the way to path, or the file's own item,
// and whether that holds a value at path itself.
func (i item) holder(path []string) (holder, exact item, found bool) {
	for _, next := range i.items {
		switch {
		case next.kind == unstable.Table, !hasPrefix(path, next.path):
		case len(next.path) < len(path):
			return next.holder(path)
		case !next.isHeader():
			return i, next, true
		}
	}
	return i, item{}, false
}

func (i item) isFile() bool { return i.kind == unstable.Invalid }

func tomlString(written string) (value string, ok bool) {
	var table struct{ V string }
	_, err := source.ParseTOML("", "V = "+written, &table)
	return table.V, err == nil
}
