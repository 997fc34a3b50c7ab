package workspace

import (
	"os"
	"path/filepath"

	"capscout/src/internal/catalog"
	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
)

// Inventory takes the whole inventory: what the host loads, and what is on PATH
// and in the project for any host to use.
func (w *Workspace) Inventory() inventory.Inventory {
	go w.Loadout()
	m := w.Machine
	names, problems := catalog.CLITools(w.Data.Path(catalog.CapabilitiesFile))
	tools := make(map[string]bool, len(names))
	for _, name := range names {
		path, found := m.LookPath(name)
		if found && m.IsInstallStub(path) {
			problems = append(problems, diag.Problemf(path, "only offers to install %s, so it counts as absent", name).Advise("install the real program"))
			found = false
		}
		tools[name] = found
	}

	inv := inventory.New(w.Loadout(), m.Dir, m.Timestamp())
	inv.CLITools, inv.Warnings = tools, append(inv.Warnings, problems...)
	inv.Codex.Available = tools["codex"]
	graph := filepath.Join(m.Root(), "graphify-out", "graph.json")
	if info, err := os.Stat(graph); err == nil && info.Mode().IsRegular() {
		inv.KnowledgeGraph = inventory.Availability{Available: true, Path: graph}
	}
	return inv
}
