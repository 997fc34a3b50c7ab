// Package copilot reads what Copilot CLI loads.
package copilot

import (
	"cmp"

	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
)

// Home is the host's config folder.
func Home(m machine.Machine) string {
	return cmp.Or(m.Abs(m.Setting("COPILOT_HOME")), m.InHome(".copilot"))
}

// Read returns what Copilot CLI would load in the start folder.
func Read(m machine.Machine) inventory.Loadout {
	return inventory.Loadout{Host: machine.Copilot, Profile: Home(m)}
}
