package edit

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/lookup"
)

// pin returns a new entry with every package at one version, or refuses it.
func (e Editor) pin(plan *Plan, file configFile, entry launch.Spec, request Request) (pinned launch.Spec, err error) {
	if request.To != "" {
		pkg, _ := entry.Package()
		if entry, err = entry.Repinned(pkg.Spell(request.To)); err != nil {
			return entry, fmt.Errorf("--to cannot pin it: %w", err)
		}
	}
	// What is malware in every version needs no look-up to be refused.
	if err := e.checkAdvisories(&Plan{}, entry); err != nil {
		return entry, err
	}
	if doubt := entry.Doubt(); doubt != "" {
		return entry, fmt.Errorf("its package cannot be told, so it can be neither pinned nor checked: %s; correct or take out that part", doubt)
	}
	if pkg, _ := entry.Package(); strings.Contains(pkg.Version+pkg.Digest, "$") {
		return entry, fmt.Errorf("the version of %s is left to a variable, so it is not pinned; write the version itself", pkg.Name)
	}
	inProject := file.Scope == inventory.Project
	pinned, releases, err := e.Lookup.Pin(entry, inProject)
	if errors.Is(err, lookup.ErrOffline) {
		return entry, e.unpinned(entry, inProject, request)
	}
	plan.noteReleases(releases)
	if pkg, fetches := pinned.Package(); err == nil && fetches && len(releases) == 0 && (request.Given != nil || request.isListed()) {
		plan.warnf("%s was checked only against capscout's own list of advisories; --online asks more.", pkg)
	}
	return pinned, err
}

// unpinned refuses an entry offline, with the two ways on.
func (e Editor) unpinned(entry launch.Spec, inProject bool, request Request) error {
	packages, _ := entry.Unpinned(e.Machine, inProject)
	what, version := "its git repository names no commit", "COMMIT"
	if len(packages) > 0 {
		known, _ := e.Catalog.Pinning(request.Server, entry)
		pin, _ := known.Pin(packages[0])
		what, version = packages[0].String()+" names no exact version", cmp.Or(pin.Version, "VERSION")
		if pin.Version == packages[0].Version {
			version = "VERSION"
		}
	}
	return fmt.Errorf("%s, and nothing unpinned is written; add --online to look up the one to pin, or give a version, in the line or with --to %s", what, version)
}

func (p *Plan) noteReleases(releases []lookup.Release) {
	p.Packages = releases
	for _, release := range releases {
		for _, concern := range release.Concerns() {
			p.alarmf("%s", concern)
		}
	}
}
