package doctor

import (
	"cmp"
	"slices"

	"capscout/src/internal/inventory"
	"capscout/src/internal/pkgref"
)

// The rule that compares hosts.

// versions is the exact versions at which the hosts' files run each server.
type versions struct {
	byServer map[string][]pin
	hostOf   map[string]string // of each file: the first host that reads it
}

type pin struct {
	pkg  pkgref.Package
	file string
}

func versionsIn(audits []Audit) versions {
	v := versions{map[string][]pin{}, map[string]string{}}
	for _, a := range audits {
		for _, server := range a.inScope() {
			v.hostOf[server.Source] = cmp.Or(v.hostOf[server.Source], a.Host.ID)
			id, pkg := a.pinOf(server)
			isKnown := func(p pin) bool { return p.pkg.Version == pkg.Version && v.hostOf[p.file] == v.hostOf[server.Source] }
			if id != "" && !slices.ContainsFunc(v.byServer[id], isKnown) {
				v.byServer[id] = append(v.byServer[id], pin{pkg, server.Source})
			}
		}
	}
	return v
}

// pinOf identifies the server that an entry of the user's own runs at an exact
// version. A bridge is one server only with the address that it leads to.
func (a Audit) pinOf(server inventory.Server) (id string, pkg pkgref.Package) {
	pkg, found := server.Launch.Package()
	if !found || !pkg.Exact() || server.Plugin != "" || !a.mayRun(server) && server.State != inventory.Unknown {
		return "", pkg
	}
	return pkg.ID() + " " + server.Launch.Unbridged().Summary().URLHost, pkg
}

// diverged is found in each entry that is behind another host's. Its remedy never
// leads to a version with an advisory, so malware is nothing to catch up with.
func (a Audit) diverged(server inventory.Server) []hit {
	id, own := a.pinOf(server)
	newest := pin{pkg: own}
	for _, other := range a.versions.byServer[id] {
		order, ordered := other.pkg.Compare(newest.pkg.Lowest())
		if ordered && order > 0 && a.versions.hostOf[other.file] != a.versions.hostOf[server.Source] && len(a.Advisories.For(other.pkg).Malicious) == 0 {
			newest = other
		}
	}
	if newest.file == "" {
		return nil
	}
	h := found("It runs %s, while %s has %s, so the hosts do not run the same code", own, a.Machine.Display(newest.file), newest.pkg.Version)
	fixed := a.Advisories.SafeRelease(newest.pkg)
	switch target := cmp.Or(own.Spell(fixed), newest.pkg.Version); {
	case fixed == "" && len(a.Advisories.For(newest.pkg).Vulnerable) > 0:
		h.remedy = a.replacement(server, own)
	case a.upgradable(server, own) && server.Launch.CanRepin():
		h.remedy = a.edit("upgrade", server, "--to", target)
	default:
		h = h.advise("Edit the entry so that it runs " + own.Name + " at " + target + ".")
	}
	return []hit{h}
}
