package catalog

import (
	"slices"
	"strings"
	"unicode"

	"capscout/src/internal/diag"
	"capscout/src/internal/launch"
)

// mostSought is the number of packages past which parsing every definition is
// quicker than searching their text.
const mostSought = 200

// Pins holds the servers that pin each package, by the package's ID.
type Pins map[string]Servers

// LoadPins is LoadServers for an audit of these entries. Parsing the whole catalog
// takes longer than a small audit, so it skips each built-in definition whose text
// cannot name one of their packages.
func LoadPins(userFile string, entries []launch.Spec) (Pins, diag.Problems) {
	var sought [][]string
	for _, entry := range entries {
		if pkg, fetched := entry.Package(); fetched && len(sought) <= mostSought {
			_, name, _ := strings.Cut(strings.ToLower(pkg.ID()), ":")
			sought = append(sought, strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
		}
	}
	builtIn, problems := parseBuiltIn(func(definition string) bool {
		definition = strings.ToLower(definition)
		lacks := func(word string) bool { return !strings.Contains(definition, word) }
		return len(sought) > mostSought || slices.ContainsFunc(sought, func(words []string) bool { return !slices.ContainsFunc(words, lacks) })
	})
	pins := Pins{}
	for _, server := range withUserServers(builtIn, userFile, &problems) {
		for _, pin := range server.Pins() {
			pins[pin.ID()] = append(pins[pin.ID()], server)
		}
	}
	return pins, problems
}

// Version is the catalog's version of an entry's package, or empty.
func (p Pins) Version(name string, entry launch.Spec) string {
	pkg, _ := entry.Package()
	known, _ := p[pkg.ID()].Pinning(name, entry)
	pin, _ := known.Pin(pkg)
	return pin.Version
}
