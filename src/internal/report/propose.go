package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/inventory"
	"capscout/src/internal/propose"
	"capscout/src/internal/text"
)

// The default view holds as many proposals as fit a screen, but never so few
// that it is useless on a narrow one.
const (
	screenLines     = 40
	fewestProposals = 3
	mostListings    = 8
)

// evidenceLimit bounds a path or a signal, which the repository supplies.
const evidenceLimit = 120

// ProposalView is how proposals were asked for.
type ProposalView struct {
	Query string // empty for the project's own
	All   bool
}

// Proposals shows the three groups as numbered tables.
func (p *Page) Proposals(proposals []propose.Proposal, view ProposalView) {
	var open, settled, bundled []propose.Proposal
	for _, proposal := range proposals {
		// Whoever searches for a declined server is having second thoughts.
		reconsidered := proposal.Status == propose.Declined && (view.All || view.Query != "")
		switch {
		case proposal.Group == catalog.AutoLoaded:
			bundled = append(bundled, proposal)
		case proposal.Status == propose.Proposed || reconsidered:
			open = append(open, proposal)
		default:
			settled = append(settled, proposal)
		}
	}
	render := func(page *Page, shown int) {
		page.bundledServers(bundled)
		page.numberedProposals(open[:shown], view.All || view.Query != "")
		page.Gap()
		if len(open) == 0 {
			page.Text(0, "Nothing to add. To search the catalog: "+page.Caller.Run("propose").On("KEYWORD").Or("/mcp-discover").String())
		}
		page.otherProposals(open[shown:], settled, view)
		page.proposalFooter(shown > 0)
	}
	shown := len(open)
	for ; !view.All && shown > fewestProposals; shown-- {
		trial := &Page{Machine: p.Machine, Caller: p.Caller, Width: p.Width}
		if render(trial, shown); strings.Count(trial.String(), "\n") <= screenLines {
			break
		}
	}
	render(p, shown)
}

// NoProposalMatches answers a search that found nothing.
func (p *Page) NoProposalMatches(query string, ids []string, userFile string) {
	p.Text(0, fmt.Sprintf("No server in the catalog matches %s%s.", text.Quote(query), text.DidYouMean(query, ids)))
	if userFile != "" {
		p.Text(0, "You can define your own in "+p.Machine.Display(userFile)+".")
	}
}

// Registry shows what the MCP registry lists. A description is its publisher's own, and stands in quotes.
func (p *Page) Registry(registry *propose.Registry, view ProposalView) {
	shown := registry.Listings
	if !view.All {
		shown = shown[:min(len(shown), mostListings)]
	}
	if len(shown) == 0 {
		p.Text(0, "No name in the MCP registry matches "+text.Quote(view.Query)+".")
	} else {
		p.Heading("In the MCP registry")
		p.Styled(0, Notice, registry.Note)
	}
	for _, listing := range shown {
		head := []Cell{{listing.Name, Strong}, {Text: text.Mention(listing.Version)}, {listing.Repository, Faint}}
		if listing.Deprecated {
			head = slices.Insert(head, 2, Cell{"deprecated", Notice})
		}
		p.Table(2, [][]Cell{head})
		p.Text(4, text.Excerpt(listing.Description, evidenceLimit))
		p.Verbatim(4, Normal, listing.Add.String())
	}
	if more := len(registry.Listings) - len(shown); more > 0 {
		p.Text(0, fmt.Sprintf("Not shown: %d more. To see all:", more))
		p.Verbatim(2, Normal, p.Caller.Run("propose").On(strings.Fields(view.Query)...).With("--online", "--all").String())
	}
	if !registry.Complete {
		p.Text(0, "The registry has more matches than were read; a longer word narrows them.")
	}
}

func (p *Page) bundledServers(proposals []propose.Proposal) {
	for _, proposal := range proposals {
		p.Heading("Auto-loaded with the capscout plugin: no action needed")
		about := proposal.Summary + " (" + proposal.Entry.Line() + ")"
		if idle := proposal.Idle; idle != nil {
			about = "switched off here: " + idleReason(idle)
		}
		p.Table(2, [][]Cell{{{proposal.ID, Strong}, {Text: about}}})
	}
}

func (p *Page) numberedProposals(proposals []propose.Proposal, inFull bool) {
	number := 0
	for _, section := range []struct {
		group catalog.Group
		title string
	}{{catalog.OptIn, "Opt-in"}, {catalog.ThirdParty, "Third-party"}} {
		members := slices.DeleteFunc(slices.Clone(proposals), func(proposal propose.Proposal) bool { return proposal.Group != section.group })
		if len(members) > 0 {
			p.Heading(section.title)
		}
		for _, proposal := range members {
			number++
			label := strconv.Itoa(number)
			head := []Cell{{Text: label}, {proposal.ID, Strong}}
			if p.approvesByDigest() {
				head = append(head, Cell{"digest " + proposal.Digest, Faint})
			}
			p.Table(2, [][]Cell{append(head, Cell{Text: cmp.Or(proposalReason(proposal), proposal.Summary)})})
			p.Table(len(label)+4, p.proposalRows(proposal, inFull))
		}
	}
}

