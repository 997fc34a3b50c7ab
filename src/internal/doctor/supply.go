package doctor

import (
	"time"

	"capscout/src/internal/catalog"
	"capscout/src/internal/inventory"
	"capscout/src/internal/pkgref"
)

// The rules about what code a server runs.

func (a Audit) malicious(server inventory.Server) []hit {
	pkg, _ := server.Launch.Package()
	var hits []hit
	for _, advisory := range a.Advisories.For(pkg).Malicious {
		message := advisory.Accusation(pkg, "malicious")
		if advisory.Successor != "" {
			message += "; the catalog's " + advisory.Successor + " does that job"
		}
		hits = append(hits, found("%s; if it ever ran, revoke the credentials that it could reach", message))
	}
	return hits
}

// vulnerable makes one finding of a package's advisories, as one step mends all.
func (a Audit) vulnerable(server inventory.Server) []hit {
	pkg, _ := server.Launch.Package()
	advisories := a.Advisories.For(pkg)
	if len(advisories.Vulnerable) == 0 {
		return nil
	}
	merged, fixed := mergeAdvisories(advisories.Vulnerable), a.Advisories.SafeRelease(pkg)
	h := found("%s; fixed in %s", merged.Accusation(pkg, "vulnerable"), fixed)
	switch pinned, _ := a.catalogPin(server); {
	case fixed == "":
		h = found("%s, and no fixed release is known", merged.Accusation(pkg, "vulnerable"))
		h.remedy = a.replacement(server)
	case !atLeast(pinned, fixed):
		h.remedy = a.upgradeTo(server, fixed)
	}
	if merged.Reported() {
		h.severity = Warning
	}
	return []hit{h}
}

// mergeAdvisories gathers the ids under the first advisory.
func mergeAdvisories(advisories []catalog.Advisory) catalog.Advisory {
	merged := advisories[0]
	for _, advisory := range advisories[1:] {
		merged.ID, merged.Note = merged.ID+", "+advisory.ID, ""
	}
	return merged
}

func atLeast(version, floor string) bool {
	order, ordered := pkgref.Package{Version: version}.Compare(floor)
	return ordered && order >= 0
}

func (a Audit) deprecated(server inventory.Server) []hit {
	pkg, _ := server.Launch.Package()
	var hits []hit
	for _, advisory := range a.Advisories.For(pkg).Deprecated {
		message := pkg.Name + " " + advisory.Note
		if advisory.Successor != "" {
			message += "; its successor is " + advisory.Successor
		}
		hits = append(hits, found("%s", message))
	}
	return hits
}

func (a Audit) unpinned(server inventory.Server) []hit {
	if mark, follows := server.Launch.FollowsBranch(); follows {
		h := found("It runs a git repository at no commit or release, so each start may run code that nobody has reviewed")
		if server.Plugin == "" {
			h = h.advise("End the repository's address with " + mark + "COMMIT, for a commit or release tag that you have read.")
		}
		return []hit{h}
	}
	var dependencies []string
	if a.inProject(server) { // an entry of another scope also runs in other projects
		dependencies = a.Dependencies
	}
	pkg, fetched := server.Launch.Package()
	if !fetched || pkg.Pinned() || server.Launch.RunsLocalCode(dependencies) {
		return nil
	}
	h := found("%s names no exact version, so each start may run code that nobody has reviewed", server.Summary)
	if advisories := a.Advisories.For(pkg); len(advisories.Malicious) > 0 || advisories.Successor() != "" {
		h.remedy = a.replacement(server) // pinning would only keep the bad package
	}
	return []hit{h}
}

func (a Audit) outdated(server inventory.Server) []hit {
	pkg, _ := server.Launch.Package()
	pinned, _ := a.catalogPin(server)
	if order, ordered := pkg.Compare(pinned); !pkg.Exact() || !ordered || order >= 0 {
		return nil
	}
	return []hit{found("%s is older than the catalog's %s", server.Summary, pinned)}
}

func (a Audit) drift(server inventory.Server) []hit {
	drift, drifted := a.Consents.Drift(server)
	if !drifted {
		return nil
	}
	what := "The entry"
	if drift.File != server.Source {
		what = "Its settings file " + a.Machine.Display(drift.File)
	}
	return []hit{found("%s changed after you consented to it on %s, and %s approves by name, so it would run as changed", what, drift.Approval.At.Format(time.DateOnly), a.Host.Title)}
}
