package edit

import (
	"slices"

	"capscout/src/internal/catalog"
	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/text"
)

// planSuccession puts the successor's entry under the old name, so that the names
// of its tools keep their prefix. It keeps every value of the old entry, or refuses.
func (e Editor) planSuccession(plan *Plan, file configFile, server inventory.Server, successor catalog.Server) error {
	carried, lost := server.Launch.CarriedInto(successor.Entry.Definition())
	if len(lost) > 0 {
		return diag.ProblemAt(file.File, server.Line, 0, "%s cannot be upgraded, since its successor, %s, has no place for the values in %s", text.Quote(server.Name), successor.ID, text.Some(lost, 4)).
			Advise("copy those out, take them out of the entry, and try again")
	}
	shown, err := e.writeCatalogEntry(plan, file, server.Name, successor, carried)
	note := ""
	if entry := launch.New(carried); entry.Fingerprint() != successor.Entry.Spec().Fingerprint() {
		shown, note = e.masked(server.Name, entry), " Your values are carried over; check that it takes them."
		replaced := slices.DeleteFunc(successor.Entry.Spec().Summary().Variables, func(name string) bool { return slices.Contains(entry.Summary().Variables, name) })
		plan.Variables = slices.DeleteFunc(slices.Clone(plan.Variables), func(v catalog.Variable) bool {
			return slices.Contains(server.Variables, v.Name) || slices.Contains(replaced, v.Name)
		})
	}
	plan.Entry = shown
	plan.showChange(server.Name, e.masked(server.Name, server.Launch), shown)
	plan.warnf("%s gives way to its successor, %s.%s", server.Package, successor.ID, note)
	if entry := launch.New(carried); carried.Transport == launch.Stdio && !entry.CanStart(e.Machine) {
		plan.warnf("It will not start until %s is installed here.", entry.Summary().Program)
	}
	e.warnOfRivals(plan, server.Name, successor)
	return err
}
