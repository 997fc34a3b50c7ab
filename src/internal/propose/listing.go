package propose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"capscout/src/internal/diag"
	"capscout/src/internal/lookup"
)

// Registry is what a search of the MCP registry found.
type Registry struct {
	Note     string    `json:"note"`
	Listings []Listing `json:"listings"` // the closest names first
	Complete bool      `json:"complete"` // false when the registry has more than were read
}

// Listing is a server that someone has listed in the MCP registry.
type Listing struct {
	Name        string       `json:"name"`
	Version     string       `json:"version"`
	Description string       `json:"description"`
	Repository  string       `json:"repository,omitempty"`
	Deprecated  bool         `json:"deprecated,omitempty"`
	Add         diag.Command `json:"add"`
}

// FromRegistry keeps the listings that match every word of query.
func FromRegistry(found []lookup.Listing, complete bool, query string, caller diag.Caller) *Registry {
	words := strings.Fields(strings.ToLower(query))
	registry := &Registry{Note: "A listing is no review: anyone can publish one, and nobody has checked its code.", Listings: []Listing{}, Complete: complete}
	for _, l := range found {
		// The prefix says only where the owner signed in.
		about := strings.ToLower(strings.TrimPrefix(l.Name, "io.github.") + " " + l.Description)
		if strings.Contains(query, ".") {
			about += " " + strings.ToLower(l.Name)
		}
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(about, word) }) {
			registry.Listings = append(registry.Listings, Listing{
				l.Name, l.Version, l.Description, l.Source(), l.Status == model.StatusDeprecated, caller.Run("add").On(l.Name).With("--online"),
			})
		}
	}
	slices.SortFunc(registry.Listings, func(a, b Listing) int {
		return cmp.Or(a.distance(words)-b.distance(words), cmp.Compare(a.Name, b.Name))
	})
	registry.Listings = slices.CompactFunc(registry.Listings, func(a, b Listing) bool { return a.Name == b.Name })
	return registry
}

// distance puts first an owner of that name, then a server of that name, and
// last what is deprecated.
func (l Listing) distance(words []string) int {
	owner, server, _ := strings.Cut(strings.ToLower(l.Name), "/")
	switch {
	case l.Deprecated:
		return 4
	case slices.Contains(words, owner[strings.LastIndexByte(owner, '.')+1:]):
		return 0
	case server == strings.Join(words, "-"):
		return 1
	case startsAWord(server, words[0]):
		return 2
	}
	return 3
}
