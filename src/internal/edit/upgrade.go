package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/text"
)

func (e Editor) planUpgrade(plan *Plan, file configFile, server inventory.Server, to string) error {
	refuse := func(format string, args ...any) error {
		return diag.ProblemAt(file.File, server.Line, 0, "%s cannot be upgraded: %s", text.Quote(server.Name), fmt.Sprintf(format, args...))
	}
	pkg, hasPackage := server.Launch.Package()
	known, inCatalog := e.Catalog.Pinning(server.Name, server.Launch)
	advisories := catalog.Advisories().For(pkg)
	malicious := advisories.Malicious
	successor, superseded := e.Catalog.Find(advisories.Successor())
	switch ambiguity := server.Launch.Ambiguity(e.Machine); {
	case server.State == inventory.Invalid:
		return refuse("%s", server.Reason)
	case !hasPackage && server.Launch.Doubt() != "":
		return refuse("its package cannot be told, since %s; edit the entry by hand", server.Launch.Doubt())
	case !hasPackage:
		return refuse("it runs no package from a registry, so capscout has no version to pin; edit the entry by hand")
	case ambiguity != "":
		return refuse("%s", ambiguity)
	case to == "" && superseded:
		return e.planSuccession(plan, file, server, successor)
	case to == "" && !inCatalog && len(malicious) > 0:
		return refuse("%s; take it out with %s", malicious[0].Accusation(pkg, "malicious"), e.Caller.Run("remove").On(server.Name))
	case to == "" && !inCatalog:
		return refuse("the catalog has no version of %s; name one with %s", pkg.Name, e.Caller.Run("upgrade").On(server.Name).With("--to", "VERSION"))
	}

	pin, _ := known.Pin(pkg)
	version := cmp.Or(pkg.Spell(to), pin.Version)
	plan.Entry = e.masked(server.Name, server.Launch)
	switch order, ordered := pkg.Compare(version); {
	case ordered && order > 0 && (to != "" || !pkg.Pinned()):
		return refuse("that would take it down from %s to %s; name a version that is no lower with --to", pkg.Version, version)
	case ordered && order >= 0 && pkg.Pinned(), to == "" && pkg.Digest != "" && !ordered:
		plan.Unneeded = fmt.Sprintf("%s is already pinned to %s, so there is nothing to upgrade.", text.Name(server.Name), cmp.Or(pkg.Version, "a digest"))
		return nil
	}
	repinned, site, arg, err := server.Launch.Repinned(version)
	if err != nil {
		return refuse("%v", err)
	}
	if inCatalog {
		noteWhatTheCatalogExpects(plan, server, known)
	}
	e.planRepin(plan, server, repinned)
	if err := e.checkAdvisories(plan, repinned); err != nil {
		return err
	}
	plan.content, err = e.set(file, server.Name, repinned, arg, e.Host.Writer.Field(site)...)
	return err
}

func (e Editor) planRepin(plan *Plan, server inventory.Server, repinned launch.Spec) {
	before := plan.Entry
	plan.Entry = e.masked(server.Name, repinned)
	plan.showChange(server.Name, before, plan.Entry)
	e.approveAs(plan, server, repinned)
	if drift, drifted := e.Consents.Drift(server); drifted {
		plan.warnf("%s changed after you last consented to this server, and a yes now accepts that change too.", e.Machine.Display(drift.File))
	}
	if plan.Risk == "" {
		plan.Risk, plan.RiskNote = catalog.HighRisk, "Not in the catalog, so nothing is known of this version; audit the source first."
	}
}

// noteWhatTheCatalogExpects tells of the variables and arguments with which the
// catalog starts the server and the user's entry does not.
func noteWhatTheCatalogExpects(plan *Plan, server inventory.Server, known catalog.Server) {
	plan.Risk, plan.RiskNote = known.Risk, known.RiskNote()
	for _, variable := range known.Variables {
		if slices.ContainsFunc(known.Entry.Args, func(arg string) bool { return strings.Contains(arg, "${"+variable.Name) }) {
			continue // exporting it does nothing for an entry with arguments of its own
		}
		passedAs := []string{variable.Name}
		for key, value := range known.Entry.Env {
			if strings.Contains(value, "${"+variable.Name) {
				passedAs = append(passedAs, key)
			}
		}
		if variable.Required && !slices.ContainsFunc(passedAs, func(name string) bool { return slices.Contains(server.Variables, name) }) {
			variable.Name = passedAs[len(passedAs)-1]
			plan.Variables = append(plan.Variables, variable)
		}
	}
	own, _ := server.Launch.Package()
	if listed, _ := known.Entry.Spec().Package(); listed.ID() == own.ID() && !slices.Equal(flagsOf(server.Launch.Masked(known.Entry.Args...).Args), flagsOf(known.Entry.Args)) {
		plan.warnf("Your arguments are kept; check that the new version still takes them. The catalog starts it as: %s", known.Entry.Line())
	}
}

func flagsOf(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !strings.HasPrefix(arg, "--") })
}
