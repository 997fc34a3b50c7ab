package cli

import (
	"capscout/src/internal/host"
	"capscout/src/internal/report"
	"capscout/src/internal/resolve"
)

// capabilityFlags are shared by resolve, choose and which.
type capabilityFlags struct {
	hostFlag
	configFlag
	Inventory string `help:"Use the servers in this mcp-inventory.json instead of this machine's." placeholder:"FILE"`
}

func (f capabilityFlags) resolver(a *app) (*resolve.Resolver, error) {
	loadout := host.Read(a.machine, f.chosen(a.machine))
	resolver, problems, err := resolve.Request{Machine: a.machine, Data: a.data, Loadout: loadout, Config: f.Config, Inventory: f.Inventory, Patient: true}.Gather()
	if f.Inventory == "" {
		a.warn(loadout.Warnings...)
	}
	a.warn(problems...)
	return resolver, err
}

type resolveCmd struct {
	Capabilities []string `arg:"" help:"Resolve only these, and show every candidate." name:"capability" optional:""`
	All          bool     `help:"Give the gaps that nothing needs a row each, too."`
	capabilityFlags
}

func (resolveCmd) Help() string {
	return example("resolve", "resolve email-send crm", "resolve --inventory mcp-inventory.json --json")
}

func (c resolveCmd) Run(a *app) error {
	resolver, err := c.resolver(a)
	if err != nil {
		return err
	}
	plan, err := resolver.Resolve(c.Capabilities...)
	if err != nil {
		return err
	}
	return a.emit(plan, func(page *report.Page) { page.Resolutions(plan, c.All, len(c.Capabilities) > 0) })
}
