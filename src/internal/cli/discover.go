package cli

import (
	"capscout/src/internal/report"
	"capscout/src/internal/store"
)

type discoverCmd struct {
	hostFlag
	Out string `effects:"writes" help:"Write the inventory to this file as well." placeholder:"FILE" type:"path"`
}

func (discoverCmd) Help() string {
	return example("discover", "discover --json", "discover --host codex --out capabilities.json")
}

func (c discoverCmd) Run(a *app) error {
	if c.Out != "" {
		if err := a.RefuseHostFile(c.Out); err != nil {
			return err
		}
	}
	a.Data.Prune(a.Machine.Now())
	inv := a.Inventory()
	a.warn(inv.Warnings...)
	saved := inv.Path(a.Data)
	if err := a.Data.Save(saved, &inv); err != nil {
		a.warnf("the inventory was not saved: %v", err)
		saved = ""
	}
	if c.Out != "" {
		if err := store.Export(c.Out, &inv, store.Shared, "schema_version", "discovered_at", "start_folder"); err != nil {
			return err
		}
		saved = c.Out
	}
	return a.emit(inv, func(page *report.Page) { page.Inventory(inv, saved) })
}
