package resolve

import (
	"path/filepath"
	"slices"
	"sync"

	"capscout/src/internal/catalog"
	"capscout/src/internal/config"
	"capscout/src/internal/diag"
	"capscout/src/internal/host/claude"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/probe"
	"capscout/src/internal/store"
)

// Request says where a Situation is read from. This is the one place in the
// package that reads files.
type Request struct {
	Machine   machine.Machine
	Data      store.Folder
	Loadout   inventory.Loadout
	Config    string // another plugin's config.json, if any
	Inventory string // a file whose servers stand in for the Loadout's, if any
	Patient   bool   // wait a moment for a session that has only just begun
}

// Gather reads the choices, the tools and the definitions. It starts nothing
// and writes nothing. The problems are those of definitions that were skipped.
func (q Request) Gather() (*Resolver, diag.Problems, error) {
	s, err := q.choices()
	if err != nil {
		return nil, nil, err
	}
	if q.Inventory == "" {
		survey := probe.Begin(q.Machine, q.Data, q.Loadout)
		if q.Patient {
			survey.AwaitSession()
		}
		s.Toolsets = survey.Toolsets()
	} else if s.Toolsets, err = probe.ReadExport(q.Machine.Abs(q.Inventory)); err != nil {
		return nil, nil, err
	}
	var problems diag.Problems
	s.Capabilities, problems = catalog.LoadCapabilities(q.definitions(), s.Servers)
	return New(s), problems, nil
}

// Gaps returns a short line for each saved choice that does not work here. It
// reads no more than config.json when that has no choices, and parses no
// definitions while every choice holds.
func (q Request) Gaps() []string {
	s, err := q.choices()
	if err != nil {
		return []string{"The saved capability choices cannot be read: " + err.Error()}
	}
	if len(s.Config.Choices) == 0 {
		return nil
	}
	s.Toolsets = probe.Known(q.Machine, q.Data, chosenServers(q.Loadout, s.Config))
	r := New(s)
	if r.choicesHold() {
		return nil
	}
	r.Capabilities, _ = catalog.LoadCapabilities(q.definitions(), s.Servers) // resolve shows the problems
	return r.gaps()
}

// chosenServers spares reading the tools of servers that no choice can mean.
func chosenServers(loadout inventory.Loadout, choices config.Config) inventory.Loadout {
	chosen := map[string]bool{}
	for _, choice := range choices.Choices {
		if choice.Via == config.AddServer { // it may have been added under any name
			return loadout
		}
		for _, alias := range choice.Aliases() {
			chosen[inventory.ToolAlias(alias)] = true
		}
	}
	loadout.Servers = slices.DeleteFunc(slices.Clone(loadout.Servers), func(s inventory.Server) bool { return !chosen[inventory.ToolAlias(s.Name)] })
	return loadout
}

func (q Request) choices() (s Situation, err error) {
	s = Situation{
		Machine:       q.Machine,
		ConfigFile:    q.Config,
		InventoryFile: q.Inventory,
		Loadout:       q.Loadout,
		Offers:        sync.OnceValue(func() map[string]string { return claude.Offers(q.Machine) }),
		Servers: sync.OnceValue(func() catalog.Servers {
			servers, _ := catalog.LoadServers(q.Data.Path(catalog.UserServersFile)) // propose shows the problems
			return servers
		}),
	}
	if q.Inventory != "" {
		s.Loadout.Servers = nil
	}
	s.Config, err = config.Locate(q.Machine, q.Data, q.Config).Load()
	return s, err
}

// definitions lists the user's file last, so that it can replace any other's.
func (q Request) definitions() []catalog.Definitions {
	files := []catalog.Definitions{{Path: filepath.Join(q.Machine.Project.Root, ".capscout", catalog.CapabilitiesFile), Owner: "this project"}}
	for _, plugin := range q.Loadout.Plugins {
		if plugin.State == inventory.Active && plugin.Root != "" {
			files = append(files, catalog.Definitions{Path: filepath.Join(plugin.Root, catalog.CapabilitiesFile), Owner: plugin.Name})
		}
	}
	return append(files, catalog.Definitions{Path: q.Data.Path(catalog.CapabilitiesFile), Owner: "you", MayReplace: true})
}
