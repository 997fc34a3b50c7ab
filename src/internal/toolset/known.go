// Package toolset knows the tools of MCP servers: from the running session, from
// names that it is given, from a probe, and from memory. It starts nothing.
package toolset

import (
	"cmp"
	"maps"
	"slices"

	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/store"
)

// Knowledge gathers what each source says of one loadout's tools.
type Knowledge struct {
	machine machine.Machine
	data    store.Folder
	host    *host.Host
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

// Recall starts with what costs nothing to learn. It does not wait.
func Recall(m machine.Machine, data store.Folder, h *host.Host, loadout inventory.Loadout) *Knowledge {
	k := &Knowledge{machine: m, data: data, host: h, loadout: loadout, servers: loadout.UsableServers()}
	k.readSession()
	k.given = k.recallUnconfigured()
	return k
}

// AddProbed takes what a probe found, by server name.
func (k *Knowledge) AddProbed(sets map[string]inventory.Toolset) { k.probed = sets }

// Toolsets gives each usable server the best list that any source has for it.
// After those come the servers that only the session knows, such as connectors.
func (k *Knowledge) Toolsets() []inventory.Toolset {
	sets := []inventory.Toolset{}
	for _, server := range k.servers {
		sets = append(sets, k.toolset(server))
	}
	for _, alias := range k.unconfigured(k.session, k.given) {
		sets = append(sets, best(alias, k.session[alias], k.given[alias]))
	}
	return sets
}

func (k *Knowledge) toolset(server inventory.Server) inventory.Toolset {
	alias := inventory.ToolAlias(server.Name)
	set := best(server.Name, k.session[alias], k.given[alias], k.probed[server.Name], k.recall(server))
	switch {
	case set.Origin != "" || set.Unavailable != "":
	case server.State == inventory.Pending:
		set.Unavailable = "awaits approval in " + k.host.Title
	case len(k.session) > 0:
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
		if set.Remedy.IsZero() {
			set.Remedy = source.Remedy
		}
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

// unconfigured returns the aliases in sightings that no usable server has.
func (k *Knowledge) unconfigured(sightings ...sighting) []string {
	aliases := map[string]bool{}
	for _, seen := range sightings {
		for alias := range seen {
			aliases[alias] = true
		}
	}
	for _, server := range k.servers {
		delete(aliases, inventory.ToolAlias(server.Name))
	}
	return slices.Sorted(maps.Keys(aliases))
}

// group sorts qualified names by server, and drops the host's own tools.
func (k *Knowledge) group(names []string, origin inventory.Origin) sighting {
	configured := map[string]bool{}
	for _, server := range k.loadout.Servers {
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

// CouldLearn reports whether a probe would ask any of the sets that are not known.
func CouldLearn(loadout inventory.Loadout, sets []inventory.Toolset) bool {
	active := map[string]bool{}
	for _, server := range loadout.UsableServers() {
		active[server.Name] = server.State == inventory.Active
	}
	return slices.ContainsFunc(sets, func(set inventory.Toolset) bool { return !set.Known() && active[set.Alias] })
}
