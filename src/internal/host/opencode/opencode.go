// Package opencode reads what OpenCode loads.
package opencode

import (
	"path/filepath"

	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
)

// Home is the host's config folder.
func Home(m machine.Machine) string {
	if base := m.Abs(m.Setting("XDG_CONFIG_HOME")); base != "" {
		return filepath.Join(base, "opencode")
	}
	return m.InHome(".config", "opencode")
}

// Read returns what OpenCode would load in the start folder.
func Read(m machine.Machine) inventory.Loadout {
	return inventory.Loadout{Host: machine.OpenCode, Profile: Home(m)}
}
