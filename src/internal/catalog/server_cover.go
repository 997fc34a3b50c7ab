package catalog

import (
	"slices"
	"strings"

	"capscout/src/internal/launch"
)

// Equivalents are the other ways in which a server's job may already be done.
type Equivalents struct {
	// Packages are written ecosystem:name. One with a version is another pinned
	// form of this same server.
	Packages []string `toml:"packages"`
	URLs     []string `toml:"urls"`     // a host with an optional path
	Programs []string `toml:"programs"` // the server installed by hand
	// Mentions tells apart the uses of a package or program that does several
	// jobs: an entry that runs it must also mention one of these words.
	Mentions []string `toml:"mentions"`
}

// CoveredBy reports whether a configured server already does this one's job.
func (s Server) CoveredBy(spec launch.Spec) bool {
	same := s.Equivalents
	if slices.ContainsFunc(same.URLs, spec.Calls) {
		return true
	}

	if s.Entry.Spec().Fingerprint() == spec.Fingerprint() || s.Entry.Hosted() && spec.Calls(s.Entry.address()) {
		return true
	}
	pkg, _ := spec.Package()
	if _, pinned := s.Pin(pkg); pinned || slices.ContainsFunc(same.Programs, spec.Runs) {
		return len(same.Mentions) == 0 || slices.ContainsFunc(same.Mentions, spec.Mentions)
	}
	return slices.ContainsFunc(same.packages(), func(other launch.Package) bool { return other.ID() == pkg.ID() })
}

// Pins returns the packages whose version the catalog vouches for: the entry's
// own first, then the server's other forms.
func (s Server) Pins() []launch.Package {
	pins := s.Equivalents.packages()
	if own, ok := s.Entry.Spec().Package(); ok {
		pins = slices.Insert(pins, 0, own)
	}
	return slices.DeleteFunc(pins, func(pin launch.Package) bool { return pin.Version == "" && pin.Digest == "" })
}

// Pin returns pkg at the version that the catalog has for it.
func (s Server) Pin(pkg launch.Package) (launch.Package, bool) {
	for _, pin := range s.Pins() {
		if pin.ID() == pkg.ID() {
			return pin, true
		}
	}
	return launch.Package{}, false
}

func (e Equivalents) packages() []launch.Package {
	var packages []launch.Package
	for _, written := range e.Packages {
		if pkg, ok := parseEquivalent(written); ok {
			packages = append(packages, pkg)
		}
	}
	return packages
}

func parseEquivalent(written string) (launch.Package, bool) {
	prefix, spec, _ := strings.Cut(written, ":")
	ecosystem := launch.Ecosystem(prefix)
	if !slices.Contains([]launch.Ecosystem{launch.NPM, launch.PyPI, launch.NuGet, launch.Image, launch.DotnetTool}, ecosystem) {
		return launch.Package{}, false
	}
	return launch.ParsePackage(ecosystem, spec)
}

// address is the entry's URL without its scheme and query.
func (e Entry) address() string {
	_, rest, _ := strings.Cut(e.URL, "://")
	address, _, _ := strings.Cut(rest, "?")
	return address
}
