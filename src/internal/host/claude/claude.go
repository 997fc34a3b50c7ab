// Package claude reads what Claude Code loads.
package claude

import (
	"cmp"
	"path/filepath"
	"sync"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
)

// reader is one look at the host's files. Its methods may run in parallel.
type reader struct {
	*scan.Reader
	config  string // the user's config folder; empty when there is no home
	managed string // the administrator's
	settings
	state func() state // read once, beside the other files
}

// Read returns what Claude Code would load in the start folder.
func Read(m machine.Machine) inventory.Loadout {
	r := newReader(m)
	go r.state() // it can be megabytes, and is needed last
	r.settings = r.readSettings()
	loadout := inventory.Loadout{
		Host:    machine.Claude,
		Profile: r.config,
		Unknown: []string{"claude.ai account connectors", "servers given with --mcp-config", "plugins given with --plugin-dir"},
	}
	plugins := r.plugins()
	for _, p := range plugins {
		loadout.Plugins = append(loadout.Plugins, p.Plugin)
		if p.State == inventory.Active {
			loadout.Unknown = append(loadout.Unknown, p.unknown...)
		}
	}
	loadout.Skills, loadout.Agents, loadout.Commands = r.components(plugins)
	loadout.Servers = r.servers(plugins)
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
	r := &reader{Reader: &scan.Reader{Machine: m}, config: Home(m), managed: m.System(managed)}
	r.state = sync.OnceValue(r.readState)
	return r
}

// projectConfig is the start folder's .claude, unless that is the user's own.
func (r *reader) projectConfig() string {
	if config := filepath.Join(r.Dir, ".claude"); !machine.SameFile(config, r.config) {
		return config
	}
	return ""
}

// warnThat adds what a fault leads to.
func (r *reader) warnThat(path string, err error, consequence string) {
	if err != nil && !diag.Absent(err) {
		problem := diag.AsProblem(path, err)
		problem.Effect = consequence
		r.Warn(problem)
	}
}

func newItem(name string, scope inventory.Scope, path string) inventory.Item {
	return inventory.Item{Name: name, Host: machine.Claude, Scope: scope, State: inventory.Active, Source: path}
}
