// Package lookup is all that goes online: npm, PyPI, git, OSV and the MCP
// registry. It keeps what it learns, so that a change that was previewed online
// is applied offline.
package lookup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"capscout/src/internal/catalog"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/pkgref"
	"capscout/src/internal/store"
)

// ErrOffline means that the answer takes --online, since none is kept.
var ErrOffline = errors.New("it has not been looked up")

// ErrMalware is wrapped by the error about a package that is malware.
var ErrMalware = errors.New("malware")

// Service answers questions about packages and listings. Online it takes the data
// folder's lock, to keep the answers; offline it never does.
type Service struct {
	Machine machine.Machine
	Data    store.Folder
	Catalog func() catalog.Servers // for its well-known names
	Project ProjectSettings
	// Online lets it ask. Otherwise it only reads what is kept, and starts no process.
	Online bool
	// Progress is told how many requests have ended, of how many. It may be nil.
	Progress func(done, total int)
	// Deadline bounds one call, with all of its requests. Zero is the usual one.
	Deadline time.Duration
}

// goal is what is wanted of a package.
type goal int

const (
	inspect goal = iota // the release that the line runs now
	choose              // the newest that may be chosen
	raise               // the same, if it is above the one that the line pins
)

// question is one look-up.
type question struct {
	pkg        pkgref.Package
	goal       goal
	registries registries
	local      bool // as in launch.Fetch
	preview    bool // its facts will be shown
}

func (s Service) question(f launch.Fetch, wanted goal) question {
	if wanted != inspect {
		f.Package, f.Local = f.Asked, false
	}
	return question{pkg: f.Package, goal: wanted, registries: s.registriesFor(f), local: f.Local}
}

// Pin gives a version to each package and repository in the line that has none,
// and checks them all. It fails for one that is not published or is malware, and
// with ErrOffline for an unpinned one of which nothing is kept. With inProject,
// the entry is the project's own, as in Spec.Unpinned.
func (s Service) Pin(spec launch.Spec, inProject bool) (launch.Spec, []Release, error) {
	return s.settle(spec, spec.Fetches(s.Machine, inProject), inspect)
}

// PinAll is Pin that also gives a version to what is Loose.
func (s Service) PinAll(spec launch.Spec, inProject bool) (launch.Spec, []Release, error) {
	fetches := spec.Fetches(s.Machine, inProject)
	for i, f := range fetches {
		fetches[i].Unpinned = f.Unpinned || f.Loose
	}
	return s.settle(spec, fetches, inspect)
}

// Upgrade is Pin that also moves the main package or repository to the newest
// release that may be chosen. It never moves down, so it may change nothing. It
// fails with ErrOffline unless that choice is kept.
func (s Service) Upgrade(spec launch.Spec, inProject bool) (launch.Spec, []Release, error) {
	return s.settle(spec, spec.Fetches(s.Machine, inProject), raise)
}

// CanPin reports whether --online could give the entry's main package a version.
func (s Service) CanPin(spec launch.Spec) bool {
	return slices.ContainsFunc(spec.Fetches(s.Machine, false), func(f launch.Fetch) bool {
		return f.Main && unresolvable(spec, f) == nil && s.registriesFor(f).none()
	})
}

func (s Service) settle(spec launch.Spec, fetches []launch.Fetch, forMain goal) (launch.Spec, []Release, error) {
	questions := make([]question, len(fetches))
	for i, f := range fetches {
		wanted := inspect
		if f.Unpinned {
			wanted = choose
		} else if f.Main {
			wanted = forMain
		}
		if err := unresolvable(spec, f); wanted != inspect && err != nil {
			return spec, nil, err
		}
		questions[i] = s.question(f, wanted)
		questions[i].preview = true
		if listed := catalog.Advisories().For(f.Package).Malicious; len(listed) > 0 && (wanted != raise || len(listed[0].Affected) == 0 || listed[0].NoLaterFix) {
			return spec, nil, malwareError(listed[0].Accusation(f.Package, "malicious"))
		}
	}
	pinned := spec
	var releases []Release
	for i, a := range s.answers(questions) {
		q, r := questions[i], a.release
		err := cmp.Or(a.err, refusal(q, r))
		if s.Online {
			err = cmp.Or(err, a.unkept, s.keepRelease(q, r, err == nil))
		}
		if err == nil && (q.goal == choose || q.goal == raise && r.Newer) {
			pinned, err = pinned.Pinned(fetches[i], r.Version)
		}
		if err != nil {
			return spec, nil, err
		}
		if !r.Checked.IsZero() && !slices.ContainsFunc(releases, func(other Release) bool { return other.String() == r.String() }) {
			releases = append(releases, r)
		}
	}
	return pinned, releases, nil
}

