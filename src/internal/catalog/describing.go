package catalog

import "capscout/src/internal/launch"

// Describing returns the catalog's server for an entry's package. Where several
// share the package, it prefers the one whose job the entry does.
func (ss Servers) Describing(spec launch.Spec) (Server, bool) {
	pkg, _ := spec.Package()
	if server, found := ss.first(func(s Server) bool {
		_, pinned := s.Pin(pkg)
		return pinned && s.CoveredBy(spec)
	}); found {
		return server, true
	}
	return ss.ByPackage(pkg)
}
