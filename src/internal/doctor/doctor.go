// Package doctor audits configured servers. It works offline and starts nothing.
package doctor

import (
	"cmp"
	"fmt"
	"slices"

	"capscout/src/internal/catalog"
	"capscout/src/internal/consent"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/text"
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
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Server   string   `json:"server"` // empty when the whole file is at fault
	Source   string   `json:"source"`
	Line     int      `json:"line,omitempty"`
	Column   int      `json:"column,omitempty"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
}

// gravity ranks by severity, with malware above every other error.
func (f Finding) gravity() int {
	ranks := []Severity{Info, Warning, Error}
	if f.Rule == "malicious" {
		return len(ranks)
	}
	return slices.Index(ranks, f.Severity)
}

// Report is the result of an audit.
type Report struct {
	Host         machine.Host `json:"host"`
	Checked      int          `json:"servers_checked"`
	Findings     []Finding    `json:"findings"` // worst first
	AdvisoryDate string       `json:"advisories_date"`
	Caveat       string       `json:"advisories_note"`
}

// Count returns how many findings have this severity.
func (r Report) Count(severity Severity) int {
	return len(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Severity != severity }))
}

// Audit is what the rules work from.
type Audit struct {
	Machine    machine.Machine
	Loadout    inventory.Loadout
	Catalog    catalog.Servers
	Advisories catalog.AdvisoryList
	Consents   consent.Record
	// Dependencies are the project's npm packages, which npx runs as installed.
	Dependencies []string
	// ProjectOnly keeps to the project's files, and skips the rules about this
	// machine's PATH, variables and approvals.
	ProjectOnly bool
}

// Run applies every rule.
func (a Audit) Run() Report {
	servers := slices.DeleteFunc(slices.Clone(a.Loadout.Servers), func(s inventory.Server) bool { return a.ProjectOnly && !a.inProject(s) })
	findings := slices.Concat(a.unreadableConfig(), a.duplicates(servers))
	for _, server := range servers {
		for _, rule := range a.rulesFor(server) {
			findings = append(findings, rule(server)...)
		}
	}
	slices.SortStableFunc(findings, func(x, y Finding) int {
		return cmp.Or(y.gravity()-x.gravity(), cmp.Compare(x.Source, y.Source), x.Line-y.Line)
	})
	return Report{
		Host: a.Loadout.Host, Checked: len(servers), Findings: inventory.OrEmpty(findings),
		AdvisoryDate: a.Advisories.Date, Caveat: "absence from that list proves nothing",
	}
}

type rule func(inventory.Server) []Finding

func (a Audit) rulesFor(server inventory.Server) []rule {
	// A secret leaks and malware waits whether or not the host loads the entry.
	rules := []rule{a.malicious, a.inlineSecret, a.notLoaded}
	if server.State == inventory.Ignored || server.Plugin != "" && server.State == inventory.Disabled {
		return rules
	}
	rules = append(rules, a.drift, a.vulnerable, a.deprecated, a.unpinned, a.outdated, a.secretInArgs, a.insecureURL)
	if server.State.Usable() && !a.ProjectOnly {
		rules = append(rules, a.missingLauncher, a.missingEnv, a.foreignPlaceholder)
	}
	return rules
}

func (a Audit) inProject(server inventory.Server) bool {
	_, inside := machine.Within(a.Machine.Project.Root, server.Source)
	return inside && server.Scope == inventory.Project
}

func finding(rule string, severity Severity, server inventory.Server, fix, format string, args ...any) []Finding {
	return []Finding{{
		Rule: rule, Severity: severity, Server: server.Name, Source: server.Source, Line: server.Line,
		Message: text.Printable(fmt.Sprintf(format, args...)) + ".", Fix: text.Printable(fix),
	}}
}
