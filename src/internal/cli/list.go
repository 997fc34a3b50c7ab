package cli

import (
	"cmp"

	"capscout/src/internal/listing"
	"capscout/src/internal/report"
	"capscout/src/internal/text"
)

const categoriesInHint = 12

type listCmd struct {
	Keyword  string         `arg:"" help:"Keep what mentions this in its name, description, tags, triggers or tools." optional:""`
	Type     []listing.Kind `effects:"none" enum:"plugins,skills,agents,commands,servers" help:"Keep these kinds (${enum})." placeholder:"KIND"`
	Category string         `effects:"none" help:"Keep this category." placeholder:"C"`
	anyHostFlag
	Markdown bool `effects:"none" help:"Print a Markdown report."`
}

func (listCmd) Help() string {
	return example("list", "list notion", "list --type skills --category writing", "list --host all --type servers", "list --markdown")
}

func (c listCmd) Run(a *app) error {
	bar := startProgressBar(a.stderr, isTerminal(a.stderr) && a.Machine.Setting("TERM") != "dumb")
	found := listing.Scan(a.Machine, a.Data, c.about(a), a.Read, bar.set)
	bar.stop()
	a.warn(found.Warnings...)
	if categories := found.Categories(); c.Category != "" && !found.HasCategory(c.Category) {
		a.warnf("nothing has the category %s%s; categories here: %s",
			text.Quote(c.Category), text.DidYouMean(c.Category, categories), cmp.Or(text.Some(categories, categoriesInHint), "none"))
	}
	found.Narrow(listing.Filter{Kinds: c.Type, Category: c.Category, Keyword: c.Keyword})
	return a.emit(found, func(page *report.Page) {
		if c.Markdown {
			page.ListingMarkdown(&found)
		} else {
			page.Listing(&found)
		}
	})
}
