package inventory

import (
	"cmp"
	"slices"
	"strings"
)

// Snapshot is the part of an inventory whose change is worth telling: for each
// thing that can be used, such as "server db", its state and version.
type Snapshot map[string]string

// Snapshot reduces the inventory to what Changes compares.
func (inv Inventory) Snapshot() Snapshot {
	snapshot := Snapshot{}
	for _, name := range inv.Tools(true) {
		snapshot["tool "+name] = ""
	}
	for _, server := range inv.UsableServers() {
		snapshot["server "+server.Name] = string(server.State) + " " + server.String()
	}
	for _, plugin := range inv.Plugins {
		if plugin.State == Active {
			snapshot["plugin "+plugin.Name] = plugin.Version
		}
	}
	for kind, components := range map[string][]Component{"skill ": inv.Skills, "agent ": inv.Agents, "command ": inv.Commands} {
		for _, name := range Names(components, Active) {
			snapshot[kind+name] = ""
		}
	}
	if inv.KnowledgeGraph.Available {
		snapshot["knowledge graph"] = ""
	}
	return snapshot
}

// Change is one thing that differs between two snapshots.
type Change struct {
	Kind, Name string
	Now        []string // its state and version, when those are what changed
}

// Changes is what differs between two snapshots.
type Changes struct{ Added, Removed, Altered []Change }

// Since compares with an earlier snapshot. Servers and tools come first in each
// list, because a plan is likeliest to hang on those.
func (s Snapshot) Since(earlier Snapshot) Changes {
	var changes Changes
	for key, detail := range s {
		if before, known := earlier[key]; !known {
			changes.Added = append(changes.Added, newChange(key, ""))
		} else if before != detail {
			changes.Altered = append(changes.Altered, newChange(key, detail))
		}
	}
	for key := range earlier {
		if _, still := s[key]; !still {
			changes.Removed = append(changes.Removed, newChange(key, ""))
		}
	}
	kinds := []string{"server", "tool", "plugin", "knowledge", "agent", "skill", "command"}
	for _, list := range [][]Change{changes.Added, changes.Removed, changes.Altered} {
		slices.SortFunc(list, func(a, b Change) int {
			return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), strings.Compare(a.Name, b.Name))
		})
	}
	return changes
}

// newChange takes a key and a value as a Snapshot stores them.
func newChange(key, detail string) Change {
	kind, name, _ := strings.Cut(key, " ")
	if detail == "" {
		return Change{Kind: kind, Name: name}
	}
	return Change{kind, name, strings.SplitN(strings.TrimSpace(detail), " ", 2)}
}
