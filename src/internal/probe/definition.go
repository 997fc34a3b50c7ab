package probe

import (
	"encoding/json"
	"strings"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"capscout/src/internal/inventory"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

// maxSchemaDepth bounds the work on a schema that nests without end.
const maxSchemaDepth = 32

// examine digests a tool, and finds what a host may balk at.
func examine(tool *mcp.Tool, mask *strings.Replacer) (inventory.Definition, inventory.Oddity) {
	encode := func(value any) string {
		encoded, _ := json.Marshal(value) // it came from JSON, and its keys come out sorted
		return string(encoded)
	}
	schema, rest := encode(tool.InputSchema), encode([]any{tool.Title, tool.Annotations, tool.OutputSchema})
	definition := inventory.Definition{
		Description: store.Hash(mask.Replace(tool.Description)), Schema: store.Hash(mask.Replace(schema)), Rest: store.Hash(rest),
		Hidden: firstHidden(tool.Name + " " + tool.Description + " " + strings.NewReplacer(`\\`, "", `\u001b`, "\x1b").Replace(schema+rest)),
	}
	var odd inventory.Oddity
	note := func(oddity inventory.Oddity, holds bool) {
		if holds {
			odd |= oddity
		}
	}
	root := gjson.Parse(schema)
	required, properties := root.Get("required"), root.Get("properties")
	note(inventory.NoSchema, !root.IsObject())
	note(inventory.NotObject, root.Get("type").Str != "object")
	note(inventory.Malformed, required.Type != gjson.Null && !required.IsArray() || properties.Type != gjson.Null && !properties.IsObject())
	note(inventory.Loose, required.Raw == "null" || properties.Raw == "null")
	note(inventory.OddOutput, tool.OutputSchema != nil && gjson.Get(rest, "2.type").Str != "object")
	for name, property := range properties.Map() {
		note(inventory.Loose, property.IsBool())
		note(inventory.OddProperty, len(name) > 64 || !text.ConsistsOf(name, "_.-"))
	}
	var walk func(node gjson.Result, depth int)
	walk = func(node gjson.Result, depth int) {
		if !node.IsObject() || depth > maxSchemaDepth {
			return
		}
		note(inventory.InnerRequired, node.Get("required").IsBool())
		for _, kind := range node.Get("type").Array() {
			note(inventory.UnknownType, !text.Listed("object array string number integer boolean null", kind.Str))
		}
		for _, property := range node.Get("properties").Map() {
			walk(property, depth+1)
		}
		walk(node.Get("items"), depth+1)
	}
	walk(root, 0)
	return definition, odd
}

// firstHidden passes over what ordinary prose has: spaces of any width, soft
// hyphens, marks of direction, and one selector after a symbol.
func firstHidden(s string) rune {
	var before rune
	s = strings.Map(func(r rune) rune {
		ordinary := unicode.IsSpace(r) || strings.ContainsRune("\u00ad\u200e\u200f", r)
		styles := (r == '\ufe0e' || r == '\ufe0f') && before > unicode.MaxASCII && !unicode.Is(unicode.Variation_Selector, before)
		if before = r; styles {
			return -1
		} else if ordinary {
			return ' '
		}
		return r
	}, s)
	shown := []rune(text.Printable(s))
	for i, r := range []rune(s) {
		if shown[i] != r {
			return r
		}
	}
	return 0
}
