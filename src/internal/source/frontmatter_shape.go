package source

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Keys returns the header's keys in alphabetical order.
func (f Frontmatter) Keys() []string { return slices.Sorted(maps.Keys(f.fields)) }

// IsList reports whether a field is written as a YAML list.
func (f Frontmatter) IsList(key string) bool {
	return f.Has(key) && f.fields[key].Kind == yaml.SequenceNode
}

// IsSection reports whether a field holds fields of its own.
func (f Frontmatter) IsSection(key string) bool {
	return f.Has(key) && f.fields[key].Kind == yaml.MappingNode
}

// Header returns the text between the two fences, for a host that reads it in a way of its own.
func (f Frontmatter) Header() string { return f.header }
