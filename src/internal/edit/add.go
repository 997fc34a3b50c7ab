package edit

import (
	"fmt"
	"path/filepath"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/consent"
	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

// AddDigest is the digest that adding server to this project needs.
func (e Editor) AddDigest(server catalog.Server) string {
	return digest(Add, e.newEntries().File, server.ID, launch.Spec{}, server.Entry.Spec(), server.Companion)
}

// newEntries is where an added server goes.
func (e Editor) newEntries() host.Location {
	locations := e.projectFiles()
	return locations[len(locations)-1]
}

// Decline remembers a "never" for a catalog server, or with undo forgets it.
func (e Editor) Decline(id string, undo bool) error {
	server, err := e.find(id)
	if err != nil {
		return err
	}
	return consent.Change(e.Machine, e.Data, func(record *consent.Record) {
		if undo {
			record.Unrefuse(id)
		} else {
			record.Refuse(consent.Refusal{Server: id, Digest: e.AddDigest(server), At: e.Machine.Timestamp()})
		}
	})
}

func (e Editor) find(id string) (catalog.Server, error) {
	server, found := e.Catalog.Find(id)
	if !found {
		return server, fmt.Errorf("the catalog has no server %q%s; search it with %s",
			text.Name(id), text.DidYouMean(id, e.Catalog.IDs()), e.Caller.Run("propose").On("KEYWORD").Or("/mcp-discover"))
	}
	return server, nil
}

func (e Editor) planAdd(id string) (Plan, error) {
	server, err := e.find(id)
	if err != nil {
		return Plan{}, err
	}
	file, err := e.read(e.newEntries())
	if err != nil {
		return Plan{}, fmt.Errorf("%w. Nothing was changed. Mend the file and try again, or paste this under %q: %s", err, strings.Join(file.Keys, "."), OneLine(id, server.Entry))
	}
	plan := e.planFor(file)
	plan.Digest = e.AddDigest(server)
	if existing, taken := file.server(id); taken {
		if existing.Launch.Fingerprint() != server.Entry.Spec().Fingerprint() {
			return Plan{}, diag.ProblemAt(file.File, existing.Line, 0, "it already has a different entry named %q, which is never overwritten",
				id).Advise("upgrade or remove that one with %s", e.Caller.Run("upgrade").On(id).Or("/mcp-doctor", "upgrade"))
		}
		plan.Entry, plan.Unneeded = server.Entry, fmt.Sprintf("%s already has this exact entry for %s.", e.Machine.Display(file.File), id)
		return plan, nil
	}
	e.warnOfRivals(&plan, id, server)
	err = e.writeCatalogEntry(&plan, file, id, nil, server)
	return plan, err
}

// writeCatalogEntry plans to put a catalog server in file under name, in place
// of the masked entry before, if that is not nil.
func (e Editor) writeCatalogEntry(plan *Plan, file configFile, name string, before any, server catalog.Server) (err error) {
	if plan.Entry, err = e.Host.Writer.Encode(server.Entry.Definition()); err != nil {
		return err
	}
	plan.showChange(name, before, plan.Entry)
	plan.Companion = server.Companion
	plan.Risk, plan.RiskNote = server.Risk, server.RiskNote()
	plan.Variables, plan.NextSteps = server.Variables, server.NextSteps
	plan.approval.Fingerprint = server.Entry.Spec().Fingerprint()
	if server.Companion != nil {
		plan.approval.Companion = server.Companion.Path
		if err := e.checkCompanion(plan); err != nil {
			return err
		}
	}
	if err := e.checkAdvisories(plan, server.Entry.Spec()); err != nil {
		return err
	}
	plan.content, err = e.set(file, name, server.Entry.Spec(), plan.Entry)
	return err
}

// checkCompanion accepts a file that is absent or already says the same.
func (e Editor) checkCompanion(plan *Plan) error {
	path := companionPath(plan.File, plan.Companion)
	e.warnIfOutside(plan, path)
	if _, err := store.Target(path); err != nil {
		return err
	}
	existing, err := source.Text(path)
	switch {
	case diag.Absent(err):
		return nil
	case err == nil && strings.ReplaceAll(existing, "\r\n", "\n") != plan.Companion.Content:
		return diag.Problemf(path, "the entry needs this file, but it is there with other content, which is never overwritten").Advise("move it aside and try again")
	}
	return err
}

func companionPath(file string, companion *catalog.Companion) string {
	return filepath.Join(filepath.Dir(file), filepath.FromSlash(companion.Path))
}

// warnOfRivals names the servers that share the new one's name or its job.
func (e Editor) warnOfRivals(plan *Plan, name string, server catalog.Server) {
	for _, other := range e.configured() {
		where := fmt.Sprintf("%s scope, %s", other.Scope, e.Machine.Display(other.Source))
		switch {
		case other.Name == name && other.Source == plan.File: // the entry that is being replaced
		case other.Name == name && other.State != inventory.Ignored:
			plan.warnf("The name %s is also used elsewhere (%s). Claude Code loads only one: managed, then local, then the nearest project file, then user.", text.Name(name), where)
		case other.State.Usable() && server.CoveredBy(other.Name, other.Launch):
			plan.warnf("This is already provided by %s (%s).", text.Name(other.Name), where)
		}
	}
}
