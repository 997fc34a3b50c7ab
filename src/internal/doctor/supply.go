package doctor

import (
	"capscout/src/internal/catalog"
	"capscout/src/internal/inventory"
	"capscout/src/internal/pkgref"
)

// The rules about what code a server runs.

func (a Audit) malicious(server inventory.Server) []Finding {
	pkg, _ := server.Launch.Package()
	var findings []Finding
	for _, advisory := range a.Advisories.For(pkg).Malicious {
		message := advisory.Accusation(pkg, "malicious")
		if advisory.Successor != "" {
			message += "; the catalog's " + advisory.Successor + " does that job"
		}
		findings = append(findings, finding("malicious", Error, server, a.removal(server), "%s; if it ever ran, revoke the credentials that it could reach", message)...)
	}
	return findings
}

// vulnerable makes one finding of a package's advisories, as one step mends all.
func (a Audit) vulnerable(server inventory.Server) []Finding {
	pkg, _ := server.Launch.Package()
	advisories := a.Advisories.For(pkg)
	if len(advisories.Vulnerable) == 0 {
		return nil
	}
	merged, fixed := mergeAdvisories(advisories.Vulnerable), a.Advisories.SafeRelease(pkg)
	severity, message := Error, merged.Accusation(pkg, "vulnerable")
	if merged.Reported() {
		severity = Warning
	}
	if fixed == "" {
		return finding("vulnerable", severity, server, a.replacement(server, advisories.Successor()), "%s, and no fixed release is known", message)
	}
	target := fixed
	if pinned, _ := a.catalogPin(server); atLeast(pinned, fixed) {
		target = ""
	}
	return finding("vulnerable", severity, server, a.pinning(server, target), "%s; fixed in %s", message, fixed)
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

func (a Audit) deprecated(server inventory.Server) []Finding {
	pkg, _ := server.Launch.Package()
	var findings []Finding
	for _, advisory := range a.Advisories.For(pkg).Deprecated {
		message := pkg.Name + " " + advisory.Note
		if advisory.Successor != "" {
			message += "; its successor is " + advisory.Successor
		}
		findings = append(findings, finding("deprecated", Warning, server, a.replacement(server, advisory.Successor), "%s", message)...)
	}
	return findings
}

func (a Audit) unpinned(server inventory.Server) []Finding {
	if mark, follows := server.Launch.FollowsBranch(); follows {
		fix := "End the repository's address with " + mark + "COMMIT, for a commit or release tag that you have read."
		if server.Plugin != "" {
			fix = a.pinning(server, "")
		}
		return finding("unpinned", Warning, server, fix, "It runs a git repository at no commit or release, so each start may run code that nobody has reviewed")
	}
	var dependencies []string
	if a.inProject(server) { // an entry of another scope also runs in other projects
		dependencies = a.Dependencies
	}
	pkg, found := server.Launch.Package()
	if !found || pkg.Pinned() || server.Launch.RunsLocalCode(dependencies) {
		return nil
	}
	fix := a.pinning(server, "")
	if advisories := a.Advisories.For(pkg); len(advisories.Malicious) > 0 || advisories.Successor() != "" {
		fix = a.replacement(server, advisories.Successor()) // pinning would only keep the bad package
	}
	return finding("unpinned", Warning, server, fix, "%s names no exact version, so each start may run code that nobody has reviewed", server.Summary)
}

func (a Audit) outdated(server inventory.Server) []Finding {
	pkg, _ := server.Launch.Package()
	pinned, _ := a.catalogPin(server)
	if order, ordered := pkg.Compare(pinned); !pkg.Exact() || !ordered || order >= 0 {
		return nil
	}
	return finding("outdated", Info, server, a.pinning(server, ""), "%s is older than the catalog's %s", server.Summary, pinned)
}

func (a Audit) drift(server inventory.Server) []Finding {
	drift, drifted := a.Consents.Drift(server)
	if !drifted {
		return nil
	}
	what := "The entry"
	if drift.File != server.Source {
		what = "Its settings file " + a.Machine.Display(drift.File)
	}
	return finding("drift", Error, server, "Undo the change, or read it and then run: "+a.command("accept", server.Name),
		"%s changed after you consented to it on %s, and %s approves by name, so it would run as changed", what, drift.Approval.At.Format("2006-01-02"), server.Host.Title())
}
