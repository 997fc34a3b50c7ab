package source

import "github.com/pelletier/go-toml/v2/unstable"

// KeyPosition is where a TOML key stands, with the keys below it. A table that
// only longer keys imply stands where the first of those does.
type KeyPosition struct {
	Line, Column int
	Keys         map[string]*KeyPosition
}

// tomlPositions locates the keys of a document that has been decoded, since
// the decoder keeps its positions to itself.
func tomlPositions(content string) *KeyPosition {
	offset, at := 0, fileStart
	var place func(parent *KeyPosition, node *unstable.Node) *KeyPosition
	place = func(parent *KeyPosition, node *unstable.Node) *KeyPosition {
		for parts := node.Key(); parts.Next(); {
			name, start := string(parts.Node().Data), int(parts.Node().Raw.Offset)
			offset, at = start, at.after(content[offset:start])
			if parent.Keys[name] == nil {
				parent.Keys[name] = &KeyPosition{Keys: map[string]*KeyPosition{}}
			}
			if parent = parent.Keys[name]; parent.Line == 0 || parts.IsLast() {
				parent.Line, parent.Column = at.line, at.column
			}
		}
		if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
			for members := node.Value().Children(); members.Next(); {
				place(parent, members.Node())
			}
		}
		return parent
	}
	root := &KeyPosition{Keys: map[string]*KeyPosition{}}
	var parser unstable.Parser
	parser.Reset([]byte(content))
	for table := root; parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			place(table, node)
		} else {
			table = place(root, node)
		}
	}
	return root
}
