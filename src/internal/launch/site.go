package launch

import (
	"cmp"
	"strings"
)

// Part is a kind of value in an entry.
type Part int

// The parts.
const (
	Program Part = iota
	Argument
	Variable
	Address
	Header
)

// Site is where one value lies in an entry, whichever host spells it.
type Site struct {
	Part  Part
	Index int    // of an Argument
	Key   string // of a Variable or a Header
}

// VariableFor names the variable for a value that has no name of its own, after
// the server and the header, flag or parameter that takes it: NOTES_API_KEY.
func VariableFor(server, taker string) string {
	words := func(s string) string {
		return strings.Join(strings.FieldsFunc(strings.ToUpper(s), func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') }), "_")
	}
	prefix, name := words(server), strings.TrimPrefix(words(taker), "X_")
	if name == "AUTHORIZATION" {
		name = "TOKEN"
	}
	if !strings.HasPrefix(name, prefix+"_") {
		name = prefix + "_" + cmp.Or(name, "VALUE")
	}
	if prefix == "" || !IsVariableName(name) {
		return "MCP_" + strings.TrimPrefix(name, "_")
	}
	return name
}
