package report

import (
	"slices"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/config"
	"capscout/src/internal/resolve"
	"capscout/src/internal/text"
)

// roomForTools is the narrowest terminal on which the table names tools.
const roomForTools = 110

// Resolutions shows one table of capabilities, and what is left to install.
// unfold gives every gap a row, and explain lists each row's candidates.
func (p *Page) Resolutions(plan resolve.Plan, unfold, explain bool) {
	p.unknownServers(plan)
	rows := [][]Cell{{{"Capability", Strong}, {"Candidate", Strong}, {"Action", Strong}}}
	var folded []string
	for _, row := range plan.Capabilities {
		switch {
		case !row.Folded || unfold:
			rows = append(rows, []Cell{{Text: row.Name}, p.candidateCell(row), actionCell(row)})
		case len(row.Candidates) > 0:
			folded = append(folded, row.Name+" (unsure match)")
		default:
			folded = append(folded, row.Name)
		}
	}
	p.Gap()
	p.Table(0, rows)
	if len(folded) > 0 {
		p.Gap()
		p.Styled(0, Faint, "Not covered, and nothing here needs them: "+strings.Join(folded, ", ")+". --all shows these.")
	}
	if explain {
		for _, row := range plan.Capabilities {
			p.alternatives(row)
		}
	}
	p.handOff(plan.HandOff)
}

// unknownServers comes first: one of them may make an install needless.
func (p *Page) unknownServers(plan resolve.Plan) {
	if len(plan.Unknown) == 0 {
		return
	}
	p.Styled(0, Notice, "Tools not yet known for "+text.Count(len(plan.Unknown), "server")+", which may already cover a gap below:")
	var rows [][]Cell
	for _, server := range plan.Unknown {
		rows = append(rows, []Cell{{Text: text.Name(server.Alias)}, {server.Reason, Faint}})
	}
	p.Table(2, rows)
	if !plan.Learn.IsZero() {
		p.Verbatim(0, Normal, "Before you install anything, run: "+plan.Learn.String())
	}
}

// candidateCell shows what is in use, or else the best that could be.
func (p *Page) candidateCell(row resolve.Row) Cell {
	choice, others := row.Choice, len(row.Candidates)
	var shown string
	switch {
	case choice.Via == config.ExistingServer && len(choice.Aliases()) > 0:
		shown = p.describeServers(choice)
	case choice.Via == config.CompanionPlugin && row.Available:
		shown = "plugin " + text.Name(choice.Plugin)
	case others > 0:
		choice = row.Candidates[0].Choice
		if shown = p.describeServers(choice); choice.Via == config.CompanionPlugin {
			shown = "plugin " + choice.Plugin
		}
		if row.Candidates[0].Confidence == catalog.Low {
			shown += " (unsure)"
		}
	default:
		return Cell{"none", Faint}
	}
	if slices.ContainsFunc(row.Candidates, func(c resolve.Candidate) bool { return c.Resolution == choice.Resolution() }) {
		others--
	}
	if others > 0 {
		shown += " and " + text.Count(others, "other")
	}
	return Cell{Text: shown}
}

// describeServers names the tool too, where there is only one and room for it.
func (p *Page) describeServers(choice config.Choice) string {
	servers := text.Name(strings.Join(choice.Aliases(), " + "))
	if tool := choice.Pick("").Tool; tool != "" && (p.Width == 0 || p.Width >= roomForTools) {
		return servers + ": " + text.Name(tool)
	}
	return servers
}

func actionCell(row resolve.Row) Cell {
	verb, suffix := "use", ""
	if row.Saved {
		verb, suffix = "keep", " (saved)"
	}
	via, action := row.Choice.Via, Cell{verb + " it" + suffix, Good}
	switch {
	case row.Saved && via == config.None:
		action = Cell{"do without (saved)", Faint}
	case row.Available && via == config.Markdown:
		action.Text = verb + " builtin-markdown" + suffix
	case row.Available:
	case row.Saved || via == config.ExistingServer:
		action = Cell{"gap: " + row.Reason, Bad}
	default:
		action = Cell{proposal(row), Notice}
	}
	if len(row.NeededBy) > 0 {
		action.Text += "; needed by " + text.Some(row.NeededBy, 2)
	}
	return action
}

func proposal(row resolve.Row) string {
	var notes []string
	if len(row.Candidates) > 0 && row.Candidates[0].Confidence == catalog.Low {
		notes = append(notes, "confirm it")
	}
	var unobtainable string
	for _, option := range row.Options {
		if option.Unobtainable {
			unobtainable = option.Note
		} else if option.Resolution != string(config.None) {
			notes = append(notes, option.Note)
		}
	}
	switch offers := strings.Join(notes, ", or "); {
	case offers != "" && unobtainable != "":
		return offers + " (" + unobtainable + ")"
	case offers+unobtainable != "":
		return offers + unobtainable
	}
	return "nothing to propose"
}

func (p *Page) alternatives(row resolve.Row) {
	p.Heading(strings.TrimSuffix(row.Name+": "+row.Summary, ": "))
	var rows [][]Cell
	for _, candidate := range row.Candidates {
		style := Good
		if candidate.Confidence == catalog.Low {
			style = Notice
		}
		rows = append(rows, []Cell{{Text: text.Name(candidate.Resolution)}, {string(candidate.Confidence), style}, {Text: candidate.Why}})
	}
	for _, option := range row.Options {
		rows = append(rows, []Cell{{Text: option.Resolution}, {}, {option.Note, Faint}})
	}
	p.Table(2, rows)
}

func (p *Page) handOff(handOff resolve.HandOff) {
	if len(handOff.Steps) == 0 {
		p.Heading("Hand-off: no installs needed.")
		return
	}
	p.Heading("Hand-off: run these yourself, then restart Claude Code.")
	for _, step := range handOff.Steps {
		p.Verbatim(2, Normal, step.Command.String())
		if step.Note != "" {
			p.Styled(6, Faint, step.Note)
		}
	}
	if handOff.Only != "" {
		p.Verbatim(0, Normal, "For a plugin's own installer: "+handOff.Only)
	}
}
