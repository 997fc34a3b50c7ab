package pkgref

import (
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"mvdan.cc/sh/v3/syntax"

	"capscout/src/internal/secret"
	"capscout/src/internal/text"
)

const (
	digits = "0123456789"

	maxStem    = 255
	maxVersion = 128
)

// Parse reads a package as a runner of that ecosystem takes it. What does not
// start with a valid name, such as a path or a URL, is refused, since it may
// hold a secret. A valid name with an invalid version is Garbled.
func Parse(ecosystem Ecosystem, spec string) (Package, bool) {
	p := Package{Ecosystem: ecosystem}
	var named bool
	switch ecosystem {
	case NPM, JSR:
		named = p.parseNPM(spec)
	case PyPI:
		named = p.parsePyPI(spec)
	case Image:
		named = p.parseImage(spec)
	case Go: // without a version, go.mod decides
		p.cutAtVersion(spec)
		host, _, _ := strings.Cut(p.Name, "/")
		named = p.Version != "" && strings.Index(host, ".") > 0 && module.CheckImportPath(p.Name) == nil
	default:
		p.cutAtVersion(spec)
		named = isName(p.Name)
	}
	if !named || len(p.Stem) > maxStem {
		return Package{}, false
	}
	return p.checked(), true
}

// At returns the package at another version.
func (p Package) At(version string) Package {
	return Package{Ecosystem: p.Ecosystem, Name: p.Name, Stem: p.Stem, Version: version}.checked()
}

func (p Package) checked() Package {
	if !p.hasValidVersion() {
		p.Version, p.Garbled = "", true
	}
	return p
}

// ResemblesSecret reports a name that is valid, but may be a credential. It can
// be looked up among the advisories, and is otherwise not shown.
func (p Package) ResemblesSecret() bool {
	return secret.Resembles(p.Stem) || isVariable(strings.TrimPrefix(p.Digest, "sha256:")) && secret.Resembles(p.Digest)
}

