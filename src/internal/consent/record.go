// Package consent remembers what the user said yes and never to, and carries a
// yes from the host's prompt to the command that needs it.
package consent

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
	"capscout/src/internal/store"
)

// Record holds one repository's answers. Its worktrees share it.
type Record struct {
	store.Format
	Approvals []Approval `json:"approvals"`
	Refusals  []Refusal  `json:"refusals"`

	root string // of this checkout
}

// Approval is a yes to one exact entry. Earlier ones for the same server stay,
// since another branch may still hold the entry that they approved.
type Approval struct {
	Server      string    `json:"server"`
	File        string    `json:"file"` // relative to the checkout, with slashes
	Digest      string    `json:"digest"`
	Fingerprint string    `json:"fingerprint"`
	Companion   string    `json:"companion,omitempty"` // relative to File's folder
	ContentHash string    `json:"companion_hash,omitempty"`
	At          time.Time `json:"at"`
}

// Refusal is a "never" to a catalog server. It outlasts a change of pin.
type Refusal struct {
	Server string    `json:"server"`
	Digest string    `json:"digest"`
	At     time.Time `json:"at"`
}

func recordPath(m machine.Machine, data store.Folder) string {
	return data.Path("consents", store.Slug(m.Project.MainRoot)+".json")
}

// Load returns the answers given in this repository.
func Load(m machine.Machine, data store.Folder) (Record, error) {
	record := Record{root: m.Project.Root}
	err := store.Load(recordPath(m, data), &record)
	return record, err
}

// Change alters the stored answers under the lock.
func Change(m machine.Machine, data store.Folder, change func(*Record)) error {
	record := Record{root: m.Project.Root}
	return data.Modify(recordPath(m, data), &record, func() error {
		change(&record)
		record.Approvals, record.Refusals = inventory.OrEmpty(record.Approvals), inventory.OrEmpty(record.Refusals)
		return nil
	})
}

// Approve notes a yes to an entry in file, which also lifts a "never".
func (r *Record) Approve(file string, approval Approval) {
	approval.File = r.relative(file)
	r.Unrefuse(approval.Server)
	r.Approvals = append(slices.DeleteFunc(r.Approvals, func(a Approval) bool { return a.Digest == approval.Digest }), approval)
}

// Forget drops the approvals of an entry that was removed.
func (r *Record) Forget(file, server string) {
	r.Approvals = slices.DeleteFunc(r.Approvals, func(a Approval) bool { return r.concerns(a, file, server) })
}

// Refuse notes a "never".
func (r *Record) Refuse(refusal Refusal) {
	r.Unrefuse(refusal.Server)
	r.Refusals = append(r.Refusals, refusal)
}

// Unrefuse lifts a "never".
func (r *Record) Unrefuse(server string) {
	r.Refusals = slices.DeleteFunc(r.Refusals, func(refusal Refusal) bool { return refusal.Server == server })
}

// Refused lists the servers that are never to be proposed.
func (r *Record) Refused() []string {
	var ids []string
	for _, refusal := range r.Refusals {
		ids = append(ids, refusal.Server)
	}
	return ids
}

// Drift is a change that was made to a server after the user consented to it.
type Drift struct {
	Approval Approval // the latest
	File     string   // what changed: the entry's file, or its companion
}

// Latest returns the last yes to a server's entry.
func (r *Record) Latest(server inventory.Server) (Approval, bool) {
	for _, approval := range slices.Backward(r.Approvals) {
		if r.concerns(approval, server.Source, server.Name) {
			return approval, true
		}
	}
	return Approval{}, false
}

// Drift compares a server with what was approved. One that never went through
// capscout has nothing to drift from, and one that is invalid cannot run.
func (r *Record) Drift(server inventory.Server) (Drift, bool) {
	latest, approved := r.Latest(server)
	if !approved || server.State == inventory.Invalid {
		return Drift{}, false
	}
	drift := Drift{Approval: latest, File: server.Source}
	for _, approval := range r.Approvals {
		if !r.concerns(approval, server.Source, server.Name) || approval.Fingerprint != server.Launch.Fingerprint() {
			continue
		}
		path, hash := CompanionState(server.Source, approval.Companion)
		if hash == approval.ContentHash {
			return Drift{}, false
		}
		drift.File = path
	}
	return drift, true
}

// CompanionState hashes the companion of an entry in file, whatever line ends a
// checkout gave it. A companion that cannot be read hashes as an empty one.
func CompanionState(file, companion string) (path, hash string) {
	if companion == "" {
		return "", ""
	}
	path = filepath.Join(filepath.Dir(file), filepath.FromSlash(companion))
	content, _ := source.Text(path)
	return path, store.Hash(strings.ReplaceAll(content, "\r\n", "\n"))
}

func (r *Record) concerns(approval Approval, file, server string) bool {
	return approval.Server == server && approval.File == r.relative(file)
}

func (r *Record) relative(file string) string {
	if rel, inside := machine.Within(r.root, file); inside {
		return filepath.ToSlash(rel)
	}
	return file
}
