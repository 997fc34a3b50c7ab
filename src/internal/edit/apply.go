package edit

import (
	"errors"
	"fmt"
	"os"

	"capscout/src/internal/consent"
	"capscout/src/internal/inventory"
	"capscout/src/internal/store"
)

// ErrStale means that the change is no longer the one that was consented to.
var ErrStale = errors.New("the change is not the one that this digest approves")

// Outcome is a plan and what came of it.
type Outcome struct {
	Plan
	Applied bool `json:"applied"`
	// Exposed names the entries that keep the file from being safe to commit.
	Exposed      []string `json:"entries_with_secrets,omitempty"`
	SafeToCommit bool     `json:"safe_to_commit"`
	// Setbacks are what turned out wrong after the write.
	Setbacks []string `json:"setbacks,omitempty"`
}

// Apply makes a change that the user consented to. It plans afresh under the
// locks, as the file may have changed while the user was deciding.
func (e Editor) Apply(request Request, approved Plan) (Outcome, error) {
	var plan Plan
	planAndWrite := func() (err error) {
		if plan, err = e.Plan(request); err != nil || plan.Unneeded != "" {
			return err
		}
		if plan.Digest != approved.Digest {
			return ErrStale
		}
		return e.write(plan)
	}
	err := e.Data.Locked(func() error {
		return store.HostLocked(approved.file.Lock, func() error { return store.Retry(approved.File, planAndWrite) })
	})
	if err != nil || plan.Unneeded != "" {
		return Outcome{Plan: plan}, err
	}
	outcome := Outcome{Plan: plan, Applied: true, Setbacks: e.whyNotLoaded(plan)}
	if plan.Scope == inventory.Project {
		outcome.Exposed, outcome.SafeToCommit = e.exposedEntries(plan.file.Location)
	}
	if err := e.remember(plan); err != nil {
		if plan.content == nil {
			return Outcome{Plan: plan}, err
		}
		outcome.Setbacks = append(outcome.Setbacks, fmt.Sprintf("Your consent was not recorded, so a later change will go unnoticed: %v", err))
	}
	return outcome, nil
}

// write puts the companion first, so that no entry ever lacks its file.
func (e Editor) write(plan Plan) error {
	if plan.content == nil {
		return nil
	}
	var created string
	if plan.Companion != nil {
		path := consent.CompanionPath(plan.File, plan.Companion.Path)
		if _, err := os.Stat(path); err != nil {
			if err := e.Data.Replace(store.Change{Path: path, New: []byte(plan.Companion.Content), Mode: store.Shared}); err != nil {
				return err
			}
			created = path
		}
	}
	change := store.Change{Path: plan.File, Old: plan.file.raw, New: plan.content, Mode: store.Private}
	if plan.Scope == inventory.Project {
		change.Mode = store.Shared
	}
	err := e.Data.Replace(change)
	if err != nil && created != "" {
		_ = os.Remove(created) // at worst it stays, whole, for the next try
	}
	return err
}

func (e Editor) remember(plan Plan) error {
	entry := inventory.Item{Name: plan.Server, Scope: plan.Scope, Source: plan.File}
	if plan.Action == Remove {
		return consent.Forget(e.Machine, e.Data, entry)
	}
	plan.approval.Digest = plan.Digest
	return consent.Approve(e.Machine, e.Data, entry, plan.approval)
}

func (e Editor) whyNotLoaded(plan Plan) []string {
	for _, server := range e.configured() {
		if server.Name == plan.Server && server.Source == plan.File && server.Scope == plan.Scope && !server.State.Usable() {
			return []string{fmt.Sprintf("%s will not load it, as it is %s: %s.", e.Host.Title, server.State, server.Reason)}
		}
	}
	return nil
}
