package cli

import (
	"os"
	"path/filepath"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/diag"
	"capscout/src/internal/edit"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/propose"
	"capscout/src/internal/report"
	"capscout/src/internal/stack"
)

type proposeCmd struct {
	Keyword []string `arg:"" help:"Search the whole catalog for these words instead." optional:""`
	All     bool     `help:"Show every proposal, and those that were declined."`
}

func (proposeCmd) Help() string {
	return example("propose", "propose --all", "propose postgres", "propose vector database --json")
}

func (c proposeCmd) Run(a *app) error {
	userFile := a.data.Path(catalog.UserServersFile)
	in, warnings := proposalInput(a, userFile)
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
			page.NoProposalMatches(view.Query, in.Catalog.IDs(), userFile)
			return
		}
		page.Proposals(proposals, view)
	})
}

func proposalInput(a *app, userFile string) (propose.Input, diag.Problems) {
	m := a.machine
	servers, warnings := catalog.LoadServers(userFile)
	detected := stack.Detect(m)
	declined, err := edit.Declined(m, a.data)
	warnings.Note(string(a.data), err)
	// Claude Code's servers always count, since .mcp.json is its file.
	loadout := host.Read(m, machine.Claude)
	configured := loadout.Servers
	if running := host.Default(m); running != machine.Claude {
		configured = append(host.Read(m, running).Servers, configured...)
	}
	return propose.Input{
		Catalog:      servers,
		Technologies: detected.Technologies,
		Configured:   configured,
		Declined:     declined,
		Digest:       func(server catalog.Server) string { return edit.AddDigest(m, server) },
		Setup: propose.Setup{
			HasVariable: func(name string) bool { return m.Setting(name) != "" },
			HasProgram:  m.HasTool,
			HasFile: func(path string) bool {
				_, err := os.Stat(filepath.Join(m.Project.Root, path))
				return err == nil
			},
		},
	}, append(append(warnings, detected.Warnings...), loadout.Warnings...)
}
