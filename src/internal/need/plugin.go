package need

import (
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/text"
)

// plugin takes a name, or name@marketplace.
func (c *Checker) plugin(id string) Result {
	plugin, installed := nearest(c.Loadout.Plugins, func(p inventory.Plugin) bool { return p.Name == id || strings.HasPrefix(p.Name, id+"@") })
	switch {
	case !installed && strings.Contains(id, " "): // it may be a sentence, and stays out of our advice
		return c.absent(unmet("no such plugin is installed", "Correct its name, which cannot hold a space", diag.Command{}))
	case !installed:
		return c.absent(Result{Detail: "the plugin " + text.Name(id) + " is not installed", Setup: c.Host.Advice.InstallPlugin(id, c.Offers(), c.Caller.InSession)})
	case plugin.State == inventory.Active:
		return met(text.Name(strings.TrimSpace(plugin.Name + " " + plugin.Version)))
	case plugin.State == inventory.Disabled && c.Host.Advice.EnablePlugin != nil:
		return unmet("the plugin "+text.Name(plugin.Name)+" is disabled", "Enable the plugin", c.Host.Advice.EnablePlugin(plugin.Name, c.Caller.InSession))
	}
	return c.unusable(plugin.Item)
}
