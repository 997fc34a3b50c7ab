package listing

import (
	"cmp"
	"slices"
	"strings"

	"capscout/src/internal/inventory"
)

// Filter narrows a listing. An empty field lets everything through.
type Filter struct {
	Kinds    []Kind
	Category string
	Keyword  string
}

// Shown returns the kinds that the filter lets through.
func (f Filter) Shown() []Kind {
	return slices.DeleteFunc(Kinds(), func(kind Kind) bool { return len(f.Kinds) > 0 && !slices.Contains(f.Kinds, kind) })
}

// Mentions reports whether words hold the keyword, whatever their case and
// whichever of space, hyphen and underscore joins them. A skill is found
// by the /name that calls it.
func (f Filter) Mentions(words string) bool {
	return strings.Contains(normalise(words), normalise(strings.TrimPrefix(f.Keyword, "/")))
}

func (f Filter) admits(e Entry) bool {
	if f.Category != "" && normalise(e.Category) != normalise(f.Category) {
		return false
	}
	searched := slices.Concat([]string{e.Name, e.Alias, e.Description, e.Package, e.URLHost}, e.Triggers, e.Tags, e.Tools)
	for _, duplicate := range e.Duplicates {
		searched = append(searched, duplicate.Name)
	}
	for _, agent := range e.Agents {
		searched = append(append(searched, agent.Name), agent.Tools...)
	}
	return slices.ContainsFunc(searched, f.Mentions)
}

// Narrow keeps what the filter admits. For All it then draws up the matrix.
func (l *Listing) Narrow(filter Filter) {
	l.Filter = filter
	for _, kind := range Kinds() {
		shown := slices.Contains(filter.Shown(), kind)
		*l.of(kind) = slices.DeleteFunc(*l.of(kind), func(e Entry) bool { return !shown || !filter.admits(e) })
	}
	if l.Host == All {
		l.Matrix = matrix(l.Servers)
	}
}

// Categories returns the categories that entries have, sorted.
func (l *Listing) Categories() []string {
	var categories []string
	for _, kind := range Kinds() {
		for _, e := range *l.of(kind) {
			if e.Category != "" {
				categories = appendNew(categories, normalise(e.Category))
			}
		}
	}
	slices.Sort(categories)
	return categories
}

// HasCategory reports whether any entry has the category.
func (l *Listing) HasCategory(category string) bool {
	return slices.Contains(l.Categories(), normalise(category))
}

// MatrixRow is a server's state in each host that has it configured.
type MatrixRow struct {
	Server string                     `json:"server"`
	Hosts  map[string]inventory.State `json:"hosts"`
}

func matrix(servers []Entry) []MatrixRow {
	rows, places := []MatrixRow{}, map[string]int{}
	for _, server := range servers {
		for _, item := range append([]inventory.Item{server.Item}, server.Duplicates...) {
			if item.State == inventory.Ignored {
				continue
			}
			place, seen := places[normalise(item.Name)]
			if !seen {
				place, places[normalise(item.Name)] = len(rows), len(rows)
				rows = append(rows, MatrixRow{item.Name, map[string]inventory.State{}})
			}
			if state, has := rows[place].Hosts[item.Host]; !has || idleness(item.State) < idleness(state) {
				rows[place].Hosts[item.Host] = item.State
			}
		}
	}
	slices.SortFunc(rows, func(a, b MatrixRow) int { return cmp.Compare(normalise(a.Server), normalise(b.Server)) })
	return rows
}
