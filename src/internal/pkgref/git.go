package pkgref

import (
	"slices"
	"strings"

	"capscout/src/internal/text"
)

// Repository is a git source. Its address may hold a credential, and is not kept.
type Repository struct {
	Mark   string // what the runner takes between the address and a commit
	Pinned bool   // it is at a commit or a full release version
}

// ParseRepository reads a spec that makes a runner clone from another machine.
func ParseRepository(ecosystem Ecosystem, spec string) (Repository, bool) {
	switch {
	case strings.Contains(spec, "git+file:"):
	case ecosystem == PyPI && strings.Contains(spec, "git+"):
		_, address, _ := strings.Cut(spec, "://")
		address, _, _ = strings.Cut(address, "#") // what follows names a subfolder
		_, path, _ := strings.Cut(address, "/")   // an @ before the path belongs to a user name
		_, ref, _ := strings.Cut(path, "@")
		return Repository{"@", staysPut(ref)}, true
	case ecosystem == NPM:
		var named Package
		if named.cutAtVersion(spec); isNPMName(named.Name) && named.Name != "git" {
			spec = named.Version
		}
		address, ref, _ := strings.Cut(spec, "#")
		address, tree, _ := strings.Cut(address, "/tree/")
		ref, _, _ = strings.Cut(ref, "::") // what follows names a subfolder
		return Repository{"#", staysPut(strings.TrimPrefix(ref, "semver:")) || staysPut(tree)}, npmClones(address)
	}
	return Repository{}, false
}

func npmClones(address string) bool {
	protocol, rest, hasProtocol := strings.Cut(address, ":")
	switch {
	case !hasProtocol: // GitHub's owner/name
		owner, name, _ := strings.Cut(address, "/")
		return isName(owner) && text.ConsistsOf(name, "._-") && (!IsLocation(name) || name[0] == '.' || strings.HasSuffix(name, ".py"))
	case protocol == "http", protocol == "https":
		parts := strings.Split(strings.Trim(rest, "/"), "/")
		host := strings.TrimPrefix(parts[0][strings.LastIndexByte(parts[0], '@')+1:], "www.")
		return strings.HasSuffix(rest, ".git") || len(parts) == 3 && text.Listed("github.com gitlab.com bitbucket.org git.sr.ht gist.github.com", host)
	}
	return strings.HasPrefix(protocol, "git+") || strings.HasPrefix(protocol, "git@") || text.Listed("git ssh github gitlab bitbucket gist sourcehut", protocol)
}

// staysPut reports a commit, or a tag such as v1.2.3 or 1.2.3-rc.1. Any other
// name may be a branch.
func staysPut(ref string) bool {
	ref = strings.TrimPrefix(ref, "refs/tags/")
	suffix, full := cutRelease(ref)
	stage := strings.Trim(suffix, digits+".-")
	return isCommit(strings.ToLower(ref)) || isVariable(ref) || full && slices.Contains([]string{"", "a", "alpha", "b", "beta", "rc", "post"}, stage)
}
