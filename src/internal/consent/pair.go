package consent

import (
	"cmp"
	"path/filepath"
	"slices"

	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
)

// Original is the project's entry that a private copy was made from.
type Original struct {
	File        string `json:"file"` // as in an Approval
	Fingerprint string `json:"fingerprint"`
	Declined    bool   `json:"declined,omitempty"` // in the host, when the copy was made
}

// OriginalOf describes a project's entry for the approval of its copy.
func (r *Record) OriginalOf(entry inventory.Item, shared launch.Spec, declined bool) *Original {
	file, _ := place(r.root, entry)
	return &Original{File: file, Fingerprint: shared.Fingerprint(), Declined: declined}
}

// PathOf returns the file that holds an original in this checkout.
func (r *Record) PathOf(original *Original) string {
	if filepath.IsAbs(original.File) {
		return original.File
	}
	return filepath.Join(r.root, filepath.FromSlash(original.File))
}

// Values splits a private entry into its template and the values that were put
// into it. It reports false unless the entry is the approved one, whatever those
// values now are, since a user may well renew a key by hand.
func (a Approval) Values(entry launch.Spec) (template launch.Spec, values launch.Values, intact bool) {
	if len(a.Fillings) > 0 {
		if template, values, intact = entry.WithoutValues(a.Fillings); intact && template.Fingerprint() == a.Template {
			return template, values, true
		}
	}
	return entry, launch.Values{}, false
}

// asCopy returns the approval of a local entry that is a private copy, and its template.
func (r *Record) asCopy(server inventory.Server) (Approval, launch.Spec, bool) {
	if server.Scope != inventory.Local {
		return Approval{}, launch.Spec{}, false
	}
	approval, _ := r.Latest(server)
	template, _, intact := approval.Values(server.Launch)
	return approval, template, intact && approval.CopyOf != nil
}

// Join makes one server of each project entry and its private copy.
func (r *Record) Join(servers []inventory.Server) []inventory.Server {
	for i := 0; i < len(servers); i++ {
		local := servers[i]
		approval, template, isCopy := r.asCopy(local)
		if !isCopy {
			continue
		}
		j := slices.IndexFunc(servers, func(s inventory.Server) bool {
			return s.Name == local.Name && s.Scope == inventory.Project && s.Source == r.PathOf(approval.CopyOf)
		})
		if j >= 0 {
			joined := local
			joined.Scope, joined.Source, joined.Line = inventory.Project, servers[j].Source, servers[j].Line
			joined.Summary, joined.Pair = inventory.Summarise(template), &inventory.Pair{Source: local.Source, Shared: servers[j], Copy: local}
			servers = slices.Clone(servers)
			servers[i] = joined
			servers = slices.Delete(servers, j, j+1)
		}
	}
	return servers
}

// staleCopy compares a private copy with the project's entry.
func (r *Record) staleCopy(server inventory.Server) (Drift, bool) {
	var shared inventory.Server
	if server.Pair != nil {
		server, shared = server.Pair.Copy, server.Pair.Shared
	}
	approval, template, isCopy := r.asCopy(server)
	if !isCopy {
		return Drift{}, false
	}
	drift := Drift{Approval: approval, File: r.PathOf(approval.CopyOf)}
	if shared.Name == "" { // it is gone, or lies in a folder below
		shared = r.AsWritten(inventory.Server{Item: inventory.Item{Name: server.Name, Scope: inventory.Project, Source: drift.File}})
	}
	switch {
	case shared.State == inventory.Invalid:
		drift.Stale, drift.Orphaned = "the entry is gone or unreadable", true
	case shared.Declined && !approval.CopyOf.Declined:
		drift.Stale, drift.Orphaned = "you declined the entry", true
	case shared.Launch.Fingerprint() != approval.CopyOf.Fingerprint:
		drift.Stale = cmp.Or(template.ChangeTo(shared.Launch), "it differs in a variable's default")
	}
	return drift, drift.Stale != ""
}
