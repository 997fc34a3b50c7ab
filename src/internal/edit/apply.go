package edit

import (
	"errors"
	"fmt"
	"os"

	"capscout/src/internal/consent"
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

// Apply makes the change that digest approves. It plans afresh under the lock,
// as the file may have changed while the user was deciding.
func (e Editor) Apply(request Request, digest string) (Outcome, error) {
	var plan Plan
	err := e.Data.Locked(func() (err error) {
		if plan, err = e.Plan(request); err != nil || plan.Unneeded != "" {
			return err
		}
		if plan.Digest != digest {
			return ErrStale
		}
		return write(plan)
	})
	if err != nil || plan.Unneeded != "" {
		return Outcome{Plan: plan}, err
	}
	outcome := Outcome{Plan: plan, Applied: true, Setbacks: e.whyNotLoaded(plan)}
	outcome.Exposed, outcome.SafeToCommit = e.exposedEntries(plan.location)
	if err := e.remember(plan); err != nil {
		if plan.content == nil {
			return Outcome{Plan: plan}, err
		}
		outcome.Setbacks = append(outcome.Setbacks, fmt.Sprintf("Your consent was not recorded, so a later change will go unnoticed: %v", err))
	}
	return outcome, nil
}

// write puts the companion first, so that no entry ever lacks its file.
func write(plan Plan) error {
	if plan.content == nil {
		return nil
	}
	var created string
	if plan.Companion != nil {
		path := companionPath(plan.File, plan.Companion)
		if _, err := os.Stat(path); err != nil {
			if err := store.Replace(path, []byte(plan.Companion.Content), store.Shared); err != nil {
				return err
			}
			created = path
		}
	}
	err := store.Replace(plan.File, plan.content, store.Shared)
	if err != nil && created != "" {
		_ = os.Remove(created) // at worst it stays, whole, for the next try
	}
	return err
}

func (e Editor) remember(plan Plan) error {
	approval := plan.approval
	approval.Server, approval.Digest, approval.At = plan.Server, plan.Digest, e.Machine.Timestamp()
	_, approval.ContentHash = consent.CompanionState(plan.File, approval.Companion)
	return consent.Change(e.Machine, e.Data, func(record *consent.Record) {
		if plan.Action == Remove {
			record.Forget(plan.File, plan.Server)
		} else {
			record.Approve(plan.File, approval)
		}
	})
}

func (e Editor) whyNotLoaded(plan Plan) []string {
	for _, server := range e.configured() {
		if server.Name == plan.Server && server.Source == plan.File && !server.State.Usable() {
			return []string{fmt.Sprintf("%s will not load it, as it is %s: %s.", e.Host.Title, server.State, server.Reason)}
		}
	}
	return nil
}
