package edit

import (
	"fmt"
	"path/filepath"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/consent"
	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
	"capscout/src/internal/splice"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

// AddDigest is the digest that adding server to this project needs. The entry
// goes at the project root, where a session in any subfolder finds it.
func AddDigest(m machine.Machine, server catalog.Server) string {
	return digest(Add, filepath.Join(m.Project.Root, fileName), server.ID, launch.Spec{}, server.Entry.Spec(), server.Companion)
}

// Declined lists the servers that the user never wants proposed here.
func Declined(m machine.Machine, data store.Folder) ([]string, error) {
	record, err := consent.Load(m, data)
	return record.Refused(), err
}

// Decline remembers a "never" for a catalog server, or with undo forgets it.
func (e Editor) Decline(id string, undo bool) error {
	server, err := e.find(id)
	if err != nil {
		return err
	}
	return consent.Change(e.machine, e.data, func(record *consent.Record) {
		if undo {
			record.Unrefuse(id)
		} else {
			record.Refuse(consent.Refusal{Server: id, Digest: AddDigest(e.machine, server), At: e.machine.Timestamp()})
		}
	})
}

func (e Editor) find(id string) (catalog.Server, error) {
	server, found := e.catalog.Find(id)
	if !found {
		return server, fmt.Errorf("the catalog has no server %q%s; search it with %s",
			text.Name(id), text.DidYouMean(id, e.catalog.IDs()), e.machine.Remedy("/mcp-discover KEYWORD", "propose", "KEYWORD"))
	}
	return server, nil
}

func (e Editor) planAdd(id string) (Plan, error) {
	server, err := e.find(id)
	if err != nil {
		return Plan{}, err
	}
	file, err := readProjectFile(e.machine.Project.Root)
	if err != nil {
		return Plan{}, fmt.Errorf("%w. Nothing was changed. Mend the file and try again, or paste this under %q: %s", err, serversKey, OneLine(id, server.Entry))
	}
	plan := e.planFor(file)
	plan.Digest = AddDigest(e.machine, server)
	if existing, taken := file.server(id); taken {
		if existing.Launch.Fingerprint() != server.Entry.Spec().Fingerprint() {
			return Plan{}, diag.ProblemAt(file.path, existing.Line, 0, "it already has a different entry named %q, which is never overwritten",
				id).Advise("upgrade or remove that one with %s", e.machine.Remedy("/mcp-doctor", "upgrade", id))
		}
		plan.Entry, plan.Unneeded = server.Entry, fmt.Sprintf("%s already has this exact entry for %s.", e.machine.Display(file.path), id)
		return plan, nil
	}
	plan.Diff = diff(id, nil, &server.Entry)
	e.warnOfRivals(&plan, id, server)
	err = e.writeCatalogEntry(&plan, file, id, server)
	return plan, err
}

// writeCatalogEntry plans to put a catalog server in file under name.
func (e Editor) writeCatalogEntry(plan *Plan, file projectFile, name string, server catalog.Server) (err error) {
	plan.Entry, plan.Companion = server.Entry, server.Companion
	plan.Risk, plan.RiskNote = server.Risk, server.RiskNote()
	plan.Variables, plan.NextSteps = server.Variables, server.NextSteps
	plan.approval.Fingerprint = server.Entry.Spec().Fingerprint()
	if server.Companion != nil {
		plan.approval.Companion = server.Companion.Path
		if err := e.checkCompanion(plan); err != nil {
			return err
		}
	}
	if pkg, ok := server.Entry.Spec().Package(); ok {
		if err := checkAdvisories(plan, pkg); err != nil {
			return err
		}
	}
	plan.content, err = splice.Set(file.raw, server.Entry, serversKey, name)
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
		where := fmt.Sprintf("%s scope, %s", other.Scope, e.machine.Display(other.Source))
		switch {
		case other.Name == name && other.Source == plan.File: // the entry that is being replaced
		case other.Name == name && other.State != inventory.Ignored:
			plan.warnf("The name %s is also used elsewhere (%s). Claude Code loads only one: managed, then local, then the nearest project file, then user.", text.Name(name), where)
		case other.State.Usable() && server.CoveredBy(other.Name, other.Launch):
			plan.warnf("This is already provided by %s (%s).", text.Name(other.Name), where)
		}
	}
}
