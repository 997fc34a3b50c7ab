// Package host chooses an agent CLI and hands over to its reader.
package host

import (
	"os"
	"slices"

	"capscout/src/internal/host/claude"
	"capscout/src/internal/host/codex"
	"capscout/src/internal/host/copilot"
	"capscout/src/internal/host/gemini"
	"capscout/src/internal/host/opencode"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
)

// Read returns what a host would load in the start folder. It runs nothing.
func Read(m machine.Machine, host machine.Host) inventory.Loadout {
	_, read := reader(host)
	return read(m)
}

// Default is the host that a command is about when none is named: the running
// one, else the only one installed, else Claude Code. A host that has never run
// is not chosen, since it may be on PATH only as a tool for another.
func Default(m machine.Machine) machine.Host {
	if running, ok := m.RunningHost(); ok {
		return running
	}
	// Codex gives a plugin's hook no marker, but unlike Claude Code it names the
	// plugin's root twice.
	if root := m.Setting("PLUGIN_ROOT"); root != "" && root == m.Setting("CLAUDE_PLUGIN_ROOT") {
		return machine.Codex
	}
	if installed := Installed(m); len(installed) == 1 && hasRun(m, installed[0]) {
		return installed[0]
	}
	return machine.Claude
}

// Installed returns the hosts that are on PATH or have run here, as one that an
// editor bundles may have.
func Installed(m machine.Machine) []machine.Host {
	return slices.DeleteFunc(machine.Hosts(), func(host machine.Host) bool {
		return !hasRun(m, host) && !m.HasTool(string(host))
	})
}

// hasRun relies on every host making its config folder when it first starts.
func hasRun(m machine.Machine, host machine.Host) bool {
	home, _ := reader(host)
	_, err := os.Stat(home(m))
	return err == nil
}

func reader(host machine.Host) (home func(machine.Machine) string, read func(machine.Machine) inventory.Loadout) {
	switch host {
	case machine.Codex:
		return codex.Home, codex.Read
	case machine.Gemini:
		return gemini.Home, gemini.Read
	case machine.Copilot:
		return copilot.Home, copilot.Read
	case machine.OpenCode:
		return opencode.Home, opencode.Read
	}
	return claude.Home, claude.Read
}
