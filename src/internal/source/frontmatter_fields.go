package source

import (
	"encoding/json"

	"go.yaml.in/yaml/v3"
)

// Field is one key of a header, as it is written.
type Field struct {
	Key    string
	Line   int    // in the file
	Parent *Field // nil at the top
	// Repeated is true when a later key of the same name, or of its parent's,
	// takes its place.
	Repeated bool
	node     *yaml.Node
}

// Fields returns every key of the header, at any depth and in the file's order.
// It parses the header again, as only a check for mistakes needs this much.
func (f Frontmatter) Fields() []Field {
	header := f.header
	if f.Form == Loose {
		header = repair(header)
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(header), &document) != nil {
		return nil
	}
	return appendFields(nil, &document, nil)
}

func appendFields(fields []Field, node *yaml.Node, parent *Field) []Field {
	if node.Kind != yaml.MappingNode {
		for _, item := range node.Content {
			fields = appendFields(fields, item, parent)
		}
		return fields
	}
	last := fieldsOf(node)
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		field := Field{key.Value, key.Line + 1, parent, last[key.Value] != value || parent != nil && parent.Repeated, value}
		fields = appendFields(append(fields, field), value, &field)
	}
	return fields
}

// List returns the value as Frontmatter.List would, and also a mapping's first
// pair as key:value.
func (f Field) List() []string {
	if f.node.Kind == yaml.MappingNode {
		return listOf(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{f.node}})
	}
	return listOf(f.node)
}

// IsFlat reports a value of which Frontmatter.List leaves nothing out.
func (f Field) IsFlat() bool {
	for _, item := range f.node.Content {
		isPair := item.Kind == yaml.MappingNode && len(item.Content) == 2
		if item.Kind != yaml.ScalarNode && !isPair {
			return false
		}
	}
	return f.node.Kind == yaml.ScalarNode || f.node.Kind == yaml.SequenceNode
}

// IsSwitch reports a value that is true or false.
func (f Field) IsSwitch() bool { return f.node.ShortTag() == "!!bool" }

// JSON returns a field as a JSON value, which does not exist when JSON cannot
// say it.
func (f Frontmatter) JSON(key string) Node {
	var value any
	if !f.Has(key) || f.fields[key].Decode(&value) != nil {
		return Node{}
	}
	document, _ := json.Marshal(value) // nothing, on failure
	node, _ := ParseJSON("", document, Strict)
	return node
}
