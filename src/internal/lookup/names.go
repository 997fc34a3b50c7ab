package lookup

import (
	_ "embed" // for go:embed
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"capscout/src/internal/pkgref"
	"capscout/src/internal/text"
)

//go:embed knowledge.toml
var knowledgeTOML []byte

type knowledgeFile struct {
	WellKnown         []string                      `toml:"well_known"`
	RegistryVariables map[pkgref.Ecosystem][]string `toml:"registry_variables"`
}

var knowledge = sync.OnceValue(func() (file knowledgeFile) {
	if err := toml.Unmarshal(knowledgeTOML, &file); err != nil {
		panic(err) // embedded, and checked by the tests
	}
	return file
})

// shortestTypo is the length from which a word that is one letter off is taken
// for a slip. Below it, as with mssql and mysql, it is another word.
const shortestTypo = 6

// resembled returns the well-known package that pkg could be mistaken for, if any.
func (s Service) resembled(pkg pkgref.Package) string {
	known := s.Catalog().Packages()
	for _, id := range knowledge().WellKnown {
		ecosystem, name, _ := strings.Cut(id, ":")
		known = append(known, pkgref.Package{Ecosystem: pkgref.Ecosystem(ecosystem), Name: name})
	}
	scope := scopeOf(pkg)
	if osvEcosystem(pkg.Ecosystem) == "" || slices.ContainsFunc(known, func(k pkgref.Package) bool { return k.ID() == pkg.ID() || scope != "" && scope == scopeOf(k) }) {
		return "" // a scope has one owner
	}
	for _, k := range known {
		switch {
		case k.Ecosystem != pkg.Ecosystem:
			if k.Name == pkg.Name && Place(k.Ecosystem) != "" {
				return k.Name + " " + Place(k.Ecosystem)
			}
		case isSlip(pkg.Name, k.Name), scope == "" && pkg.Name == path.Base(k.Name) && isTelling(pkg.Name):
			return k.Name
		case scope != "" && len(scopeOf(k)) > 2*shortestTypo && isSlip(scope, scopeOf(k)):
			return scopeOf(k) + "/*"
		}
	}
	return ""
}

// isSlip reports a name that is right but for its punctuation, or for one mistake
// that leaves each short, telling word as it is.
func isSlip(name, right string) bool {
	return text.Resembles(name, right, 1) && (text.Letters(name) == text.Letters(right) || !slices.ContainsFunc(wordsOf(right), func(word string) bool {
		return len(word) < shortestTypo && !isGeneric(word) && !slices.Contains(wordsOf(name), word)
	}))
}

// isTelling reports a name that is more than mcp-server or one common word.
func isTelling(name string) bool {
	words := wordsOf(name)
	return len(words) > 1 && slices.ContainsFunc(words, func(word string) bool { return !isGeneric(word) })
}

func isGeneric(word string) bool { return text.Listed("mcp server", word) }

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("@/._-", r) })
}
