package need

import (
	"slices"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/text"
)

// plugin takes a name, or name@marketplace.
func (c *Checker) plugin(id string) Result {
	plugin, installed := nearest(c.loadout.Plugins, func(p inventory.Plugin) bool { return p.Name == id || strings.HasPrefix(p.Name, id+"@") })
	switch {
	case !installed:
		return c.absent(c.pluginToInstall(id))
	case plugin.State == inventory.Active:
		return met(text.Name(strings.TrimSpace(plugin.Name + " " + plugin.Version)))
	case plugin.State == inventory.Disabled && plugin.Host == machine.Claude:
		return unmet("the plugin "+text.Name(plugin.Name)+" is disabled", "Enable the plugin", c.pluginCommand("enable", plugin.Name))
	}
	return c.unusable(plugin.Item)
}

func (c *Checker) pluginToInstall(id string) Result {
	detail := "the plugin " + text.Name(id) + " is not installed"
	switch c.loadout.Host {
	case machine.Codex:
		return unmet(detail, "Install the plugin", text.Shell("codex", "plugin", "add", id))
	case machine.Copilot:
		return unmet(detail, "Install the plugin", text.Shell("copilot", "plugin", "install", id))
	case machine.Gemini:
		return unmet(detail, "Install the extension from its repository with gemini extensions install", "")
	case machine.OpenCode:
		return unmet(detail, `Add it to "plugin" in opencode.json`, "")
	}
	name, marketplace, qualified := strings.Cut(id, "@")
	offering := c.offers()[name]
	if offering == "" {
		return unmet(detail, "Add its marketplace with "+c.pluginCommand("marketplace", "add")+", then install it", c.pluginCommand("install", id))
	}
	if !qualified {
		marketplace = offering
	}
	return unmet(detail, "Install the plugin", c.pluginCommand("install", name+"@"+marketplace))
}

func (c *Checker) pluginCommand(words ...string) string {
	if c.machine.InClaudeSession() {
		return "/plugin " + text.Shell(words...)
	}
	return "claude plugin " + text.Shell(words...)
}

// component takes a skill's or an agent's name, with or without its plugin's.
// A command meets the need for a skill, since the model calls both alike.
func (c *Checker) component(n Need) Result {
	var builtIn catalog.BuiltIns
	if c.loadout.Host == machine.Claude {
		builtIn = catalog.ClaudeBuiltIns()
	}
	components, ofHost := c.loadout.Agents, builtIn.Agents
	if n.Kind == Skill {
		components, ofHost = slices.Concat(c.loadout.Skills, c.loadout.Commands), builtIn.Skills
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
		return met("built into Claude Code")
	case exists:
		result := c.unusable(found.Item)
		result.Unknown = found.State == inventory.Pending // it may have loaded since
		return result
	case qualified && !c.plugin(owner).Met:
		return c.plugin(owner)
	}
	detail := "no such " + string(n.Kind) + " is installed" + text.DidYouMean(n.Name, inventory.Names(components, inventory.Active))
	return c.absent(unmet(detail, "Install a plugin that has it"+c.orWrite(n), ""))
}

func (c *Checker) orWrite(n Need) string {
	if c.loadout.Host != machine.Claude || !catalog.IsPlainName(n.Name) {
		return ""
	}
	if n.Kind == Skill {
		return ", or write .claude/skills/" + n.Name + "/SKILL.md"
	}
	return ", or write .claude/agents/" + n.Name + ".md"
}
