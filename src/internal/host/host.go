// Package host chooses an agent CLI and hands over to its reader.
package host

import (
	"capscout/src/internal/host/claude"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
)

// Default is the host that a command is about when none is named.
func Default(m machine.Machine) machine.Host {
	if running, ok := m.RunningHost(); ok {
		return running
	}
	return machine.Claude
}

// Read returns what a host would load in the start folder. It runs nothing.
func Read(m machine.Machine, _ machine.Host) inventory.Loadout {
	return claude.Read(m)
}
