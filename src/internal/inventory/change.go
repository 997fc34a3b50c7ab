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

// Changes is what differs between two snapshots.
type Changes struct{ Added, Removed, Altered []string }

// Since compares with an earlier snapshot. Servers and tools come first in each
// list, because a plan is likeliest to hang on those.
func (s Snapshot) Since(earlier Snapshot) Changes {
	var changes Changes
	for key, detail := range s {
		if before, known := earlier[key]; !known {
			changes.Added = append(changes.Added, key)
		} else if before != detail {
			changes.Altered = append(changes.Altered, key+" (now "+detail+")")
		}
	}
	for key := range earlier {
		if _, still := s[key]; !still {
			changes.Removed = append(changes.Removed, key)
		}
	}
	for _, keys := range [][]string{changes.Added, changes.Removed, changes.Altered} {
		slices.SortFunc(keys, func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a, b)) })
	}
	return changes
}

func rank(key string) int {
	kind, _, _ := strings.Cut(key, " ")
	return slices.Index([]string{"server", "tool", "plugin", "knowledge", "agent", "skill", "command"}, kind)
}
