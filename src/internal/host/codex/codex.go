// Package codex reads what Codex loads.
package codex

import (
	"cmp"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
)

type reader struct {
	*scan.Survey
	home, system string
	chain        []string // the project's folders, nearest first
	layers       []layer  // weakest first
}

// Home is the host's config folder.
func Home(m machine.Machine) string {
	return cmp.Or(m.Abs(m.Setting("CODEX_HOME")), m.InHome(".codex"))
}

// Read returns what Codex would load in the start folder.
func Read(m machine.Machine) inventory.Loadout {
	r := reader{Survey: scan.NewSurvey(m, machine.Codex), home: Home(m)}
	r.system = r.SystemFolder("/etc/codex", "/etc/codex", `OpenAI\Codex`)
	if m.Setting("CODEX_HOME") != "" && !scan.Exists(r.home) {
		r.Stop(r.home, diag.Problemf(r.home, "CODEX_HOME names this folder, which does not exist").Advise("create it, or unset the variable"))
	}
	r.readLayers()
	plugins := r.plugins()
	return r.Done(inventory.Loadout{
		Servers: r.servers(plugins),
		Plugins: scan.Plugins(plugins),
		Skills:  r.skills(plugins),
		Agents:  r.agents(),
		Profile: r.home,
		Unknown: []string{"apps and settings from a ChatGPT account", "settings given with -c or --profile"},
	})
}
