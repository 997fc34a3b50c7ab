package lookup

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"capscout/src/internal/pkgref"
	"capscout/src/internal/secret"
	"capscout/src/internal/text"
)

const (
	noticeLimit     = 200 // characters of a publisher's notice that are kept
	shortNotice     = 60  // and that fit a row of a prompt
	repositoryLimit = 50
	shortCommit     = 12
)

// Release is what was learned of one version of a package, or one commit of a
// repository. All that it exports may be shown.
type Release struct {
	Package   string    `json:"package"`
	Version   string    `json:"version"`       // for a repository, a commit; empty if none could be told
	Tag       string    `json:"tag,omitempty"` // the commit's release tag
	Published time.Time `json:"published,omitzero"`
	Checked   time.Time `json:"checked"`
	// Repository is the one that the publisher names, which proves nothing.
	Repository string     `json:"repository,omitempty"`
	Scripts    []string   `json:"install_scripts,omitempty"`
	Deprecated string     `json:"deprecated,omitempty"` // the publisher's own words
	Successor  string     `json:"successor,omitempty"`  // a later release that is not deprecated
	Resembles  string     `json:"resembles,omitempty"`  // a well-known package that this is not
	Advisories []Advisory `json:"advisories,omitempty"` // OSV's, with malware first
	NotChecked []Gap      `json:"not_checked,omitempty"`
	// Unpublished is set when the source has no such package, version or ref.
	Unpublished bool   `json:"unpublished,omitempty"`
	Newer       bool   `json:"newer,omitempty"` // Upgrade moved a pinned line to it
	Note        string `json:"note,omitempty"`  // a sentence on why nothing newer was chosen
}

// Advisory is a record of OSV's that applies to a release.
type Advisory struct {
	ID      string   `json:"id"`
	Aliases []string `json:"aliases,omitempty"`
	Fixed   string   `json:"fixed,omitempty"` // the first later release that it does not affect
}

// Malware reports a record of malicious code, as against a flaw.
func (a Advisory) Malware() bool { return strings.HasPrefix(a.ID, "MAL-") }

// Gap is why something could not be learned, and the way on. Both are clauses.
type Gap struct {
	Cause  string `json:"cause"`
	Advice string `json:"advice"`
	// Lasting is set when no source covers the package, so that nothing is at fault.
	Lasting bool `json:"lasting,omitempty"`
}

func (g Gap) Error() string { return g.Cause + "; " + g.Advice }

// Place says where an ecosystem's packages are published.
func Place(ecosystem pkgref.Ecosystem) string {
	return map[pkgref.Ecosystem]string{pkgref.NPM: "on npm", pkgref.PyPI: "on PyPI", pkgref.Git: "at that address"}[ecosystem]
}

// number is what orders a release among the others.
func (r Release) number() string { return cmp.Or(r.Tag, r.Version) }

// String is the package with its version.
func (r Release) String() string {
	version := r.number()
	if (pkgref.Repository{Ref: version}).IsCommit() {
		version = version[:min(len(version), shortCommit)]
	}
	return strings.TrimSuffix(cmp.Or(r.Package, "its repository")+"@"+version, "@")
}

// Facts is one sentence: the release's age and source, and when it was checked.
func (r Release) Facts() string {
	facts := "age unknown"
	if !r.Published.IsZero() {
		facts = text.Count(max(0, int(r.Checked.Sub(r.Published).Hours()/24)), "day") + " old"
	}
	if r.Repository != "" {
		facts += ", from " + text.Cut(r.Repository, repositoryLimit)
	}
	return fmt.Sprintf("%s: %s; looked up %s.", r, facts, r.Checked.Format(time.DateOnly))
}

// Concerns are short sentences on what a careful person would stop at, the
// weightiest first: advisories, a near-miss of a well-known name, deprecation,
// install scripts, and each source that was not checked.
func (r Release) Concerns() (concerns []string) {
	add := func(format, detail string) {
		if detail != "" {
			concerns = append(concerns, fmt.Sprintf(format, detail))
		}
	}
	var ids []string
	for _, advisory := range r.Advisories {
		ids = append(ids, advisory.ID)
	}
	if len(ids) > 0 {
		add("It is vulnerable: %s.", text.Some(ids, 2))
	}
	add("%s", r.Note)
	add("Its name is close to %s, another package.", r.Resembles)
	if r.Deprecated != "" {
		add("Deprecated: %s.", text.Excerpt(r.Deprecated, shortNotice))
	}
	add("It runs code on install: %s.", strings.Join(r.Scripts, ", "))
	for _, gap := range r.NotChecked {
		add("Not checked: %s.", gap.Cause)
	}
	return concerns
}

// notice bounds a publisher's words on a deprecation.
func notice(words string) string {
	if words = text.Line(words, noticeLimit); words == "" || words == "true" || secret.HoldsToken(words) {
		return "no reason is given"
	}
	return words
}

// repositoryName returns the host and path in a publisher's link, if they are plain.
func repositoryName(link string) string {
	repository, isGit := pkgref.ParseRepository(pkgref.NPM, link)
	if !isGit && !strings.HasPrefix(link, "https://") {
		return ""
	}
	return strings.TrimSuffix(repository.Name, ".git")
}
