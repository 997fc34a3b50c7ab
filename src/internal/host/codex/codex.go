// Package codex reads what Codex loads.
package codex

import (
	"cmp"

	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
)

// Home is the host's config folder.
func Home(m machine.Machine) string {
	return cmp.Or(m.Abs(m.Setting("CODEX_HOME")), m.InHome(".codex"))
}

// Read returns what Codex would load in the start folder.
func Read(m machine.Machine) inventory.Loadout {
	return inventory.Loadout{Host: machine.Codex, Profile: Home(m)}
}
