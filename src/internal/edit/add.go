package edit

import (
	"cmp"
	"fmt"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/consent"
	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

// AddDigest is the digest that adding server to this project needs.
func (e Editor) AddDigest(server catalog.Server) string {
	at, _ := e.newEntries(inventory.Project) // every Writer has this scope
	plan := Plan{Action: Add, Server: server.ID, File: at.File, file: configFile{Location: at}, approval: catalogApproval(server)}
	return plan.digest()
}

// catalogApproval is what a yes to a catalog server is remembered as.
func catalogApproval(server catalog.Server) consent.Approval {
	approval := consent.Approval{Fingerprint: server.Entry.Spec().Fingerprint()}
	if server.Companion != nil {
		approval.Companion, approval.ContentHash = server.Companion.Path, consent.ContentHash(server.Companion.Content)
	}
	return approval
}

// Decline remembers a "never" for a catalog server, or with undo forgets it.
func (e Editor) Decline(id string, undo bool) error {
	server, err := e.find(id)
	if err != nil {
		return err
	}
	if undo {
		return consent.Unrefuse(e.Machine, e.Data, id)
	}
	return consent.Refuse(e.Machine, e.Data, id, e.AddDigest(server))
}

func (e Editor) find(id string) (catalog.Server, error) {
	server, found := e.Catalog.Find(id)
	if !found {
		return server, fmt.Errorf("the catalog has no server %s%s; search it with %s",
			text.Quote(id), text.DidYouMean(id, e.Catalog.IDs()), e.Caller.Run("propose").On("KEYWORD").Or("/mcp-discover"))
	}
	return server, nil
}

func (e Editor) planAdd(request Request) (Plan, error) {
	id := request.Server
	server, err := e.find(id)
	if err != nil {
		return Plan{}, err
	}
	at, err := e.newEntries(cmp.Or(request.Scope, inventory.Project))
	if err != nil {
		return Plan{}, err
	}
	file, err := e.read(at)
	if err != nil {
		return Plan{}, fmt.Errorf("%w. Nothing was changed. Mend the file and try again, or paste this under %q: %s", err, strings.Join(file.Keys, "."), OneLine(id, server.Entry))
	}
	plan := e.planFor(file)
	plan.approval = catalogApproval(server)
	if existing, taken := file.server(id); taken {
		if existing.Launch.Fingerprint() != server.Entry.Spec().Fingerprint() {
			return Plan{}, diag.ProblemAt(file.File, existing.Line, 0, "it already has a different entry named %q, which is never overwritten",
				id).Advise("upgrade or remove that one with %s", Request{Action: Upgrade, Server: id, Scope: request.Scope}.Command(e.Caller).Or("/mcp-doctor", "upgrade"))
		}
		plan.Entry, plan.Unneeded = server.Entry, fmt.Sprintf("%s already has this exact entry for %s.", e.Machine.Display(file.File), id)
		return plan, nil
	}
	e.warnOfRivals(&plan, id, server)
	if packages, repositories := server.Entry.Spec().Unpinned(e.Machine, false); len(packages)+len(repositories) > 0 {
		plan.warnf("Its tag or branch can move, so a later start may run other code; give it a full release, a digest or a commit in %s.", catalog.UserServersFile)
	}
	plan.Entry, err = e.writeCatalogEntry(&plan, file, id, server, server.Entry.Definition())
	plan.showChange(id, nil, plan.Entry)
	return plan, err
}

// writeCatalogEntry plans to put a catalog server in file under name, as entry.
// It returns that entry as it will be stored.
func (e Editor) writeCatalogEntry(plan *Plan, file configFile, name string, server catalog.Server, entry launch.Definition) (stored any, err error) {
	if stored, err = e.Host.Writer.Encode(entry); err != nil {
		return nil, err
	}
	spec := launch.New(entry)
	plan.Companion = server.Companion
	plan.Risk, plan.RiskNote = server.Risk, server.RiskNote()
	plan.Variables, plan.NextSteps = server.Variables, server.NextSteps
	plan.approval = catalogApproval(server)
	plan.approval.Fingerprint = spec.Fingerprint()
	if server.Companion != nil {
		if file.Scope != inventory.Project {
			return nil, fmt.Errorf("%s needs %s beside its entry, so it can only be added to a project: %s", server.ID, server.Companion.Path, e.Caller.Run("add").On(server.ID))
		}
		if err := e.checkCompanion(plan); err != nil {
			return nil, err
		}
	}
	if err := e.checkAdvisories(plan, spec); err != nil {
		return nil, err
	}
	plan.content, err = e.set(file, name, spec, stored)
	return stored, err
}

// checkCompanion accepts a file that is absent or already says the same.
func (e Editor) checkCompanion(plan *Plan) error {
	path := consent.CompanionPath(plan.File, plan.Companion.Path)
	e.followLinks(plan, path)
	if _, err := store.Target(path); err != nil {
		return err
	}
	existing, err := source.Text(path)
	switch {
	case diag.Absent(err):
		return nil
	case err == nil && consent.ContentHash(existing) != plan.approval.ContentHash:
		return diag.Problemf(path, "the entry needs this file, but it is there with other content, which is never overwritten").Advise("move it aside and try again")
	}
	return err
}

// warnOfRivals names the servers that share the new one's name or its job.
func (e Editor) warnOfRivals(plan *Plan, name string, server catalog.Server) {
	for _, other := range e.configured() {
		where := fmt.Sprintf("%s scope, %s", other.Scope, e.Machine.Display(other.Source))
		switch {
		case other.Name == name && other.Source == plan.File && other.Scope == plan.Scope: // the entry that is being replaced
		case other.Name == name && other.State != inventory.Ignored:
			plan.warnf("The name %s is also used elsewhere (%s). Claude Code loads only one: managed, then local, then the nearest project file, then user.", text.Name(name), where)
		case other.State.Usable() && server.CoveredBy(other.Name, other.Launch):
			plan.warnf("This is already provided by %s (%s).", text.Name(other.Name), where)
		}
	}
}
