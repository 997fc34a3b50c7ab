package cli

import (
	"errors"

	"capscout/src/internal/need"
	"capscout/src/internal/report"
)

type requireCmd struct {
	Needs    []string `arg:"" help:"cli:NAME, mcp:NAME, plugin:NAME, skill:NAME, agent:NAME or capability:NAME." name:"need" optional:""`
	From     []string `effects:"none" help:"Read needs from the requires: frontmatter of this plan, task, skill or agent." placeholder:"FILE" sep:"none"`
	Markdown bool     `effects:"none" help:"Print a Capability coverage section for a report."`
	hostFlag
}

func (requireCmd) Help() string {
	return example("require cli:gh mcp:github", "require capability:email-send --json", "require --from plan.md --markdown")
}

func (c requireCmd) Run(a *app) error {
	if c.Markdown && a.json {
		return errors.New("--markdown and --json are two forms of one answer; pass only one")
	}
	needs, err := c.needs(a)
	if err != nil {
		return err
	}
	coverage, err := a.Checker().Cover(needs)
	if err != nil {
		return err
	}
	render := (*report.Page).Coverage
	if c.Markdown {
		render = (*report.Page).CoverageMarkdown
	}
	if err := a.emit(coverage, func(page *report.Page) { render(page, coverage) }); err != nil || coverage.Status == need.Ready {
		return err
	}
	a.warn(a.Loadout().Warnings...) // one of them may be why
	return errNo
}

func (c requireCmd) needs(a *app) ([]need.Need, error) {
	if len(c.Needs)+len(c.From) == 0 {
		return nil, errors.New("name a need, such as cli:gh, or a file with --from")
	}
	var needs []need.Need
	for _, written := range c.Needs {
		n, err := need.Parse(written)
		if err != nil {
			return nil, err
		}
		needs = append(needs, n)
	}
	for _, file := range c.From {
		listed, err := need.FromFile(a.Machine.Abs(file))
		if err != nil {
			return nil, err
		}
		if needs = append(needs, listed...); len(listed) == 0 {
			a.warnf("%s lists no needs under requires: in its frontmatter", file)
		}
	}
	return needs, nil
}
