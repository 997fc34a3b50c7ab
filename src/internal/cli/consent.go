package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"capscout/src/internal/consent"
	"capscout/src/internal/diag"
	"capscout/src/internal/edit"
	"capscout/src/internal/host/hosts"
	"capscout/src/internal/inventory"
	"capscout/src/internal/report"
)

type editFlags struct {
	Scope   *inventory.Scope `effects:"none" enum:"project,local,user" help:"Change the entry in this scope (${enum}); project by default." placeholder:"SCOPE"`
	DryRun  bool             `effects:"none" help:"Show the change and its digest, and write nothing."`
	Approve string           `effects:"none" help:"Consent to exactly the change that has this digest." placeholder:"DIGEST"`
	Ticket  string           `effects:"edits" hidden:""` // the gate appends it
}

// on completes a command's request with the flags that every edit takes.
func (f editFlags) on(request edit.Request) (edit.Request, editFlags) {
	if f.Scope != nil {
		request.Scope = *f.Scope
	}
	return request, f
}

// refusal is a no with its reason: consent is missing.
type refusal string

func (r refusal) Error() string { return string(r) }

// edit plans a change, gets consent in the way that suits the caller, and
// applies it.
func (a *app) edit(request edit.Request, flags editFlags) error {
	editor, problems := a.Editor()
	a.warn(problems...)
	plan, err := editor.Plan(request)
	if err != nil {
		return err
	}
	outcome := edit.Outcome{Plan: plan}
	if plan.Unneeded == "" && !flags.DryRun {
		if err = a.obtainConsent(request, plan, flags); err == nil {
			outcome, err = editor.Apply(request, plan)
		}
	}
	if errors.Is(err, edit.ErrStale) {
		err = refusal("nothing was written, because the entry changed while you were deciding; try again")
	}
	if _, refused := errors.AsType[refusal](err); err != nil && (!refused || !a.json) {
		return err
	}
	return cmp.Or(a.emit(outcome, func(page *report.Page) {
		switch {
		case outcome.Unneeded != "":
			page.Text(0, outcome.Unneeded)
		case outcome.Applied:
			page.Outcome(outcome)
		default:
			page.Plan(plan)
			page.Gap()
			page.Text(0, "Nothing was written. To make this change:")
			page.Verbatim(2, report.Strong, a.approveCommand(request, plan))
		}
	}), err)
}

func (a *app) obtainConsent(request edit.Request, plan edit.Plan, flags editFlags) error {
	running := hosts.Running(a.Machine)
	inSession := running != nil
	if inSession && running.Session == nil {
		return refusal(fmt.Sprintf("nothing was written, because %s cannot ask for consent on capscout's behalf. The user can run this in a terminal of their own: %s", running.Title, a.terminalCommand(request)))
	}
	if flags.Approve == "" && !inSession && isTerminal(a.stdin) {
		return a.askAtTerminal(plan)
	}
	if err := a.show(a.stderr, func(page *report.Page) { previewUnlessApproved(page, plan, flags) }); err != nil {
		return err
	}
	switch {
	case flags.Approve == "":
		return refusal("nothing was written, because this change needs consent. To give it: " + a.approveCommand(request, plan))
	case flags.Approve != plan.Digest:
		return refusal("nothing was written, because that digest is not this change's. Review the change with " + request.Command(a.Caller()).With("--dry-run").String())
	case inSession && !consent.Redeem(a.Data, running.SessionID(a.Machine), plan.Digest, flags.Ticket, a.Machine.Now()):
		return refusal("nothing was written, because the user has not said yes to this entry in " + running.Title + "'s prompt. That prompt comes only for one plain call of the plugin's launcher, with hooks on. " +
			"If the user said no, stop here. Otherwise they can run this in a terminal of their own: " + a.terminalCommand(request))
	}
	return nil
}

// previewUnlessApproved shows a caller without a digest what it would approve,
// and leaves the warnings in the log of one that has.
func previewUnlessApproved(page *report.Page, plan edit.Plan, flags editFlags) {
	if flags.Approve == "" {
		page.Plan(plan)
		page.Gap()
		return
	}
	for _, warning := range plan.Warnings {
		page.Text(0, "warning: "+warning)
	}
}

func (a *app) askAtTerminal(plan edit.Plan) error {
	err := a.show(a.stderr, func(page *report.Page) {
		page.Plan(plan)
		page.Gap()
	})
	if err != nil {
		return err
	}
	fmt.Fprint(a.stderr, "Go ahead? [y/N] ")
	answer, _ := bufio.NewReader(a.stdin).ReadString('\n') // end of input is a no
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return refusal("nothing was written")
	}
	return nil
}

func (a *app) approveCommand(request edit.Request, plan edit.Plan) string {
	command := request.Command(a.Caller()).With("--approve", plan.Digest)
	if command.Withheld() {
		return "repeat this call with --approve " + plan.Digest + ", and without --dry-run"
	}
	return command.String()
}

// terminalCommand works outside the session, where neither its PATH nor its
// working folder applies.
func (a *app) terminalCommand(request edit.Request) string {
	return request.Command(diag.Caller{Program: a.Machine.Self(), Folder: a.Machine.Dir}).String()
}
