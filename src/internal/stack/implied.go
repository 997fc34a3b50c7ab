package stack

import (
	"slices"

	"capscout/src/internal/catalog"
)

// recordImplied credits a library's default back end, unless any manifest names another.
func (s *scan) recordImplied(manifests []*manifest) {
	for _, technology := range catalog.Technologies() {
		for _, implied := range technology.Implied {
			users := usesOf(manifests, implied.Kind, implied.Names)
			if len(users) == 0 || slices.ContainsFunc(usesOf(manifests, implied.Kind, implied.Unless), isReal) {
				continue
			}
			for _, u := range users {
				s.cite(technology.ID, u.file, u.use, Medium)
			}
		}
	}
}

// placedUse is a use and the file that holds it.
type placedUse struct {
	file string
	use
}

// isReal tells a dependency from a version that no project may refer to.
func isReal(u placedUse) bool { return u.strength > Weak }

func usesOf(manifests []*manifest, kind catalog.SignalKind, list string) []placedUse {
	wanted := parsePatterns(list)
	var found []placedUse
	for _, m := range manifests {
		for _, u := range m.uses {
			if u.kind == kind && wanted.match(u.spellings()...) {
				found = append(found, placedUse{m.file, u})
			}
		}
	}
	return found
}
