package edit

import (
	"capscout/src/internal/catalog"
	"capscout/src/internal/inventory"
)

// planSuccession replaces the entry under its own name, so that the names of
// its tools keep their prefix.
func (e Editor) planSuccession(plan *Plan, file configFile, server inventory.Server, successor catalog.Server) error {
	plan.warnf("%s gives way to its successor, %s. The whole entry is replaced, so first copy out any argument or secret that you keep nowhere else.", server.Package, successor.ID)
	e.warnOfRivals(plan, server.Name, successor)
	return e.writeCatalogEntry(plan, file, server.Name, e.masked(server.Name, server.Launch), successor)
}