// IsLocation reports a spec that names a folder, a file or a URL.
func IsLocation(spec string) bool {
	first, _, _ := strings.Cut(strings.Replace(strings.TrimSpace(spec), " @ ", "@", 1), " ")
	return strings.ContainsAny(first, `/\`) || strings.HasPrefix(first, ".") || first == "~" || strings.Contains(first, "file:") ||
		slices.ContainsFunc([]string{".tgz", ".tar", ".tar.gz", ".whl", ".zip", ".py"}, func(ending string) bool { return strings.HasSuffix(first, ending) })
}

// cutAtVersion splits NAME@VERSION, where the name may start with an @ of its own.
func (p *Package) cutAtVersion(spec string) {
	p.Name, p.Version = spec, ""
	if i := strings.IndexByte(spec[min(1, len(spec)):], '@'); i >= 0 {
		p.Name, p.Version = spec[:i+1], spec[i+2:]
	}
	p.Stem = p.Name
}

func (p *Package) parseNPM(spec string) bool {
	target := strings.TrimPrefix(spec, "npm:")
	p.cutAtVersion(target)
	if aliased, isAlias := strings.CutPrefix(p.Version, "npm:"); isAlias && isNPMName(p.Name) {
		if _, isRange := NPM.parseRange(aliased); isRange || aliased == "latest" {
			p.Version = aliased // Yarn's way to name the registry
		} else {
			target = aliased
			p.cutAtVersion(target)
		}
	}
	p.Stem = spec[:len(spec)-len(target)] + p.Name
	protocol, _, hasProtocol := strings.Cut(p.Version, ":")
	return isNPMName(p.Name) && !IsLocation(p.Version) && (!hasProtocol || !isName(protocol))
}

// isNPMName refuses a slash without a scope, which means a path or a repository.
func isNPMName(name string) bool {
	if scoped, hasScope := strings.CutPrefix(name, "@"); hasScope {
		scope, bare, _ := strings.Cut(scoped, "/")
		return text.ConsistsOf(scope, "._-") && text.ConsistsOf(bare, "._-")
	}
	return isName(name) && (!IsLocation(name) || strings.HasSuffix(name, ".py"))
}

func (p *Package) parsePyPI(spec string) bool {
	p.Stem = spec
	if i := strings.IndexAny(spec, "@=<>~!("); i >= 0 {
		p.Stem, p.Version = strings.TrimSpace(spec[:i]), strings.Trim(spec[i:], "() ")
		for _, operator := range []string{"@", "===", "=="} {
			p.Version = strings.TrimSpace(strings.TrimPrefix(p.Version, operator))
		}
	}
	name, extras, hasExtras := strings.Cut(p.Stem, "[")
	extras, closed := strings.CutSuffix(extras, "]")
	p.Name = strings.TrimSpace(name)
	validExtras := !hasExtras || closed && (extras == "" || text.ConsistsOf(strings.ReplaceAll(extras, ", ", ","), "._-,"))
	return isName(p.Name) && validExtras && !IsLocation(p.Name) && !IsLocation(p.Version)
}

func (p *Package) parseImage(spec string) bool {
	var hasDigest bool
	p.Name, p.Digest, hasDigest = strings.Cut(spec, "@")
	if i := strings.LastIndexByte(p.Name, ':'); i > strings.LastIndexByte(p.Name, '/') {
		p.Name, p.Version = p.Name[:i], p.Name[i+1:]
	}
	p.Stem = p.Name
	parts := strings.Split(p.Name, "/")
	if host, port, hasPort := strings.Cut(parts[0], ":"); hasPort && len(port) <= 5 && strings.Trim(port, digits) == "" {
		parts[0] = host
	}
	hash := strings.TrimPrefix(p.Digest, "sha256:")
	validDigest := !hasDigest || hash != p.Digest && len(hash) == 64 && isHex(hash) || isVariable(hash)
	return validDigest && p.Name == strings.ToLower(p.Name) && !slices.ContainsFunc(parts, func(part string) bool { return !isName(part) })
}

func (p Package) hasValidVersion() bool {
	switch {
	case len(p.Version) > maxVersion, secret.Resembles(withoutCommit(p.Version)):
		return false
	case p.Version == "", p.Version == "latest", isVariable(p.Version):
		return true
	case p.Ecosystem == Image:
		return isName(p.Version)
	case p.Exact(), p.Ecosystem == Go && isCommit(p.Version), p.Ecosystem != PyPI && p.Ecosystem != NuGet && isTag(p.Version):
		return true
	}
	_, isRange := p.Ecosystem.parseRange(p.Version)
	return isRange
}

// withoutCommit drops the hash with which many builds end their version.
func withoutCommit(version string) string {
	if start := strings.LastIndexAny(version, "-+.") + 1; isCommit(version[start:]) && !secret.IsIssued(version) {
		return version[:start]
	}
	return secret.WithoutHashes(version)
}

// isTag takes a short word in lower case, such as next or beta-2. Registries
// allow more, but so much more that a key would pass.
func isTag(s string) bool {
	return isName(s) && len(s) < secret.ShortestToken && s == strings.ToLower(s) && s[0] >= 'a' &&
		!slices.ContainsFunc(strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune("._-", r) }), func(part string) bool {
			return strings.ContainsAny(strings.TrimRight(part, digits), digits)
		})
}

func isName(s string) bool { return text.ConsistsOf(s, "._-") && text.ConsistsOf(s[:1], "") }

func isHex(s string) bool { return strings.Trim(s, digits+"abcdef") == "" }

// isVariable reports $NAME or ${NAME}.
func isVariable(s string) bool {
	name, found := strings.CutPrefix(s, "$")
	if strings.HasPrefix(name, "{") && strings.HasSuffix(name, "}") {
		name = name[1 : len(name)-1]
	}
	return found && syntax.ValidName(name)
}
