// Package probe learns the tools of MCP servers: from the running session,
// from names that it is given, by asking the servers, and from memory.
package probe

import (
	"cmp"
	"maps"
	"slices"

	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/store"
)

// Known returns a Toolset for each usable server, and after those for each
// server that only the session knows, such as an account connector. It starts
// nothing, writes nothing and does not wait.
func Known(m machine.Machine, data store.Folder, loadout inventory.Loadout) []inventory.Toolset {
	return Begin(m, data, loadout).Toolsets()
}

// Survey gathers what each source says of one loadout's tools.
type Survey struct {
	machine machine.Machine
	data    store.Folder
	loadout inventory.Loadout
	servers []inventory.Server // the usable ones

	sessionIsLate bool // it has a transcript, with no tools in it yet
	namesGiven    bool // in this call, and not in an earlier one

	session sighting
	given   sighting
	probed  map[string]inventory.Toolset // by Name
}

// sighting is what the host showed the model, by ToolAlias.
type sighting map[string]inventory.Toolset

// Begin starts a survey with what costs nothing to learn.
func Begin(m machine.Machine, data store.Folder, loadout inventory.Loadout) *Survey {
	s := &Survey{machine: m, data: data, loadout: loadout, servers: loadout.UsableServers()}
	s.readSession()
	s.given = s.recallStrangers()
	return s
}

// Toolsets gives each server the best list that any source has for it.
func (s *Survey) Toolsets() []inventory.Toolset {
	sets := []inventory.Toolset{}
	for _, server := range s.servers {
		sets = append(sets, s.toolset(server))
	}
	for _, alias := range s.strangers(s.session, s.given) {
		sets = append(sets, best(alias, s.session[alias], s.given[alias]))
	}
	return sets
}

func (s *Survey) toolset(server inventory.Server) inventory.Toolset {
	alias := inventory.ToolAlias(server.Name)
	set := best(server.Name, s.session[alias], s.given[alias], s.probed[server.Name], s.recall(server))
	switch {
	case set.Origin != "" || set.Unavailable != "":
	case server.State == inventory.Pending:
		set.Unavailable = "awaits approval in " + server.Host.Title()
	case len(s.session) > 0:
		set.Unavailable = "this session shows no tools from it"
	default:
		set.Unavailable = "not learned yet"
	}
	return set
}

// best merges what the sources say of one server, given best first. A source
// with no Origin has no list, though it may know why.
func best(alias string, sources ...inventory.Toolset) inventory.Toolset {
	set := inventory.Toolset{Alias: alias, Tools: []inventory.Tool{}}
	for _, source := range sources {
		set.Connection = cmp.Or(set.Connection, source.Connection)
		set.Remedy = cmp.Or(set.Remedy, source.Remedy)
		switch {
		case set.Origin != "":
			describe(&set, source)
		case source.Origin != "":
			set.Origin, set.Tokens, set.Note = source.Origin, source.Tokens, cmp.Or(set.Unavailable, source.Note)
			set.Tools, set.Unavailable = append(set.Tools, source.Tools...), ""
		default:
			set.Unavailable = cmp.Or(set.Unavailable, source.Unavailable)
		}
	}
	return set
}

// describe fills in a list of bare names from one that a probe made, which has
// descriptions and the server's own spelling.
func describe(set *inventory.Toolset, probed inventory.Toolset) {
	if set.Tokens > 0 || probed.Tokens == 0 {
		return
	}
	byName := make(map[string]inventory.Tool, len(probed.Tools))
	for _, tool := range probed.Tools {
		byName[inventory.QualifiedTool("", tool.Name)] = tool
	}
	found := 0
	for i, tool := range set.Tools {
		if described, ok := byName[inventory.QualifiedTool("", tool.Name)]; ok {
			set.Tools[i] = described
			found++
		}
	}
	if found > 0 {
		set.Tokens = max(probed.Tokens*len(set.Tools)/len(probed.Tools), 1)
	}
}

// strangers returns the aliases in sightings that no usable server has.
func (s *Survey) strangers(sightings ...sighting) []string {
	aliases := map[string]bool{}
	for _, seen := range sightings {
		for alias := range seen {
			aliases[alias] = true
		}
	}
	for _, server := range s.servers {
		delete(aliases, inventory.ToolAlias(server.Name))
	}
	return slices.Sorted(maps.Keys(aliases))
}

// group sorts qualified names by server, and drops the host's own tools.
func (s *Survey) group(names []string, origin inventory.Origin) sighting {
	configured := map[string]bool{}
	for _, server := range s.loadout.Servers {
		configured[inventory.ToolAlias(server.Name)] = true
	}
	slices.Sort(names)
	seen := sighting{}
	for _, name := range slices.Compact(names) {
		if alias, tool, ok := inventory.SplitTool(name, func(alias string) bool { return configured[alias] }); ok {
			seen[alias] = inventory.Toolset{Alias: alias, Origin: origin, Tools: append(seen[alias].Tools, inventory.Tool{Name: tool})}
		}
	}
	return seen
}
