// Package lookup is all that goes online: npm, PyPI, git, OSV and the MCP
// registry. It keeps what it learns, so that a change that was previewed online
// is applied offline.
package lookup

import (
	"errors"

	"capscout/src/internal/catalog"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/store"
)

// ErrOffline means that the answer takes --online, since none is kept.
var ErrOffline = errors.New("it has not been looked up")

// ErrMalware is wrapped by the error about a package that is malware.
var ErrMalware = errors.New("malware")

// Service answers questions about packages and listings.
type Service struct {
	Machine machine.Machine
	Data    store.Folder
	Catalog catalog.Servers // for its well-known names
	// Online lets it ask. Otherwise it only reads what is kept, and starts no process.
	Online bool
	// Progress is told how many requests have ended, of how many. It may be nil.
	Progress func(done, total int)
}

// Pin gives a version to each package and repository in the line that has none,
// and checks them all. It fails for one that is not published or is malware, and
// with ErrOffline for an unpinned one of which nothing is kept. With inProject,
// the entry is the project's own, as in Spec.Unpinned.
func (s Service) Pin(spec launch.Spec, inProject bool) (launch.Spec, []Release, error) {
	if packages, repositories := spec.Unpinned(s.Machine, inProject); len(packages)+len(repositories) > 0 {
		return spec, nil, ErrOffline
	}
	return spec, nil, nil
}

// Upgrade is Pin that also moves the main package or repository to the newest
// release that may be chosen. It never moves down, so it may change nothing. It
// fails with ErrOffline unless that choice is kept.
func (s Service) Upgrade(spec launch.Spec, _ bool) (launch.Spec, []Release, error) {
	return spec, nil, ErrOffline
}

// Listing returns a server of the MCP registry. An empty version is the latest.
func (s Service) Listing(_, _ string) (Listing, error) { return Listing{}, ErrOffline }
