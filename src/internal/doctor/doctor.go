// Package doctor audits configured servers. It works offline and starts nothing.
package doctor

import (
	"cmp"
	"slices"

	"capscout/src/internal/catalog"
	"capscout/src/internal/consent"
	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/lookup"
	"capscout/src/internal/machine"
)

// Severity is how bad a finding is.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Finding is one thing wrong with one server or file.
type Finding struct {
	Rule     string      `json:"rule"`
	Severity Severity    `json:"severity"`
	Server   string      `json:"server"` // empty when the whole file is at fault
	Source   string      `json:"source"`
	Line     int         `json:"line,omitempty"`
	Column   int         `json:"column,omitempty"`
	Message  string      `json:"message"`
	Fix      diag.Remedy `json:"fix"`
}

// Report is the result of an audit.
type Report struct {
	Host         string    `json:"host"`
	Checked      int       `json:"servers_checked"`
	Findings     []Finding `json:"findings"` // worst first
	AdvisoryDate string    `json:"advisories_date"`
	Caveat       string    `json:"advisories_note"`
}

// Count returns how many findings have this severity.
func (r Report) Count(severity Severity) int {
	return len(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Severity != severity }))
}

// Audit is what the rules work from.
type Audit struct {
	Machine    machine.Machine
	Host       *host.Host
	Caller     diag.Caller
	Loadout    inventory.Loadout
	Catalog    catalog.Servers
	Advisories catalog.AdvisoryList
	Consents   consent.Record
	Lookup     lookup.Service
	// Reach completes an edit's command so that it finds an entry, if any can.
	Reach func(diag.Command, inventory.Server) (diag.Command, bool)
	// ProjectOnly keeps to the project's files, and skips the rules about this
	// machine's PATH, variables and approvals.
	ProjectOnly bool

	online    onlineFacts
	originals map[string]inventory.Server // the first server that does each job
	accused   []catalog.Accused           // the packages with advisories in the entry being checked
}

// Run applies every rule.
func (a Audit) Run() Report {
	servers := slices.DeleteFunc(slices.Clone(a.Loadout.Servers), func(s inventory.Server) bool { return a.ProjectOnly && !a.inProject(s) })
	a.originals = a.findOriginals(servers)
	a.lookUp(servers)
	findings := append(a.unreadableConfig(), a.secretsInFiles(servers)...)
	for _, server := range servers {
		findings = append(findings, a.check(server)...)
	}
	slices.SortStableFunc(findings, func(x, y Finding) int {
		return cmp.Or(y.rank()-x.rank(), cmp.Compare(x.Source, y.Source), x.Line-y.Line)
	})
	return Report{
		Host: a.Loadout.Host, Checked: len(servers), Findings: inventory.OrEmpty(findings),
		AdvisoryDate: a.Advisories.Date, Caveat: "absence from that list proves nothing",
	}
}

func (a Audit) inProject(server inventory.Server) bool {
	_, inside := machine.Within(a.Machine.Root(), server.Source)
	return inside && server.Scope == inventory.Project
}
