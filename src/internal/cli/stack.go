package cli

import (
	"capscout/src/internal/report"
	"capscout/src/internal/stack"
)

type stackCmd struct {
	All bool `effects:"none" help:"Show every piece of evidence and every skipped folder."`
}

func (stackCmd) Help() string { return example("stack", "stack --all", "-C ../shop stack --json") }

func (c stackCmd) Run(a *app) error {
	result := stack.Detect(a.Machine)
	a.warn(result.Warnings...)
	return a.emit(result, func(page *report.Page) { page.Stack(result, c.All) })
}