func (p *Page) proposalRows(proposal propose.Proposal, inFull bool) [][]Cell {
	var rows [][]Cell
	add := func(label string, style Style, content string) {
		if content != "" {
			rows = append(rows, []Cell{{label, Faint}, {content, style}})
		}
	}
	if inFull && len(proposal.Evidence) > 0 {
		add("does", Normal, proposal.Summary)
	}
	if proposal.Entry.Hosted() {
		add("calls", Normal, proposal.Entry.Line())
	} else {
		add("runs", Normal, proposal.Entry.Line())
	}
	needs, style := proposalNeeds(proposal, inFull)
	add("needs", style, needs)
	add("risk", riskStyle(proposal.Risk), string(proposal.Risk)+". "+proposal.RiskNote)
	add("note", Notice, proposalNote(proposal))
	return rows
}

// approvesByDigest is true of the model and scripts. A person at a terminal is
// shown the entry and asked.
func (p *Page) approvesByDigest() bool { return p.Width == 0 }

func riskStyle(risk catalog.Risk) Style {
	return map[catalog.Risk]Style{catalog.MediumRisk: Notice, catalog.HighRisk: Bad}[risk]
}

func proposalReason(proposal propose.Proposal) string {
	if len(proposal.Evidence) == 0 {
		return ""
	}
	best := proposal.Evidence[0]
	reason := "for " + text.Cut(text.Escaped(best.File), evidenceLimit)
	if best.Signal != best.File {
		reason += ": " + text.Line(best.Signal, evidenceLimit)
	}
	if more := len(proposal.Evidence) - 1; more > 0 {
		reason += fmt.Sprintf(" (and %d more)", more)
	}
	return reason
}

func proposalNeeds(proposal propose.Proposal, withOptional bool) (string, Style) {
	var needs, optional []string
	style := Normal
	for _, variable := range proposal.Env {
		switch {
		case variable.Set:
			needs = append(needs, variable.Name+" (set)")
		case variable.Required:
			needs, style = append(needs, variable.Name+" (not set)"), Notice
		default:
			optional = append(optional, variable.Name)
		}
	}
	for _, prerequisite := range proposal.Prerequisites {
		switch {
		case prerequisite.Met == nil:
			needs = append(needs, prerequisite.Name+" (not checked)")
		case !*prerequisite.Met:
			needs, style = append(needs, prerequisite.Name+" (missing)"), Notice
		case prerequisite.Program != "":
			needs = append(needs, prerequisite.Name+" ("+prerequisite.Program+" found)")
		default:
			needs = append(needs, prerequisite.Name+" (found)")
		}
	}
	if withOptional && len(optional) > 0 {
		needs = append(needs, "optional: "+strings.Join(optional, ", "))
	}
	return strings.Join(needs, "; "), style
}

func proposalNote(proposal propose.Proposal) string {
	switch {
	case proposal.Status == propose.Declined:
		return "You declined this one, but can still add it."
	case proposal.Idle != nil:
		return "You have this as " + configuredAs(proposal.Idle) + ", but it is not loaded: " + idleReason(proposal.Idle)
	case proposal.Namesake != nil:
		return "Another server already has this name: " + configuredAs(proposal.Namesake) + "."
	}
	return ""
}

func configuredAs(server *inventory.Server) string {
	return fmt.Sprintf("%s (%s scope)", text.Name(server.Name), server.Scope)
}

func idleReason(server *inventory.Server) string {
	reason := server.Reason // its advice may hold a command, which must stay whole
	reason.Cause = text.Cut(reason.Cause, 2*evidenceLimit)
	return string(server.State) + ", " + reason.String()
}

func (p *Page) otherProposals(folded, settled []propose.Proposal, view ProposalView) {
	var more, covered, declined []string
	for _, proposal := range folded {
		more = append(more, proposal.ID)
	}
	for _, proposal := range settled {
		if by := proposal.CoveredBy; by != nil {
			covered = append(covered, proposal.ID+" is already provided by "+configuredAs(by))
			if proposal.CoverHasAdvisory {
				covered[len(covered)-1] += ", which has an advisory (see " + p.Caller.Run("doctor").Or("/mcp-doctor").String() + ")"
			}
		} else {
			declined = append(declined, proposal.ID)
		}
	}
	if len(covered) > 0 {
		p.Text(0, "Covered: "+strings.Join(covered, "; ")+".")
	}
	var hidden []string
	if len(more) > 0 {
		hidden = append(hidden, fmt.Sprintf("%d more (%s)", len(more), strings.Join(more, ", ")))
	}
	if len(declined) > 0 {
		hidden = append(hidden, fmt.Sprintf("%d that you declined", len(declined)))
	}
	if len(hidden) > 0 {
		all := slices.Concat([]string{"propose"}, strings.Fields(view.Query), []string{"--all"})
		p.Text(0, "Not shown: "+strings.Join(hidden, " and ")+". To see all:")
		p.Verbatim(2, Normal, p.Caller.Run(all...).String())
	}
}

func (p *Page) proposalFooter(anyToAdd bool) {
	if anyToAdd {
		add := []string{"add", "SERVER"}
		if p.approvesByDigest() {
			add = append(add, "--approve", "DIGEST")
		}
		p.Verbatim(0, Normal, "To add one: "+p.Caller.Run(add...).String())
	}
	p.Styled(0, Strong, "An MCP server runs code in your session, with your access. Add only those that you trust.")
}
