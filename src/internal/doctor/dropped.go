package doctor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// droppedRule is about skills, agents, commands and plugins, so it is not in the table.
const droppedRule = "dropped"

// dropped finds what the user or the project wrote for this host, and the host does not load.
func (a Audit) dropped() (findings []Finding) {
	l := a.Loadout
	report := func(kind string, item inventory.Item) {
		finding := Finding{
			Rule: droppedRule, Severity: Warning, Source: item.Source,
			Message: text.Cut(text.Printable(a.Host.Title+" does not load the "+kind+" "+text.Name(item.Name)+": "+item.Reason.Cause), text.MessageLimit) + ".",
			Fix:     diag.Remedy{Advice: text.Capitalise(cmp.Or(item.Reason.Advice, "correct the file")) + "."},
		}
		if i := slices.IndexFunc(l.Warnings, func(p diag.Problem) bool { return p.Source == item.Source && p.Effect != "" }); i >= 0 && l.Stopped.Found() && !isConfig(item.Source) {
			finding.Severity, finding.Fix.Advice = Error, finding.Fix.Advice+" "+l.Warnings[i].Effect+"."
		}
		findings = append(findings, finding)
	}
	for i, components := range [][]inventory.Component{l.Skills, l.Agents, l.Commands} {
		loaded := inventory.Names(components, inventory.Active)
		for _, c := range components {
			_, hasTwin := slices.BinarySearch(loaded, c.Name)
			if (c.State == inventory.Invalid || c.State == inventory.Ignored && !hasTwin) && c.Reason != l.Stopped && a.isMeantForHost(c.Item) {
				report([]string{"skill", "agent", "command"}[i], c.Item)
			}
		}
	}
	for _, plugin := range l.Plugins {
		// What is installed differs by machine, and a faulty file of the plugin's has its own finding.
		isExplained := slices.ContainsFunc(l.Warnings, func(p diag.Problem) bool {
			_, inside := machine.Within(plugin.Root, p.Source)
			return inside && plugin.Root != ""
		})
		if plugin.State == inventory.Invalid && plugin.Reason != l.Stopped && plugin.Scope != inventory.Managed && !a.ProjectOnly && !isExplained {
			report("plugin", plugin.Item)
		}
	}
	return findings
}

// isMeantForHost tells a file that was written for this host to load from another
// host's, from notes that lie beside it, and from one that was put aside.
func (a Audit) isMeantForHost(item inventory.Item) bool {
	base := a.Machine.Dir
	switch {
	case item.Scope == inventory.User && !a.ProjectOnly:
		base = filepath.Dir(a.Loadout.Profile)
	case item.Scope != inventory.Project:
		return false
	case item.State == inventory.Invalid: // an ignored one above the start folder may load from there
		base = a.Machine.Root()
	}
	relative, inside := machine.Within(base, item.Source)
	parts := strings.Split(filepath.ToSlash(relative), "/")
	own := slices.IndexFunc(parts, func(part string) bool {
		return part == filepath.Base(a.Loadout.Profile) || strings.HasPrefix(a.Host.Layout.Skills, part+"/") || strings.HasPrefix(a.Host.Layout.Agents, part+"/") ||
			part == ".agents" && !a.ProjectOnly && item.State == inventory.Invalid // all hosts share it, and a repository may not be for this one
	})
	if !inside || own < 0 || slices.ContainsFunc(parts[own+1:], func(part string) bool { return part[0] == '.' || part[0] == '_' }) {
		return false
	}
	name := filepath.Base(item.Source)
	if scan.NamedLikeASkill(name) || filepath.Ext(name) != ".md" {
		return true
	}
	front, _ := source.ReadFrontmatter(item.Source) // the reader has reported a file that cannot be read
	stem := strings.TrimSuffix(name, ".md")
	return front.Has("name") || front.Has("description") || front.Form == source.Broken || front.Misplaced() ||
		item.State == inventory.Invalid && len(parts) == own+3 && stem != strings.ToUpper(stem) && !strings.EqualFold(stem, "readme")
}

// isShutOut reports a server that the repository's shared settings block.
func (a Audit) isShutOut(server inventory.Server) bool {
	_, inside := machine.Within(a.Machine.Root(), server.PolicyFile)
	return server.State == inventory.Blocked && inside && !strings.HasSuffix(server.PolicyFile, ".local.json")
}
