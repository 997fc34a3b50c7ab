package scan

import (
	"cmp"
	"slices"

	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// Survey is a Reader that knows its host, and whether that would start.
type Survey struct {
	Reader
	Host machine.Host

	stoppedBy string // the first file that the host cannot start with
}

// NewSurvey begins a look at one host's files.
func NewSurvey(m machine.Machine, host machine.Host) *Survey {
	return &Survey{Reader: Reader{Machine: m}, Host: host}
}

// Stop notes a fault with which the host refuses to start.
func (s *Survey) Stop(path string, err error) {
	if err == nil || diag.Absent(err) {
		return
	}
	problem := diag.AsProblem(path, err)
	problem.Effect = s.Host.Title() + " does not start until this is fixed"
	s.Warn(problem)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.stoppedBy = min(cmp.Or(s.stoppedBy, path), path)
}

// Done is Finish, after which nothing is usable in a host that cannot start.
func (s *Survey) Done(loadout inventory.Loadout) inventory.Loadout {
	loadout.Host = s.Host
	if s.stoppedBy == "" {
		return s.Finish(loadout)
	}
	reason := diag.Fault{Cause: s.Host.Title() + " does not start until " + s.Display(s.stoppedBy) + " is fixed"}
	stop := func(item *inventory.Item) {
		if item.State.Usable() {
			item.State, item.Reason = inventory.Invalid, reason
		}
	}
	for i := range loadout.Servers {
		stop(&loadout.Servers[i].Item)
	}
	for i := range loadout.Plugins {
		stop(&loadout.Plugins[i].Item)
	}
	for _, components := range [][]inventory.Component{loadout.Skills, loadout.Agents, loadout.Commands} {
		for i := range components {
			stop(&components[i].Item)
		}
	}
	return s.Finish(loadout)
}

// Place is a file or a folder that a host reads. What is found there takes its
// scope and its plugin, and shares its fate.
type Place struct{ inventory.Item }

// Place returns an active place at path.
func (s *Survey) Place(scope inventory.Scope, path string) Place {
	return Place{inventory.Item{Host: s.Host, Scope: scope, State: inventory.Active, Source: path}}
}

// PartOf returns the place at parts below a plugin's root.
func PartOf(plugin inventory.Plugin, parts ...string) Place {
	at := Place{inventory.Item{Host: plugin.Host, Scope: inventory.FromPlugin, State: inventory.Active, Source: Under(plugin.Root, parts...)}}
	Adopt(plugin, &at.Item)
	return at
}

// Adopt makes an item one of a plugin's parts, which share its fate.
func Adopt(plugin inventory.Plugin, item *inventory.Item) {
	item.Plugin = plugin.Name
	if plugin.State != inventory.Active {
		item.State, item.Reason = plugin.State, diag.Fault{Cause: "its plugin " + text.Name(plugin.Name) + " is " + string(plugin.State)}
	}
}

// Below returns the place at parts below this one.
func (p Place) Below(parts ...string) Place {
	p.Source = Under(p.Source, parts...)
	return p
}

// Holds returns an item found here. Its own fault, if it has one, is the first
// thing to mend, so that is its reason.
func (p Place) Holds(name, path string, fault diag.Fault) inventory.Item {
	item := p.Item
	item.Name, item.Source = name, path
	if fault.Found() && item.State.Usable() {
		item.State, item.Reason = inventory.Invalid, fault
	}
	return item
}

// Servers reads an object of entries by name, for a host that skips a faulty
// entry and loads the rest.
func (s *Survey) Servers(at Place, entries source.Node, parse func(source.Member) (d launch.Definition, fault diag.Fault)) []inventory.Server {
	var servers []inventory.Server
	for _, entry := range entries.Members() {
		definition, fault := parse(entry)
		item := at.Holds(entry.Name, entry.Path(), fault)
		if fault.Found() && at.State.Usable() {
			s.Warn(entry.Problemf("server %q is skipped:", text.Name(entry.Name)).With(fault).About(entry.Name))
		}
		servers = append(servers, inventory.NewServer(item, entry.Line(), launch.New(definition)))
	}
	return servers
}

// ShadowServers lets the first active server of each name hide the later ones.
func (s *Survey) ShadowServers(servers []inventory.Server) {
	taken := map[string]inventory.Item{}
	for i := range servers {
		s.claim(taken, &servers[i].Item, "server")
	}
}

// MergesOver is Outranks for a host that merges entries key by key.
func (s *Survey) MergesOver(winner inventory.Item) diag.Fault {
	return diag.Fault{Cause: s.Outranks(winner, "server").Cause + ", with the keys that only this one sets"}
}

// Reversed returns a copy in the opposite order.
func Reversed[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}
