package need

import (
	"slices"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/text"
)

// plugin takes a name, or name@marketplace.
func (c *Checker) plugin(id string) Result {
	plugin, installed := nearest(c.Loadout.Plugins, func(p inventory.Plugin) bool { return p.Name == id || strings.HasPrefix(p.Name, id+"@") })
	switch {
	case !installed:
		return c.absent(Result{Detail: "the plugin " + text.Name(id) + " is not installed", Setup: c.Host.Advice.InstallPlugin(id, c.Offers(), c.Caller.InSession)})
	case plugin.State == inventory.Active:
		return met(text.Name(strings.TrimSpace(plugin.Name + " " + plugin.Version)))
	case plugin.State == inventory.Disabled && c.Host.Advice.EnablePlugin != nil:
		return unmet("the plugin "+text.Name(plugin.Name)+" is disabled", "Enable the plugin", c.Host.Advice.EnablePlugin(plugin.Name, c.Caller.InSession))
	}
	return c.unusable(plugin.Item)
}

// component takes a skill's or an agent's name, with or without its plugin's.
// A command meets the need for a skill, since the model calls both alike.
func (c *Checker) component(n Need) Result {
	var builtInAgents, builtInSkills []string
	if c.Host.BuiltIns != nil {
		builtInAgents, builtInSkills = c.Host.BuiltIns()
	}
	components, ofHost := c.Loadout.Agents, builtInAgents
	if n.Kind == Skill {
		components, ofHost = slices.Concat(c.Loadout.Skills, c.Loadout.Commands), builtInSkills
	}
	found, exists := nearest(components, func(component inventory.Component) bool {
		_, short, _ := strings.Cut(component.Name, ":")
		return component.Name == n.Name || component.Alias == n.Name || component.Plugin != "" && short == n.Name
	})
	owner, _, qualified := strings.Cut(n.Name, ":")
	switch {
	case found.State == inventory.Active:
		return met(text.Name(found.Name) + " (" + string(found.Scope) + ")")
	case slices.Contains(ofHost, n.Name):
		return met("built into " + c.Host.Title)
	case exists:
		result := c.unusable(found.Item)
		result.Unknown = found.State == inventory.Pending // it may have loaded since
		return result
	case qualified && !c.plugin(owner).Met:
		return c.plugin(owner)
	}
	detail := "no such " + string(n.Kind) + " is installed" + text.DidYouMean(n.Name, inventory.Names(components, inventory.Active))
	return c.absent(unmet(detail, "Install a plugin that has it"+c.orWrite(n), diag.Command{}))
}

func (c *Checker) orWrite(n Need) string {
	if !catalog.IsPlainName(n.Name) {
		return ""
	}
	if n.Kind == Skill {
		return ", or write " + c.Host.Layout.Skills + "/" + n.Name + "/SKILL.md"
	}
	return ", or write " + c.Host.Layout.Agents + "/" + n.Name + c.Host.Layout.AgentExtension
}
