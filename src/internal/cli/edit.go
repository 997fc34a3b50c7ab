package cli

import "capscout/src/internal/edit"

// editCommand is a command that needs the user's consent.
type editCommand interface {
	request() (edit.Request, consentFlags)
}

type addCmd struct {
	Server string `arg:"" help:"A catalog id, as propose shows it."`
	consentFlags
}

func (addCmd) Help() string {
	return example("add postgres", "add postgres --dry-run", "add postgres --approve 9f2c41d07a5be318")
}

func (c addCmd) request() (edit.Request, consentFlags) {
	return edit.Request{Action: edit.Add, Server: c.Server}, c.consentFlags
}

func (c addCmd) Run(a *app) error { return a.edit(c.request()) }

type upgradeCmd struct {
	Server string `arg:"" help:"The entry's name in .mcp.json."`
	To     string `effects:"none" help:"Pin this version instead of the catalog's." placeholder:"VERSION"`
	consentFlags
}

func (upgradeCmd) Help() string {
	return example("upgrade playwright", "upgrade notes --to 1.4.2 --dry-run")
}

func (c upgradeCmd) request() (edit.Request, consentFlags) {
	return edit.Request{Action: edit.Upgrade, Server: c.Server, To: c.To}, c.consentFlags
}

func (c upgradeCmd) Run(a *app) error { return a.edit(c.request()) }

type removeCmd struct {
	Server string `arg:"" help:"The entry's exact name in .mcp.json."`
	consentFlags
}

func (removeCmd) Help() string { return example("remove redis", "remove redis --dry-run") }

func (c removeCmd) request() (edit.Request, consentFlags) {
	return edit.Request{Action: edit.Remove, Server: c.Server}, c.consentFlags
}

func (c removeCmd) Run(a *app) error { return a.edit(c.request()) }

type acceptCmd struct {
	Server string `arg:"" help:"The entry's name in .mcp.json."`
	consentFlags
}

func (acceptCmd) Help() string { return example("accept postgres") }

func (c acceptCmd) request() (edit.Request, consentFlags) {
	return edit.Request{Action: edit.Accept, Server: c.Server}, c.consentFlags
}

func (c acceptCmd) Run(a *app) error { return a.edit(c.request()) }
