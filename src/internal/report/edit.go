package report

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"capscout/src/internal/edit"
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
	for _, line := range slices.Concat(p.otherFiles(plan), p.secretPlaces(plan)) {
		p.Text(0, line)
	}
	if len(plan.Lost) > 0 {
		p.Styled(0, Notice, losses(plan))
	}
	for _, release := range plan.Packages {
		p.Text(0, release.Facts())
	}
	p.risk(plan)
	for _, warning := range plan.Warnings {
		p.Styled(0, Notice, "Warning: "+warning)
	}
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

func (p *Page) planTitle(plan edit.Plan, file string) string {
	format := map[edit.Action]string{
		edit.Add:       "Add the MCP server %s to %s",
		edit.Upgrade:   "Upgrade the MCP server %s in %s",
		edit.Remove:    "Remove the MCP server %s from %s",
		edit.Accept:    "Accept the MCP server %s as it stands in %s",
		edit.SetSecret: "Give values to the MCP server %s in %s",
		edit.Undo:      "Undo the last " + string(plan.Undoes) + " of the MCP server %s in %s",
	}[plan.Action]
	return fmt.Sprintf(format, text.Name(plan.Server), file+p.scopeNote(plan.Scope))
}

// otherFiles says what happens in each file that the title does not name.
func (p *Page) otherFiles(plan edit.Plan) (lines []string) {
	for _, change := range plan.Files {
		if change.PrivateCopy && change.File != plan.File {
			verb := map[edit.Change]string{edit.Added: "is added to", edit.Changed: "is renewed in", edit.Removed: "is removed from"}[change.Change]
			lines = append(lines, fmt.Sprintf("Its private copy %s %s (local scope).", verb, p.Machine.Display(cmp.Or(change.Target, change.File))))
		}
	}
	return lines
}

// secretPlaces says where each value will rest.
func (p *Page) secretPlaces(plan edit.Plan) (lines []string) {
	byFile := map[string][]string{}
	for _, secret := range plan.Secrets {
		byFile[secret.File] = append(byFile[secret.File], secret.Variable)
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		place := "only " + p.Machine.Display(file) + " (mode 0600)"
		if file == "" {
			place = "no file: it comes from your environment"
		}
		lines = append(lines, fmt.Sprintf("Secret: %s, in %s.", strings.Join(byFile[file], ", "), place))
	}
	return lines
}

func losses(plan edit.Plan) string { return "Lost: " + strings.Join(plan.Lost, "; ") + "." }

// Variables lists those that a change calls for, and how to give them.
func (p *Page) Variables(plan edit.Plan) {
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
	if len(rows) == 0 || plan.Action == edit.SetSecret {
		return
	}
	if plan.GiveValues.IsZero() {
		p.Heading("Export before starting " + hostTitle(plan.Host))
	} else {
		p.Heading("It needs")
	}
	p.Table(2, rows)
}

// Outcome tells what was written and what is left for the user to do.
func (p *Page) Outcome(outcome edit.Outcome) {
	file, name := p.Machine.Display(outcome.File), text.Name(outcome.Server)
	restart := "Restart " + hostTitle(outcome.Host)
	done, lastStep := "Accepted %s as it stands in %s.", restart+" to run it as it is now."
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
	case edit.SetSecret:
		done, lastStep = "Stored the values of %s in %s.", restart+" to start it with them."
		if outcome.Scope == inventory.Project {
			done = "Stored the values of %s. %s holds none of them."
		}
	case edit.Undo:
		done = "Took back the last " + string(outcome.Undoes) + " of %s in %s."
	}
	p.Styled(0, Good, fmt.Sprintf(done, name, file+p.scopeNote(outcome.Scope)))
	for _, line := range slices.Concat(p.otherFiles(outcome.Plan), p.secretPlaces(outcome.Plan)) {
		p.Text(0, line)
	}
	if outcome.Companion != nil {
		p.Text(0, "Its settings are in "+outcome.Companion.Path+"; commit the two together.")
	}
	for _, setback := range outcome.Setbacks {
		p.Styled(0, Notice, setback)
	}
	if len(outcome.Files) == 0 {
		return
	}
	p.Variables(outcome.Plan)
	if !outcome.GiveValues.IsZero() {
		p.Text(0, "Export those before starting "+hostTitle(outcome.Host)+", or give them to this server alone, in your own terminal:")
		p.Verbatim(2, Strong, outcome.GiveValues.String())
	}
	p.Heading("Next")
	for _, step := range append(outcome.NextSteps, lastStep) {
		p.Table(2, [][]Cell{{{Text: "-"}, {Text: step}}})
	}
	if _, err := os.Stat(outcome.File); err == nil && outcome.Scope == inventory.Project {
		p.commitAdvice(outcome, file)
	}
}

func (p *Page) commitAdvice(outcome edit.Outcome, file string) {
	p.Gap()
	switch doctor := p.Caller.Run("doctor").For(outcome.Host).Or("/mcp-doctor").String(); {
	case outcome.SafeToCommit:
		p.Text(0, file+" is safe to commit: no credential was found in it.")
	case len(outcome.Exposed) > 0:
		p.Styled(0, Notice, fmt.Sprintf("Do not commit %s: a credential is written out in %s. See %s", file, text.Some(outcome.Exposed, 5), doctor))
	default:
		p.Styled(0, Notice, fmt.Sprintf("Read %s for credentials before you commit it. See %s", file, doctor))
	}
}
