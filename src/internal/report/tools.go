package report

import (
	"cmp"
	"fmt"
	"slices"

	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/probe"
	"capscout/src/internal/text"
)

const (
	toolsInSummary = 3
	// descriptionShown is about two lines; --json has the rest.
	descriptionShown = 140
)

// ToolsView is the result of `tools`.
type ToolsView struct {
	Host          machine.Host
	Sets          []inventory.Toolset
	InFull        bool // every tool, and not a row for each server
	Probed, Given bool // the sources that this call has tried
	Saved         string
}

// Tools shows each server's tools and where the list came from.
func (p *Page) Tools(view ToolsView) {
	switch {
	case len(view.Sets) == 0:
		p.Text(0, view.Host.Title()+" has no MCP server to use here.")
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
	rows := [][]Cell{{{"SERVER", Faint}, {"TOOLS", Faint}, {"FROM", Faint}, {"TOKENS", Faint}, {}}}
	for _, set := range sets {
		name := Cell{text.Name(set.Alias), Strong}
		if !set.Known() {
			rows = append(rows, []Cell{name, {"?", Notice}, {"unavailable", Notice}, {}, {Text: set.Unavailable}})
			continue
		}
		remark := Cell{text.Some(set.Names(), toolsInSummary), Faint}
		if set.Note != "" {
			remark = Cell{set.Note, Notice}
		}
		rows = append(rows, []Cell{name, {Text: fmt.Sprint(len(set.Tools))}, {Text: string(set.Origin)}, {Text: roughly(set.Tokens)}, remark})
	}
	if !slices.ContainsFunc(sets, func(set inventory.Toolset) bool { return set.Tokens > 0 }) {
		for i := range rows {
			rows[i] = slices.Delete(rows[i], 3, 4)
		}
	}
	p.Table(0, rows)
}

func (p *Page) toolsInFull(set inventory.Toolset) {
	if !set.Known() {
		p.Heading(text.Name(set.Alias) + ": tools unavailable")
		p.Text(2, set.Unavailable)
		return
	}
	facts := string(set.Origin)
	if set.Tokens > 0 {
		facts += ", " + roughly(set.Tokens) + " tokens"
	}
	p.Heading(fmt.Sprintf("%s: %s (%s)", text.Name(set.Alias), text.Count(len(set.Tools), "tool"), facts))
	if set.Note != "" {
		p.Styled(2, Notice, set.Note)
	}
	var rows [][]Cell
	for _, tool := range set.Tools {
		rows = append(rows, []Cell{{Text: text.Name(tool.Name)}, {text.Line(tool.Description, descriptionShown), Faint}})
	}
	p.Table(2, rows)
}

// nextToolSource names the best source that is still untried, if one is needed.
func (p *Page) nextToolSource(view ToolsView) {
	live := view.Given || slices.ContainsFunc(view.Sets, func(set inventory.Toolset) bool {
		return set.Origin == inventory.FromSession || set.Origin == inventory.FromNames
	})
	switch {
	case view.Probed || live:
	case p.Machine.InClaudeSession() && view.Host == machine.Claude:
		p.Text(0, "The session's own tool list was not found. Pipe in the mcp__ names that you see:")
		p.Verbatim(2, Normal, p.Machine.Command("tools", "--from", "-"))
	case slices.ContainsFunc(view.Sets, func(set inventory.Toolset) bool { return !set.Known() }):
		p.Text(0, "To start the active servers and ask them:")
		p.Verbatim(2, Normal, probe.Command(p.Machine, view.Host))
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

// roughly writes an estimate so that nobody takes it for a count.
func roughly(n int) string {
	switch {
	case n == 0:
		return ""
	case n < 1000:
		return fmt.Sprintf("~%d", n)
	}
	return fmt.Sprintf("~%.1fk", float64(n)/1000)
}
