package cli

import "capscout/src/internal/edit"

// editCommand is a command that needs the user's consent.
type editCommand interface {
	request() (edit.Request, editFlags)
}

type addCmd struct {
	Server string `arg:"" help:"A catalog id, as propose shows it."`
	editFlags
}

func (addCmd) Help() string {
	return example("add postgres", "add postgres --dry-run", "add brave-search --scope user", "add postgres --approve 9f2c41d07a5be318")
}

func (c addCmd) request() (edit.Request, editFlags) {
	return c.on(edit.Request{Action: edit.Add, Server: c.Server})
}

func (c addCmd) Run(a *app) error { return a.edit(c.request()) }

type upgradeCmd struct {
	Server string `arg:"" help:"The entry's name."`
	To     string `effects:"none" help:"Pin this version instead of the catalog's." placeholder:"VERSION"`
	editFlags
}

func (upgradeCmd) Help() string {
	return example("upgrade playwright", "upgrade notes --to 1.4.2 --dry-run")
}

func (c upgradeCmd) request() (edit.Request, editFlags) {
	return c.on(edit.Request{Action: edit.Upgrade, Server: c.Server, To: c.To})
}

func (c upgradeCmd) Run(a *app) error { return a.edit(c.request()) }

type removeCmd struct {
	Server string `arg:"" help:"The entry's exact name."`
	editFlags
}

func (removeCmd) Help() string { return example("remove redis", "remove redis --dry-run") }

func (c removeCmd) request() (edit.Request, editFlags) {
	return c.on(edit.Request{Action: edit.Remove, Server: c.Server})
}

func (c removeCmd) Run(a *app) error { return a.edit(c.request()) }

type acceptCmd struct {
	Server string `arg:"" help:"The entry's name."`
	editFlags
}

func (acceptCmd) Help() string { return example("accept postgres") }

func (c acceptCmd) request() (edit.Request, editFlags) {
	return c.on(edit.Request{Action: edit.Accept, Server: c.Server})
}

func (c acceptCmd) Run(a *app) error { return a.edit(c.request()) }
