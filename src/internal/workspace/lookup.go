package workspace

import (
	"os"

	"capscout/src/internal/lookup"
)

// Lookup asks the registries, or with online off only reads their kept answers.
func (w *Workspace) Lookup(online bool) lookup.Service {
	project := projectSettings(w.Machine)
	if online {
		// Go itself reads the proxy and the certificates to trust from the process,
		// and not from the Machine.
		for _, name := range project.InEffect {
			_ = os.Unsetenv(name) // it fails only for a name that cannot be set
		}
	}
	return lookup.Service{Machine: w.Machine, Data: w.Data, Catalog: w.servers, Project: project, Online: online}
}
