// Package edit changes one entry of a host's config file. The preview, the
// consent prompt and the write all come from the same Plan.
package edit

import (
	"fmt"
	"path/filepath"
	"slices"

	"capscout/src/internal/catalog"
	"capscout/src/internal/consent"
	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

// Action is a kind of change.
type Action string

// The actions. Accept writes nothing: it consents to an entry as it stands.
const (
	Add     Action = "add"
	Upgrade Action = "upgrade"
	Remove  Action = "remove"
	Accept  Action = "accept"
)

// Request is a change as the user asks for it.
type Request struct {
	Action Action
	Server string          // a catalog id to add; otherwise the entry's name
	Scope  inventory.Scope // empty for the project's
	To     string          // the version to upgrade to, if not the catalog's
}

// Command is the line by which caller makes the request.
func (r Request) Command(caller diag.Caller) diag.Command {
	command := caller.Run(string(r.Action)).On(r.Server)
	if r.To != "" {
		command = command.With("--to", r.To)
	}
	if r.Scope != "" {
		command = command.With("--scope", string(r.Scope))
	}
	return command
}

// Plan is a change worked out against the files as they are. All that it
// exports may be shown.
type Plan struct {
	Action    Action             `json:"action"`
	Server    string             `json:"server"`
	Host      string             `json:"host"`
	File      string             `json:"file"`
	Target    string             `json:"target,omitempty"` // the file that is really written, when File leads there through a link
	Scope     inventory.Scope    `json:"scope"`
	Digest    string             `json:"digest"`
	Unneeded  string             `json:"unneeded,omitempty"` // why there is nothing to do
	Entry     any                `json:"entry"`              // as it will be, or was if removed; masked unless it is the catalog's
	Diff      string             `json:"diff"`
	Companion *catalog.Companion `json:"companion,omitempty"`
	Risk      catalog.Risk       `json:"risk,omitempty"`
	RiskNote  string             `json:"risk_note,omitempty"`
	Variables []catalog.Variable `json:"env"` // those that the change calls for
	NextSteps []string           `json:"next_steps"`
	Warnings  []string           `json:"warnings"`
	Replaced  string             `json:"-"` // the removed lines of the Diff, on one line

	file     configFile       // as it was read
	before   string           // the fingerprint of the entry there
	content  []byte           // the whole file afterwards; nil when it stays
	approval consent.Approval // what a yes is remembered as
}

// Editor plans and applies changes to one host's entries.
type Editor struct {
	Machine  machine.Machine
	Data     store.Folder
	Host     *host.Host // one that has a Writer
	Caller   diag.Caller
	Catalog  catalog.Servers
	Consents consent.Record
}

// Plan works out a request, and changes nothing.
func (e Editor) Plan(request Request) (plan Plan, err error) {
	if request.Action == Add {
		plan, err = e.planAdd(request)
	} else {
		plan, err = e.planChange(request)
	}
	plan.Action, plan.Server, plan.Host = request.Action, request.Server, e.Host.ID
	if plan.Unneeded == "" || plan.Action == Add {
		plan.Digest = plan.digest()
	}
	plan.Variables, plan.NextSteps, plan.Warnings = inventory.OrEmpty(plan.Variables), inventory.OrEmpty(plan.NextSteps), inventory.OrEmpty(plan.Warnings)
	return plan, err
}

// planChange plans a request about an entry that is already there.
func (e Editor) planChange(request Request) (Plan, error) {
	file, server, err := e.locate(request)
	if err != nil {
		return Plan{}, err
	}
	plan := e.planFor(file)
	plan.before = server.Launch.Fingerprint()
	plan.noteFurtherKeys(server.Launch)
	switch request.Action {
	case Upgrade:
		if ambiguity := server.Launch.Ambiguity(e.Machine); ambiguity != "" {
			return plan, diag.ProblemAt(file.File, server.Line, 0, "%s cannot be upgraded: %s", text.Quote(server.Name), ambiguity)
		}
		err = e.planUpgrade(&plan, file, server, request.To)
	case Remove:
		err = e.planRemove(&plan, file, server)
	default:
		err = e.planAccept(&plan, file, server)
	}
	return plan, err
}

// planFor starts a plan for an entry in file.
func (e Editor) planFor(file configFile) Plan {
	plan := Plan{File: file.File, Scope: file.Scope, file: file}
	plan.Target = e.followLinks(&plan, file.File)
	return plan
}

// followLinks warns when a write to path would land in another file, and
// returns that file.
func (e Editor) followLinks(plan *Plan, path string) string {
	target, base := store.Destination(path), filepath.Dir(plan.File)
	if rel, _ := machine.Within(base, path); target == filepath.Join(store.Destination(base), rel) {
		return ""
	}
	where := ""
	if _, inside := machine.Within(e.Machine.Root(), target); !inside && plan.Scope == inventory.Project {
		where = ", outside the project"
	}
	plan.warnf("%s is linked to %s%s, and that file will be written.", e.Machine.Display(path), target, where)
	return target
}

// approveAs has a yes remembered for this entry, and for the companion that the
// last yes to it had, as that file is now.
func (e Editor) approveAs(plan *Plan, server inventory.Server, entry launch.Spec) {
	latest, _ := e.Consents.Latest(server)
	_, hash := consent.CompanionState(plan.File, latest.Companion)
	plan.approval = consent.Approval{Fingerprint: entry.Fingerprint(), Companion: latest.Companion, ContentHash: hash}
}

// digest stands for what the user consents to: the action, where the write lands,
// the entry before, and all that a yes is remembered as. The file's other entries
// are left out, so that several proposals can be approved in turn.
func (p *Plan) digest() string {
	parts := slices.Concat([]string{string(p.Action), store.Destination(p.File)}, p.file.Path(p.Server), []string{p.before, p.approval.Fingerprint})
	if p.approval.Companion != "" {
		parts = append(parts, store.Destination(consent.CompanionPath(p.File, p.approval.Companion)), p.approval.ContentHash)
	}
	return store.Hash(parts...)
}

func (p *Plan) warnf(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// configured reads the host afresh, since an edit changes what it loads.
func (e Editor) configured() []inventory.Server { return e.Host.Read(e.Machine).Servers }
