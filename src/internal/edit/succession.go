package edit

import (
	"cmp"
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
	old, err := file.host.Writer.Export(server.Launch)
	if err != nil {
		return diag.ProblemAt(file.File, server.Line, 0, "%s cannot be upgraded: %v", text.Quote(server.Name), err)
	}
	carried, lost := old.CarriedInto(successor.Entry.Definition())
	if len(lost) > 0 {
		return diag.ProblemAt(file.File, server.Line, 0, "%s cannot be upgraded, since its successor, %s, has no place for the values in %s", text.Quote(server.Name), successor.ID, text.Some(lost, 4)).
			Advise("copy those out, take them out of the entry, and try again")
	}
	entry, err := file.spell(server.Name, launch.New(carried))
	if err = cmp.Or(err, e.describeCatalogServer(plan, file, successor), e.checkAdvisories(plan, entry)); err != nil {
		return err
	}
	e.show(plan, file, server, entry)
	note := ""
	if launch.New(carried).Fingerprint() != successor.Entry.Spec().Fingerprint() {
		note = " Your values are carried over; check that it takes them."
		replaced := slices.DeleteFunc(successor.Entry.Spec().Summary().Variables, func(name string) bool { return slices.Contains(entry.Summary().Variables, name) })
		plan.Variables = slices.DeleteFunc(slices.Clone(plan.Variables), func(v catalog.Variable) bool {
			return slices.Contains(server.Variables, v.Name) || slices.Contains(replaced, v.Name)
		})
	}
	plan.warnf("%s gives way to its successor, %s.%s", server.Package, successor.ID, note)
	if carried.Transport == launch.Stdio && !entry.CanStart(e.Machine) {
		plan.warnf("It will not start until %s is installed here.", entry.Summary().Program)
	}
	e.warnOfRivals(plan, file, server.Name, successor, entry)
	return e.replace(plan, file, server, entry, e.companionApproval(file, successor))
}
