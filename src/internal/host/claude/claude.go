// Package claude reads what Claude Code loads.
package claude

import (
	"cmp"
	"sync"

	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
)

// reader is one look at the host's files. Its methods may run in parallel.
type reader struct {
	*scan.Reader
	config  string // the user's config folder; empty when there is no home
	managed string // the administrator's
	settings
}

// Read returns what Claude Code would load in the start folder.
func Read(m machine.Machine) inventory.Loadout {
	r := newReader(m)
	loadout := inventory.Loadout{
		Host:    machine.Claude,
		Profile: r.config,
		Unknown: []string{"claude.ai account connectors", "servers given with --mcp-config", "plugins given with --plugin-dir"},
	}

	// The state file can be megabytes, and only the servers need it.
	var state state
	var reading sync.WaitGroup
	reading.Go(func() { state = r.readState() })
	r.settings = r.readSettings()
	plugins := r.plugins()
	loadout.Skills, loadout.Agents, loadout.Commands = r.components(plugins)
	reading.Wait()

	loadout.Servers = r.servers(state, plugins)
	for _, p := range plugins {
		loadout.Plugins = append(loadout.Plugins, p.Plugin)
	}
	return r.Finish(loadout)
}

// Home is the user's config folder.
func Home(m machine.Machine) string {
	return cmp.Or(m.Abs(m.Setting("CLAUDE_CONFIG_DIR")), m.InHome(".claude"))
}

func newReader(m machine.Machine) *reader {
	managed := "/etc/claude-code"
	switch m.OS {
	case "darwin":
		managed = "/Library/Application Support/ClaudeCode"
	case "windows":
		managed = `C:\Program Files\ClaudeCode`
	}
	return &reader{Reader: &scan.Reader{Machine: m}, config: Home(m), managed: m.System(managed)}
}

// object reads a JSON file that holds an object. Any other gives no value.
func (r *reader) object(path string) source.Node {
	root, err := readObject(path)
	r.Note(path, err)
	return root
}

func readObject(path string) (source.Node, error) {
	root, err := source.JSON(path, source.Strict)
	if root.Exists() && !root.IsObject() {
		return source.Node{}, root.Problemf("it must hold a JSON object; put its settings between { and }")
	}
	return root, err
}

func newItem(name string, scope inventory.Scope, path string) inventory.Item {
	return inventory.Item{Name: name, Host: machine.Claude, Scope: scope, State: inventory.Active, Source: path}
}
