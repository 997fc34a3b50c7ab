package codex

import (
	"maps"
	"slices"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
)

// part is what one layer says of a server. Codex merges the parts key by key.
type part struct {
	layer  layer
	entry  value
	fields table
}

// servers returns every configured server, strongest source first.
func (r *reader) servers(plugins []scan.Bundle) []inventory.Server {
	parts := map[string][]part{}
	var misplaced []inventory.Server
	for _, l := range r.layers {
		entries, err := l.entries()
		if l.active() {
			r.Stop(l.Source, err)
		}
		for name, entry := range entries {
			parts[name] = append(parts[name], part{l, entry, entry.table()})
		}
		misplaced = append(misplaced, r.misspelt(l)...)
	}
	allowed := r.requirements()
	var servers []inventory.Server
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		for _, server := range r.merge(name, parts[name]) {
			r.enforce(allowed, &server)
			servers = append(servers, server)
		}
	}
	return slices.Concat(r.withPlugins(servers, plugins, allowed), misplaced)
}

// merge returns the server that the active parts make, the one that trust in
// the project would make, and the whole entries that either overrides.
func (r *reader) merge(name string, parts []part) []inventory.Server {
	active := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return !p.layer.active() })
	var servers []inventory.Server
	if owner := ownerOf(parts); !owner.layer.active() {
		server, _ := r.newServer(name, owner, parts)
		servers = append(servers, server)
	}
	if len(active) == 0 {
		return servers
	}
	owner := ownerOf(active)
	server, fault := r.newServer(name, owner, active)
	if fault.Found() {
		r.Stop(fault.at.Path(), fault.about(name))
	}
	servers = append(servers, server)
	whole := scan.Reversed(slices.DeleteFunc(slices.Clone(active), func(p part) bool { return !p.namesTarget() }))
	for _, p := range whole[min(1, len(whole)):] {
		overridden, _ := r.newServer(name, p, []part{p})
		overridden.State, overridden.Reason = inventory.Shadowed, r.MergesOver(server.Item)
		servers = append(servers, overridden)
	}
	return servers
}

func (p part) namesTarget() bool { return p.fields["command"].exists() || p.fields["url"].exists() }

// ownerOf returns the strongest part that says how the server starts, and not
// only whether.
func ownerOf(parts []part) part {
	for _, p := range slices.Backward(parts) {
		if slices.ContainsFunc(slices.Concat(stdioKeys(), httpKeys()), func(key string) bool { return p.fields[key].exists() }) {
			return p
		}
	}
	return parts[len(parts)-1]
}

func (r *reader) newServer(name string, owner part, parts []part) (inventory.Server, fault) {
	e := entry{parts: parts}
	definition := e.definition(owner.entry)
	item := owner.layer.Holds(name, owner.layer.Source, e.fault.Fault)
	if enabled := e.last("enabled"); enabled.isFalse() && item.State.Usable() {
		item.State, item.Reason = inventory.Disabled, r.SwitchedOff(enabled)
	}
	server := inventory.NewServer(item, owner.entry.Line(), launch.New(definition))
	server.Filter = r.toolFilter(func(key string) toolList { return e.last(key).toolList() })
	return server, e.fault
}

// misspelt returns the entries under the key that other hosts use.
func (r *reader) misspelt(l layer) []inventory.Server {
	var servers []inventory.Server
	l.State, l.Reason = inventory.Ignored, diag.Fault{Cause: "Codex reads mcp_servers, not mcpServers", Advice: "rename the table"}
	entries := l.table["mcpServers"].table()
	for _, name := range entries.keys() {
		p := part{l, entries[name], entries[name].table()}
		server, _ := r.newServer(name, p, []part{p})
		servers = append(servers, server)
	}
	return servers
}
