package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/lookup"
	"capscout/src/internal/pkgref"
)

// pin returns a new entry with every package at one version, or refuses it.
func (e Editor) pin(plan *Plan, file configFile, entry launch.Spec, request Request) (pinned launch.Spec, err error) {
	if pkg, _ := entry.Package(); request.To != "" {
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
	var releases []lookup.Release
	if pinned, err = e.withDigest(entry); err == nil {
		pinned, releases, err = e.Lookup.PinAll(pinned, inProject)
	}
	if errors.Is(err, lookup.ErrOffline) {
		return entry, e.unpinned(entry, inProject)
	}
	plan.noteReleases(releases)
	if pkg, fetches := pinned.Package(); err == nil && fetches && len(releases) == 0 && (request.Given != nil || request.isListed()) {
		plan.warnf("%s was checked only against capscout's own list of advisories; --online asks more.", pkg)
	}
	return pinned, err
}

// withDigest pins an image whose tag can move to what that tag is now.
func (e Editor) withDigest(entry launch.Spec) (launch.Spec, error) {
	image, _ := entry.Package()
	if image.Ecosystem != pkgref.Image || image.Pinned() {
		return entry, nil
	}
	digest, err := e.Lookup.Digest(image)
	if err != nil {
		return entry, err
	}
	return entry.WithDigest(digest)
}

// unpinned refuses an entry offline, with the two ways on.
func (e Editor) unpinned(entry launch.Spec, inProject bool) error {
	fetches := entry.Fetches(e.Machine, inProject)
	f := fetches[max(slices.IndexFunc(fetches, func(f launch.Fetch) bool { return f.Unpinned || f.Loose }), 0)]
	what, way := f.Asked.String()+" names no exact version", " or with --to "+e.catalogVersion(entry, f.Asked)
	if f.Repository != nil {
		what, way = "its git repository names no commit", " or with --to COMMIT"
	}
	if pkg, _ := entry.Package(); !f.Main && pkg.ID() != f.Asked.ID() {
		way = ""
	}
	return fmt.Errorf("%s, and nothing unpinned is written; add --online to look up the one to pin, or give a version in the line%s", what, way)
}

// catalogVersion is the version to suggest for a package: the catalog's, if it has one.
func (e Editor) catalogVersion(entry launch.Spec, pkg pkgref.Package) string {
	known, _ := e.Catalog.Pinning("", entry)
	if pin, _ := known.Pin(pkg); pin.Version != "" && pin.Pinned() {
		return pin.Version
	}
	return "VERSION"
}

func (p *Plan) noteReleases(releases []lookup.Release) {
	p.Packages = releases
	for _, release := range releases {
		for _, concern := range release.Concerns() {
			p.alarmf("%s", concern)
		}
	}
}