// unresolvable says why no look-up can give a fetch its version.
func unresolvable(spec launch.Spec, f launch.Fetch) error {
	switch pkg := f.Asked; {
	case pkg.Ecosystem == pkgref.Image:
		return fmt.Errorf("the image %s cannot be looked up; give it a full release tag or a digest, as in %s:1.2.3", pkg.Name, pkg.Name)
	case !slices.Contains([]pkgref.Ecosystem{pkgref.NPM, pkgref.PyPI, pkgref.Git}, pkg.Ecosystem):
		return fmt.Errorf("%s cannot be looked up, since only npm, PyPI and git can; give it one exact version or tag", pkg.Name)
	case pkg.Name == "":
		return fmt.Errorf("its repository has no plain https address and ref, so it cannot be looked up; end the address with %sCOMMIT", f.Repository.Mark)
	}
	if _, err := spec.Pinned(f, "1.0.0"); err != nil {
		return fmt.Errorf("%s cannot be pinned: %w", f.Asked.Name, err)
	}
	return nil
}

// refusal says why a release may not be written into an entry.
func refusal(q question, r Release) error {
	r.Package, r.Version = q.pkg.Name, cmp.Or(r.Version, q.pkg.Version)
	if id := malwareID(q.pkg, r); id != "" {
		accusation := fmt.Sprintf("%s is malware (%s)", r, id)
		if listed := catalog.Advisories().For(q.pkg.At(r.Version)).Malicious; len(listed) > 0 && listed[0].ID == id {
			accusation = listed[0].Accusation(q.pkg.At(r.Version), "malicious")
		}
		return malwareError(accusation)
	}
	if r.Unpublished {
		return fmt.Errorf("%s is not published %s; check its spelling, and any login that it needs", q.pkg, Place(q.pkg.Ecosystem))
	}
	return nil
}

// malwareID returns the record by which a release is malware, from OSV or the embedded list.
func malwareID(pkg pkgref.Package, r Release) string {
	if i := slices.IndexFunc(r.Advisories, Advisory.Malware); i >= 0 {
		return r.Advisories[i].ID
	}
	if listed := catalog.Advisories().For(pkg.At(r.Version)).Malicious; len(listed) > 0 {
		return listed[0].ID
	}
	return ""
}

// malwareError is an accusation, as firm as its evidence.
type malwareError string

func (e malwareError) Error() string {
	return string(e) + "; do not run it, and revoke any credentials that it could reach"
}

func (malwareError) Is(target error) bool { return target == ErrMalware }

// Result is what was learned of one package or repository that an entry runs.
type Result struct {
	Package pkgref.Package
	Release Release
}

// Check says of each entry what it would run if it started now. Offline it knows
// only the malware verdicts that are kept.
func (s Service) Check(specs []launch.Spec) [][]Result {
	results := make([][]Result, len(specs))
	if _, err := os.Stat(s.Data.Path(malwareFolder)); err != nil && !s.Online { // offline, only kept verdicts count
		return results
	}
	var questions []question
	var owners []int
	for i, spec := range specs {
		for _, f := range spec.Fetches(s.Machine, false) {
			questions, owners = append(questions, s.question(f, inspect)), append(owners, i)
		}
	}
	for i, a := range s.answers(questions) {
		result := Result{questions[i].pkg, a.release}
		if !slices.ContainsFunc(results[owners[i]], func(other Result) bool { return other.Package.String() == result.Package.String() }) {
			results[owners[i]] = append(results[owners[i]], result)
		}
	}
	return results
}
