package cli

import (
	"cmp"

	"capscout/src/internal/listing"
	"capscout/src/internal/machine"
	"capscout/src/internal/report"
	"capscout/src/internal/text"
)

const categoriesInHint = 12

type listCmd struct {
	Keyword  string         `arg:"" help:"Keep what mentions this in its name, description, tags, triggers or tools." optional:""`
	Type     []listing.Kind `enum:"plugins,skills,agents,commands,servers" help:"Keep these kinds (${enum})." placeholder:"KIND"`
	Category string         `help:"Keep this category." placeholder:"C"`
	Host     *machine.Host  `enum:"claude,codex,gemini,copilot,opencode,all" help:"Read this host (${enum}) instead of the running one." placeholder:"HOST"`
	Markdown bool           `help:"Print a Markdown report."`
}

func (listCmd) Help() string {
	return example("list", "list notion", "list --type skills --category writing", "list --host all --type servers", "list --markdown")
}

func (c listCmd) Run(a *app) error {
	gauge := startGauge(a.stderr, isTerminal(a.stderr) && a.machine.Setting("TERM") != "dumb")
	catalog := listing.Scan(a.machine, a.data, hostFlag{c.Host}.chosen(a.machine), gauge.set)
	gauge.stop()
	a.warn(catalog.Warnings...)
	if categories := catalog.Categories(); c.Category != "" && !catalog.HasCategory(c.Category) {
		a.warnf("nothing has the category %q%s; categories here: %s",
			text.Name(c.Category), text.DidYouMean(c.Category, categories), cmp.Or(text.Some(categories, categoriesInHint), "none"))
	}
	catalog.Narrow(listing.Filter{Kinds: c.Type, Category: c.Category, Keyword: c.Keyword})
	return a.emit(catalog, func(page *report.Page) {
		if c.Markdown {
			page.ListingMarkdown(&catalog)
		} else {
			page.Listing(&catalog)
		}
	})
}
