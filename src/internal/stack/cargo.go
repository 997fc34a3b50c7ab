package stack

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"capscout/src/internal/catalog"
)

// crateTable maps names to a version, or to a table of details.
type crateTable map[string]any

type crateTables struct {
	Dependencies crateTable
	Development  crateTable `toml:"dev-dependencies"`
	Build        crateTable `toml:"build-dependencies"`
}

func readCargo(m *manifest) error {
	var file struct {
		crateTables
		Target    map[string]crateTables
		Workspace struct{ Dependencies crateTable }
		Features  map[string][]string
	}
	err := m.toml(&file)
	for key, entry := range file.Workspace.Dependencies {
		m.share(catalog.Crate, key, crateUses(key, entry)...)
	}
	for _, tables := range append(inOrder(file.Target), file.crateTables) {
		m.addCrates(tables.Dependencies, Strong)
		m.addCrates(tables.Development, Medium)
		m.addCrates(tables.Build, Medium)
	}
	// A crate's own feature can switch on a dependency's: "diesel/postgres".
	for _, enabled := range slices.Concat(inOrder(file.Features)...) {
		if crate, feature, found := strings.Cut(enabled, "/"); found {
			m.uses = append(m.uses, featureUse(strings.TrimSuffix(crate, "?"), feature, Weak))
		}
	}
	return err
}

func (m *manifest) addCrates(table crateTable, limit Strength) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		details, _ := table[key].(map[string]any)
		strength, uses := limit, crateUses(key, table[key])
		if details["optional"] == true {
			strength = Weak
		}
		if details["workspace"] == true && len(uses) > 0 {
			m.refer(catalog.Crate, key, key, strength)
			uses = uses[1:]
		}
		m.addAtMost(strength, uses)
	}
}

// crateUses returns the crate under its real name, then its features. One of
// the project's own crates gives nothing.
func crateUses(key string, entry any) []use {
	details, _ := entry.(map[string]any)
	if details["path"] != nil {
		return nil
	}
	crate := cmp.Or(tableText(details, "package"), key)
	uses := []use{strongUse(catalog.Crate, crate)}
	for _, feature := range stringsIn(details["features"]) {
		uses = append(uses, featureUse(crate, feature, Strong))
	}
	return uses
}
