// Package opencode reads what OpenCode loads. It has no trust gate.
package opencode

import (
	"cmp"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
)

type reader struct {
	*scan.Survey
	layers []layer // weakest first
}

// Home is the host's config folder.
func Home(m machine.Machine) string {
	return scan.Under(cmp.Or(m.Abs(m.Setting("XDG_CONFIG_HOME")), m.InHome(".config")), "opencode")
}

// Read returns what OpenCode would load in the start folder.
func Read(m machine.Machine) inventory.Loadout {
	r := reader{Survey: scan.NewSurvey(m, machine.OpenCode)}
	r.readLayers()
	return r.Done(inventory.Loadout{
		Servers:  r.servers(),
		Plugins:  r.plugins(),
		Skills:   r.skills(),
		Agents:   r.definitions("agent", agentSchema),
		Commands: r.definitions("command", commandSchema),
		Profile:  Home(m),
		Unknown:  []string{"built-in skills and agents", "what plugins add as they run", "config and skills fetched from a URL"},
	})
}

// disableBy switches a place off if any of the variables is on.
func (r *reader) disableBy(at *scan.Place, variables ...string) {
	for _, name := range variables {
		if value := strings.ToLower(r.Setting(name)); value == "1" || value == "true" {
			at.Mark(inventory.Disabled, diag.Fault{Cause: name + " is set"})
		}
	}
}
