// Package pkgref identifies the packages that servers are run from, and orders
// their versions.
package pkgref

import (
	"slices"
	"strings"
)

// Ecosystem is the registry that a package name belongs to. The same name can
// be official in one and a squat in another.
type Ecosystem string

// The ecosystems.
const (
	NPM   Ecosystem = "npm"
	JSR   Ecosystem = "jsr"
	PyPI  Ecosystem = "pypi"
	NuGet Ecosystem = "nuget"
	Go    Ecosystem = "go"
	Image Ecosystem = "image"
	// DotnetTool names a command whose package and version stand in a tool manifest.
	DotnetTool Ecosystem = "dotnet-tool"
	// Git names a Repository where a Package must stand for it.
	Git Ecosystem = "git"
)

// Package is what a runner such as npx fetches and runs. Each of its texts has
// passed its ecosystem's grammar, and may be shown unless it ResemblesSecret.
type Package struct {
	Ecosystem Ecosystem
	Name      string // as written; compare packages by ID
	Version   string // as written: exact, a range, a tag, a variable or empty
	Digest    string // of an image
	Stem      string // all that is written before the version: the name, with any alias or extras
	// Garbled is set when other text stands in the version's place. That text
	// may be a secret, so Version is empty.
	Garbled bool
	// Suspected is set when the line may or may not run the package. Only a
	// malicious one is then worth reporting.
	Suspected bool
	// Copy is set when Version is that of the project's own copy.
	Copy *Copy
}

// ID is the package's identity, in its ecosystem's canonical spelling, such as
// "npm:@playwright/mcp".
func (p Package) ID() string {
	name := strings.ToLower(p.Name)
	switch p.Ecosystem {
	case Go:
		name = p.Name
	case PyPI:
		name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("._-", r) }), "-")
	case Image:
		for _, implied := range []string{"index.docker.io/", "registry-1.docker.io/", "docker.io/", "library/"} {
			name = strings.TrimPrefix(name, implied)
		}
	}
	return string(p.Ecosystem) + ":" + name
}

// IDs returns the identities under which an advisory may list the package. One
// for Go names the module, whose path is some prefix of the package's.
func (p Package) IDs() []string {
	ids := []string{p.ID()}
	for i, c := range ids[0] {
		if c == '/' && p.Ecosystem == Go {
			ids = append(ids, ids[0][:i])
		}
	}
	return ids
}

// String is the name, with the version if there is one.
func (p Package) String() string { return strings.TrimSuffix(p.Name+"@"+p.Version, "@") }

// Pinned reports whether the same code runs every time. A version that a
// variable supplies is given the benefit of the doubt.
func (p Package) Pinned() bool {
	switch {
	case p.Ecosystem == DotnetTool, p.Digest != "", isVariable(p.Version), p.Exact():
		return true
	case p.Ecosystem == Image: // as in sha-3f2a9c1
		return isCommit(p.Version[strings.LastIndexByte(p.Version, '-')+1:])
	}
	return p.Ecosystem == Go && isCommit(p.Version)
}

// Exact reports whether Version is one release, and not a range or a tag that moves.
func (p Package) Exact() bool {
	switch suffix, full := cutRelease(p.Version); {
	case p.Ecosystem == PyPI, p.Ecosystem == NuGet:
	case !full, p.Ecosystem == Image && namesBranch(suffix):
		return false
	case suffix == "" && strings.Count(p.Version, ".") == 2 && isName(p.Version): // the usual case needs no parser
		return true
	}
	_, ordered := p.Ecosystem.Compare(p.Version, p.Version)
	return ordered
}

// Stable reports whether Version is one release, and no pre-release.
func (p Package) Stable() bool {
	release, _, _ := strings.Cut(strings.TrimPrefix(p.Version, "v"), "+")
	return p.Exact() && strings.Trim(strings.Replace(release, "post", "", 1), digits+".!") == ""
}

// Spell writes a release as this package's versions are written, since Go and
// many images put a v before the number.
func (p Package) Spell(release string) string {
	if strings.IndexAny(release, digits) == 0 && !isCommit(release) && (p.Ecosystem == Go || p.Ecosystem == Image && strings.HasPrefix(p.Version, "v")) {
		return "v" + release
	}
	return release
}

// cutRelease returns what follows the three or more numbers of a full release version.
func cutRelease(version string) (suffix string, full bool) {
	version = strings.TrimLeft(version, "=v")
	suffix = strings.TrimLeft(version, digits+".")
	numbers := strings.Split(strings.TrimSuffix(version, suffix), ".")
	return suffix, len(numbers) >= 3 && !slices.Contains(numbers, "")
}

// namesBranch reports a suffix by which a tag such as 1.2.3-nightly-arm64 moves. A
// number or a commit after the branch holds it still.
func namesBranch(suffix string) bool {
	parts := strings.FieldsFunc(strings.ToLower(suffix), func(r rune) bool { return strings.ContainsRune("-._", r) })
	for i := len(parts) - 1; i >= 0 && !isCommit(parts[i]) && strings.Trim(parts[i], digits) != ""; i-- {
		if slices.Contains([]string{"latest", "main", "master", "dev", "develop", "edge", "next", "nightly", "snapshot"}, parts[i]) {
			return true
		}
	}
	return false
}

// isCommit wants both digits and letters in a short hash, since a date or a word may be hexadecimal too.
func isCommit(ref string) bool {
	mixed := strings.ContainsAny(ref, digits) && strings.Trim(ref, digits) != ""
	return isHex(ref) && (len(ref) == 40 || len(ref) >= 7 && len(ref) <= 64 && mixed)
}
