package inventory

import (
	"maps"
	"slices"
	"time"

	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

// Inventory is capabilities.json.
type Inventory struct {
	store.Format
	DiscoveredAt   time.Time       `json:"discovered_at"`
	StartFolder    string          `json:"start_folder"`
	CLITools       map[string]bool `json:"cli_tools"`
	ServerNames    []string        `json:"mcp_servers"` // active or pending
	PluginNames    []string        `json:"plugins"`     // enabled
	Codex          Availability    `json:"codex"`
	KnowledgeGraph Availability    `json:"knowledge_graph"`
	Loadout
}

// Availability says whether something optional is there, and where.
type Availability struct {
	Available bool   `json:"available"`
	Path      string `json:"path,omitempty"`
}

// New starts an inventory from what a host loads. Its lists are never nil, so
// that a reader of the JSON need not tell null from empty.
func New(loadout Loadout, startFolder string, now time.Time) Inventory {
	loadout.Servers, loadout.Plugins = OrEmpty(loadout.Servers), OrEmpty(loadout.Plugins)
	loadout.Skills, loadout.Agents, loadout.Commands = OrEmpty(loadout.Skills), OrEmpty(loadout.Agents), OrEmpty(loadout.Commands)
	loadout.Unknown, loadout.Warnings = OrEmpty(loadout.Unknown), OrEmpty(loadout.Warnings)
	loadout.Plugins = slices.Clone(loadout.Plugins)
	for i, plugin := range loadout.Plugins {
		loadout.Plugins[i].Version = text.Cut(plugin.Version, labelLimit)
	}
	return *store.Stamp(&Inventory{
		DiscoveredAt: now,
		StartFolder:  startFolder,
		CLITools:     map[string]bool{},
		ServerNames:  OrEmpty(Names(loadout.Servers, Active, Pending)),
		PluginNames:  OrEmpty(Names(loadout.Plugins, Active)),
		Loadout:      loadout,
	})
}

// Path returns the place of capabilities.json, which is one for each start
// folder, host and config profile.
func (inv Inventory) Path(data store.Folder) string { return inv.Beside(data, "capabilities.json") }

// Beside returns the place of another file that belongs to this inventory.
func (inv Inventory) Beside(data store.Folder, name string) string {
	return data.Path("projects", store.Slug(inv.StartFolder, inv.Host, inv.Profile), name)
}

// Tools returns the CLI tools that are, or are not, on PATH.
func (inv Inventory) Tools(present bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(inv.CLITools)), func(name string) bool { return inv.CLITools[name] != present })
}

// Entry is a Server, a Plugin or a Component.
type Entry interface{ Common() Item }

// Common returns the part that all entries share.
func (i Item) Common() Item { return i }

// Names returns the sorted, distinct names of the entries in the given states.
func Names[E Entry](entries []E, states ...State) []string {
	var names []string
	for _, entry := range entries {
		if item := entry.Common(); slices.Contains(states, item.State) {
			names = append(names, item.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// OrEmpty makes a list marshal as [] and not as null.
func OrEmpty[S ~[]E, E any](list S) S {
	if list == nil {
		return S{}
	}
	return list
}
