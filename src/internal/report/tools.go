package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"capscout/src/internal/inventory"
	"capscout/src/internal/text"
	"capscout/src/internal/toolset"
)

const (
	toolsInSummary = 3
	// descriptionShown is about two lines; --json has the rest.
	descriptionShown = 140
)

// ToolsView is the result of `tools`.
type ToolsView struct {
	Loadout       inventory.Loadout
	Sets          []inventory.Toolset
	InFull        bool // every tool, and not a row for each server
	Probed, Given bool // the sources that this call has tried
	Saved         string
}

// Tools shows each server's tools and where the list came from.
func (p *Page) Tools(view ToolsView) {
	switch {
	case len(view.Sets) == 0:
		p.Text(0, hostTitle(view.Loadout.Host)+" has no MCP server to use here.")
	case view.InFull:
		for _, set := range view.Sets {
			p.toolsInFull(set)
		}
	default:
		p.toolsInBrief(view.Sets)
	}
	p.Gap()
	p.nextToolSource(view)
	if view.Saved != "" {
		p.Styled(0, Faint, "Saved to "+p.Machine.Display(view.Saved))
	}
}

func (p *Page) toolsInBrief(sets []inventory.Toolset) {
	rows := [][]Cell{{{"SERVER", Faint}, {"TOOLS", Faint}, {"FROM", Faint}}}
	for _, set := range sets {
		count, remark := Cell{Text: fmt.Sprint(len(set.Tools))}, Cell{Text: provenance(set)}
		switch {
		case !set.Known():
			count, remark = Cell{"?", Notice}, Cell{"unavailable: " + set.Unavailable, Notice}
		case set.Note != "":
			remark = Cell{remark.Text + "; " + set.Note, Notice}
		case len(set.Tools) > 0:
			remark.Text += ": " + text.Some(set.Names(), toolsInSummary)
		}
		if len(set.Removed) > 0 {
			remark.Text += fmt.Sprintf("; %d filtered out", len(set.Removed))
		}
		remark.Text = strings.TrimPrefix(remark.Text, "; ")
		rows = append(rows, []Cell{{text.Name(set.Alias), Strong}, count, remark})
	}
	p.Table(0, rows)
}

func (p *Page) toolsInFull(set inventory.Toolset) {
	if !set.Known() {
		p.Heading(text.Name(set.Alias) + ": tools unavailable")
		p.Text(2, set.Unavailable)
		return
	}
	p.Heading(strings.TrimSuffix(fmt.Sprintf("%s: %s (%s)", text.Name(set.Alias), text.Count(len(set.Tools), "tool"), provenance(set)), " ()"))
	if set.Note != "" {
		p.Styled(2, Notice, set.Note)
	}
	var rows [][]Cell
	for _, tool := range set.Tools {
		rows = append(rows, []Cell{{Text: text.Name(tool.Name)}, {text.Line(tool.Description, descriptionShown), Faint}})
	}
	p.Table(2, rows)
	counts := map[string]int{}
	for _, removed := range set.Removed {
		counts[removed.Reason]++
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		p.Styled(2, Notice, fmt.Sprintf("%d filtered out: %s", counts[reason], reason))
	}
}

// nextToolSource names the best source that is still untried, if one is needed.
func (p *Page) nextToolSource(view ToolsView) {
	live := view.Given || slices.ContainsFunc(view.Sets, func(set inventory.Toolset) bool {
		return set.Seen()
	})
	var remedies []string
	for _, set := range view.Sets {
		if !set.Remedy.IsZero() {
			remedies = append(remedies, set.Remedy.String())
		}
	}
	switch {
	case len(remedies) > 0:
		p.Text(0, "To go ahead with a server, name it:")
		p.Verbatim(2, Normal, strings.Join(remedies, "\n"))
	case view.Probed || live:
	case p.Caller.InSession && view.Loadout.Host == p.Caller.Host:
		p.Text(0, "The session's own tool list was not found. Pipe in the mcp__ names that you see:")
		p.Verbatim(2, Normal, p.Caller.Run("tools", "--from", "-").String())
	case toolset.CouldLearn(view.Loadout, view.Sets):
		p.Text(0, "To start the active servers and ask them:")
		p.Verbatim(2, Normal, p.Caller.Run("tools", "--probe").For(view.Loadout.Host).String())
	}
}

// ProbeProgress is one line: the start of a probe, or a server that is done.
func (p *Page) ProbeProgress(done, total int, last inventory.Toolset) {
	if done == 0 {
		p.Styled(0, Faint, "Asking "+text.Count(total, "server")+"…")
		return
	}
	outcome := cmp.Or(string(last.Connection), "unavailable")
	if last.Known() {
		outcome = text.Count(len(last.Tools), "tool")
	}
	p.Styled(0, Faint, fmt.Sprintf("[%d/%d] %s: %s", done, total, text.Name(last.Alias), outcome))
}

// provenance is where a list came from and, roughly, what it costs.
func provenance(set inventory.Toolset) string {
	switch {
	case set.Tokens == 0:
		return string(set.Origin)
	case set.Tokens < 1000:
		return fmt.Sprintf("%s, ~%d tokens", set.Origin, set.Tokens)
	}
	return fmt.Sprintf("%s, ~%.1fk tokens", set.Origin, float64(set.Tokens)/1000)
}
