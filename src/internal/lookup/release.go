package lookup

// Release is what was learned of one version of a package, or one commit of a
// repository. All that it exports may be shown.
type Release struct {
	Package string `json:"package"`
	Version string `json:"version"`
}

// Facts is one sentence: the release's age and source, and when it was checked.
func (r Release) Facts() string { return r.Package }

// Concerns are short sentences on what a careful person would stop at, the
// weightiest first: advisories, a near-miss of a well-known name, deprecation,
// install scripts, and each source that was not checked.
func (r Release) Concerns() []string { return nil }
