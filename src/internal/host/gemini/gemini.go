// Package gemini reads what Gemini CLI loads.
package gemini

import (
	"cmp"

	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
)

// Home is the host's config folder.
func Home(m machine.Machine) string {
	m.Home = cmp.Or(m.Abs(m.Setting("GEMINI_CLI_HOME")), m.Home)
	return m.InHome(".gemini")
}

// Read returns what Gemini CLI would load in the start folder.
func Read(m machine.Machine) inventory.Loadout {
	return inventory.Loadout{Host: machine.Gemini, Profile: Home(m)}
}
