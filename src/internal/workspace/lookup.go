package workspace

import "capscout/src/internal/lookup"

// Lookup asks the registries, or with online off only reads their kept answers.
func (w *Workspace) Lookup(online bool) lookup.Service {
	return lookup.Service{Machine: w.Machine, Data: w.Data, Catalog: w.servers(), Online: online}
}
