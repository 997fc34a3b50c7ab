package cli

import (
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/propose"
	"capscout/src/internal/report"
)

type proposeCmd struct {
	Keyword []string `arg:"" help:"Search the whole catalog for these words instead." optional:""`
	All     bool     `effects:"none" help:"Show every proposal, and those that were declined."`
}

func (proposeCmd) Help() string {
	return example("propose", "propose --all", "propose postgres", "propose vector database --json")
}

func (c proposeCmd) Run(a *app) error {
	in, warnings := a.ProposalInput()
	a.warn(warnings...)
	view := report.ProposalView{Query: strings.TrimSpace(strings.Join(c.Keyword, " ")), All: c.All}
	var proposals []propose.Proposal
	if view.Query == "" {
		proposals = propose.ForProject(in)
	} else {
		proposals = propose.Search(in, view.Query)
	}
	result := struct {
		Proposals []propose.Proposal `json:"proposals"`
		Warnings  diag.Problems      `json:"warnings"`
	}{proposals, inventory.OrEmpty(warnings)}
	return a.emit(result, func(page *report.Page) {
		if len(proposals) == 0 && view.Query != "" {
			page.NoProposalMatches(view.Query, in.Catalog.IDs(), a.Data.Path(catalog.UserServersFile))
			return
		}
		page.Proposals(proposals, view)
	})
}
