package report

import (
	"cmp"
	"fmt"
	"strings"

	"capscout/src/internal/edit"
	"capscout/src/internal/host/hosts"
	"capscout/src/internal/inventory"
	"capscout/src/internal/text"
)

// Plan shows a change in full, for a dry run or a person at a terminal.
func (p *Page) Plan(plan edit.Plan) {
	p.Heading(p.planTitle(plan, cmp.Or(plan.Target, plan.File)))
	p.Gap()
	for line := range strings.Lines(plan.Diff) {
		p.Verbatim(2, map[byte]Style{'+': Good, '-': Bad}[line[0]], line)
	}
	p.Gap()
	if plan.Companion != nil {
		p.Text(0, "It needs "+plan.Companion.Path+" beside it, with this content:")
		p.Verbatim(2, Good, plan.Companion.Content)
		p.Gap()
	}
	p.risk(plan)
	for _, warning := range plan.Warnings {
		p.Styled(0, Notice, "Warning: "+warning)
	}
	p.variables(plan)
}

// ConsentPrompt is Plan for Claude Code's permission dialog, which shows ten
// screen rows and hides the rest. So each part is one paragraph, and the
// weightiest come first.
func (p *Page) ConsentPrompt(plan edit.Plan) {
	title := p.planTitle(plan, p.Machine.Display(cmp.Or(plan.Target, plan.File)))
	if plan.Companion != nil {
		title += ", with " + plan.Companion.Path
	}
	p.Text(0, title+"?")
	entry := edit.OneLine(text.Name(plan.Server), plan.Entry)
	// An entry that is not being written leaves room for the warnings.
	if short := text.Cut(entry, 400); short != entry && (plan.Action == edit.Accept || plan.Action == edit.Remove) {
		entry = short + " (cut here; --dry-run shows more)"
	}
	p.Text(0, entry)
	if plan.Action == edit.Upgrade {
		p.Text(0, "In place of: "+plan.Replaced)
	}
	p.risk(plan)
	if len(plan.Warnings) > 0 {
		p.Text(0, "Warning: "+strings.Join(plan.Warnings, " "))
	}
	if plan.Companion != nil {
		p.Text(0, plan.Companion.Path+": "+text.Plain(plan.Companion.Content))
	}
}

func (p *Page) planTitle(plan edit.Plan, file string) string {
	format := map[edit.Action]string{
		edit.Add:     "Add the MCP server %s to %s",
		edit.Upgrade: "Upgrade the MCP server %s in %s",
		edit.Remove:  "Remove the MCP server %s from %s",
		edit.Accept:  "Accept the MCP server %s as it stands in %s",
	}[plan.Action]
	return fmt.Sprintf(format, text.Name(plan.Server), file+p.scopeNote(plan.Scope))
}

// scopeNote tells apart the scopes that share a user's file.
func (p *Page) scopeNote(scope inventory.Scope) string {
	if scope == inventory.Local && p.Machine.Project.Personal {
		return " (local scope: every folder in the repository of your home)"
	}
	return map[inventory.Scope]string{inventory.User: " (user scope: every project)", inventory.Local: " (local scope: this project)"}[scope]
}

func (p *Page) risk(plan edit.Plan) {
	if plan.Risk != "" {
		p.Text(0, fmt.Sprintf("Risk: %s. %s", plan.Risk, plan.RiskNote))
	}
}

func (p *Page) variables(plan edit.Plan) {
	var rows [][]Cell
	for _, variable := range plan.Variables {
		state := Cell{"optional", Faint}
		if p.Machine.Setting(variable.Name) != "" {
			state = Cell{"set", Good}
		} else if variable.Required {
			state = Cell{"required, not set", Notice}
		}
		rows = append(rows, []Cell{{Text: variable.Name}, state, {Text: variable.Purpose}})
	}
	if len(rows) > 0 {
		p.Heading("Export before starting " + hosts.Find(plan.Host).Program + " (it reads no .env)")
		p.Table(2, rows)
	}
}

// Outcome tells what was written and what is left for the user to do.
func (p *Page) Outcome(outcome edit.Outcome) {
	file, name := p.Machine.Display(outcome.File), text.Name(outcome.Server)
	restart := "Restart " + hostTitle(outcome.Host)
	done, lastStep := "Accepted %s as it stands in %s.", ""
	switch outcome.Action {
	case edit.Add:
		done, lastStep = "Added %s to %s.", restart+" to start it."
		if outcome.Scope == inventory.Project {
			lastStep = restart + ", and approve " + name + " when it asks."
		}
	case edit.Upgrade:
		done, lastStep = "Upgraded %s in %s.", restart+" to run the new version."
	case edit.Remove:
		done, lastStep = "Removed %s from %s.", restart+" to stop it."
	}
	p.Styled(0, Good, fmt.Sprintf(done, name, file+p.scopeNote(outcome.Scope)))
	if outcome.Companion != nil {
		p.Text(0, "Its settings are in "+outcome.Companion.Path+"; commit the two together.")
	}
	for _, setback := range outcome.Setbacks {
		p.Styled(0, Notice, setback)
	}
	if lastStep == "" {
		return
	}
	p.variables(outcome.Plan)
	p.Heading("Next")
	for _, step := range append(outcome.NextSteps, lastStep) {
		p.Table(2, [][]Cell{{{Text: "-"}, {Text: step}}})
	}
	if outcome.Scope != inventory.Project {
		return
	}
	p.Gap()
	switch doctor := p.Caller.Run("doctor").Or("/mcp-doctor").String(); {
	case outcome.SafeToCommit:
		p.Text(0, file+" is safe to commit: no credential was found in it.")
	case len(outcome.Exposed) > 0:
		p.Styled(0, Notice, fmt.Sprintf("Do not commit %s: a credential is written out in %s. See %s", file, text.Some(outcome.Exposed, 5), doctor))
	default:
		p.Styled(0, Notice, fmt.Sprintf("Read %s for credentials before you commit it. See %s", file, doctor))
	}
}
