package inventory

import "math/bits"

// Oddity is a set of the things about a tool at which some host balks.
type Oddity uint16

// The oddities. Their values are stored.
const (
	Undeclared Oddity = 1 << iota
	NoSchema
	NotObject
	Malformed
	Loose
	InnerRequired
	UnknownType
	OddProperty
	OddOutput
	LaterPage
)

// String describes the first of them, as a clause about the tool.
func (o Oddity) String() string {
	return []string{
		"its server does not declare the tools capability",
		"it has no inputSchema",
		`its inputSchema lacks "type": "object"`,
		`its inputSchema's "required" is not a list, or its "properties" not an object`,
		`its inputSchema has null for "required" or "properties", or true or false for a property`,
		`a property in its inputSchema has a "required" that is not a list`,
		"its inputSchema names a type that JSON Schema does not have",
		"its inputSchema has a property whose name is not 1 to 64 letters, digits, _, . and -",
		`its outputSchema lacks "type": "object"`,
		"it is not on the first page of the list",
		"",
	}[bits.TrailingZeros16(uint16(o|LaterPage<<1))]
}

// Definition stands for what a server says of one tool, by digests of its parts.
type Definition struct {
	Description string `json:"description"`
	Schema      string `json:"schema"`
	Rest        string `json:"rest"` // its title, annotations and output schema
	Hidden      rune   `json:"-"`    // the first invisible character in it
}
