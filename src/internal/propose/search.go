package propose

import (
	"slices"
	"strings"

	"capscout/src/internal/catalog"
)

// Search returns the catalog's servers that match every word of query, whether
// or not the project shows a need for them. A server of that very id is first.
func Search(in Input, query string) []Proposal {
	words := strings.Fields(strings.ToLower(query))
	var found catalog.Servers
	for _, server := range in.Catalog {
		about := searchable(server)
		switch {
		case server.ID == strings.Join(words, "-"):
			found = slices.Insert(found, 0, server)
		case !slices.ContainsFunc(words, func(word string) bool { return !startsAWord(about, word) }):
			found = append(found, server)
		}
	}
	return in.proposals(found)
}

func searchable(server catalog.Server) string {
	parts := slices.Concat([]string{server.ID, server.Summary, server.Publisher}, server.Technologies, server.Keywords)
	for _, pin := range server.Pins() {
		parts = append(parts, pin.Name)
	}
	return strings.ToLower(strings.Join(parts, " "))
}

// startsAWord keeps "ci" from finding "pricing".
func startsAWord(text, prefix string) bool {
	return slices.ContainsFunc([]string{" ", "-", "/", "@"}, func(boundary string) bool { return strings.Contains(" "+text, boundary+prefix) })
}
