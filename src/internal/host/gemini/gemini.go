// Package gemini reads what Gemini CLI loads.
package gemini

import (
	"cmp"

	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
)

type reader struct {
	*scan.Survey
	home     string
	settings []layer    // strongest first
	project  scan.Place // the start folder, active once it is trusted
}

// Home is the host's config folder.
func Home(m machine.Machine) string { return scan.Under(userFolder(m), ".gemini") }

// userFolder is the home as Gemini CLI sees it.
func userFolder(m machine.Machine) string { return cmp.Or(m.Abs(m.Setting("GEMINI_CLI_HOME")), m.Home) }

// Read returns what Gemini CLI would load in the start folder.
func Read(m machine.Machine) inventory.Loadout {
	r := reader{Survey: scan.NewSurvey(m, machine.Gemini), home: Home(m)}
	r.readSettings()
	extensions := r.extensions()
	return r.Done(inventory.Loadout{
		Servers:  r.servers(extensions),
		Plugins:  scan.Plugins(extensions),
		Skills:   r.skills(extensions),
		Agents:   r.agents(extensions),
		Commands: r.commands(extensions),
		Profile:  r.home,
		Unknown:  []string{"built-in skills and agents", "an organisation's admin controls", "trust granted by an IDE"},
	})
}
