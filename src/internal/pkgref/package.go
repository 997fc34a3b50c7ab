// Package pkgref identifies the packages that servers are run from, and orders
// their versions.
package pkgref

import (
	"mvdan.cc/sh/v3/syntax"

	"capscout/src/internal/text"

	"strings"
)

// Ecosystem is the registry that a package name belongs to. The same name can
// be official in one and a squat in another.
type Ecosystem string

// The ecosystems.
const (
	NPM   Ecosystem = "npm"
	PyPI  Ecosystem = "pypi"
	NuGet Ecosystem = "nuget"
	Image Ecosystem = "image"
	// DotnetTool names a command whose package and version stand in a tool manifest.
	DotnetTool Ecosystem = "dotnet-tool"
)

// Package is what a launcher such as npx fetches and runs.
type Package struct {
	Ecosystem Ecosystem
	Name      string // in its ecosystem's canonical spelling
	Version   string // as written: exact, a range, a tag or empty
	Digest    string // of an image
	Stem      string // the name as written, with any extras
}

// ID is the package's identity, such as "npm:@playwright/mcp".
func (p Package) ID() string { return string(p.Ecosystem) + ":" + p.Name }

// Parse reads a package as a launcher of that ecosystem takes it. What
// is not strictly a name and a version, such as a path or a URL, is refused,
// since it may hold a secret.
func Parse(ecosystem Ecosystem, spec string) (Package, bool) {
	p := Package{Ecosystem: ecosystem}
	var ok bool
	switch ecosystem {
	case PyPI:
		ok = p.parsePyPI(spec)
	case Image:
		ok = p.parseImage(spec)
	default:
		ok = p.parseNameAtVersion(spec)
	}
	return p, ok && isAlphanumeric(strings.TrimPrefix(p.Name, "@")[:1]) && IsVersion(p.Version)
}

func (p *Package) parseNameAtVersion(spec string) bool {
	if alias, target, found := strings.Cut(spec, "@npm:"); found && alias != "" {
		spec = target
	}
	unscoped := strings.TrimPrefix(spec, "@")
	name, version, _ := strings.Cut(unscoped, "@")
	p.Stem, p.Version = spec[:len(spec)-len(unscoped)]+name, version
	p.Name = strings.ToLower(p.Stem)
	// Without a scope, a slash means a path or a GitHub repository.
	return strings.Count(name, "/") == len(spec)-len(unscoped) && text.ConsistsOf(name, "._-/") &&
		!strings.HasSuffix(name, ".tgz")
}

func (p *Package) parsePyPI(spec string) bool {
	p.Stem = spec
	if i := strings.IndexAny(spec, "@=<>~!"); i >= 0 {
		p.Stem = strings.TrimSpace(spec[:i])
		p.Version = strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(spec[i:], "@"), "=="))
	}
	name, _, _ := strings.Cut(p.Stem, "[")
	p.Name = strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("._-", r) }), "-")
	return p.Name != "" && text.ConsistsOf(name, "._-") && name[0] != '.' && !strings.HasSuffix(name, ".py") && !strings.HasSuffix(name, ".whl")
}

func (p *Package) parseImage(spec string) bool {
	p.Stem, p.Digest, _ = strings.Cut(spec, "@")
	if i := strings.LastIndexByte(p.Stem, ':'); i > strings.LastIndexByte(p.Stem, '/') {
		p.Stem, p.Version = p.Stem[:i], p.Stem[i+1:]
	}
	p.Name = strings.TrimPrefix(strings.TrimPrefix(p.Stem, "docker.io/"), "library/")
	return text.ConsistsOf(p.Name, "._-/:") && p.Name == strings.ToLower(p.Name) && !strings.Contains(p.Name, "//") &&
		(p.Digest == "" || strings.HasPrefix(p.Digest, "sha256:"))
}

// Pinned reports whether the same code runs every time. A version that a
// variable supplies is given the benefit of the doubt.
func (p Package) Pinned() bool {
	switch {
	case p.Ecosystem == DotnetTool, p.Digest != "", strings.HasPrefix(p.Version, "$"):
		return true
	case p.Ecosystem == Image:
		return NamesRelease(p.Version)
	}
	return p.Exact()
}

// NamesRelease tells an image tag or git ref that stays from one that moves,
// such as latest, main or stable.
func NamesRelease(tag string) bool {
	return strings.ContainsAny(tag, "0123456789$") && !strings.HasPrefix(tag, "latest")
}

// Exact reports whether Version is one release and not a range or a tag.
func (p Package) Exact() bool {
	version := strings.TrimPrefix(strings.TrimPrefix(p.Version, "="), "v")
	if !text.ConsistsOf(version, ".+-") || version[0] < '0' || version[0] > '9' {
		return false
	}
	release, _, _ := strings.Cut(version, "-")
	// To npm, 1.2 and 1.2.x are ranges.
	return p.Ecosystem != NPM || strings.Count(release, ".") >= 2 && !strings.ContainsAny(release, "xX")
}

// IsVersion reports whether text could be a version, a range or a tag.
func IsVersion(version string) bool {
	if name, found := strings.CutPrefix(version, "$"); found {
		return syntax.ValidName(strings.Trim(name, "{}"))
	}
	return version == "" || text.ConsistsOf(version, ".+-_*^~<>=!|, ")
}

func isAlphanumeric(s string) bool { return text.ConsistsOf(s, "") }
