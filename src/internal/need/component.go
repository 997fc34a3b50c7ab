package need

import (
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// component takes a skill's or an agent's name, with or without its plugin's. It
// also returns the one that is loaded from a file, whose own needs are still to
// be checked.
func (c *Checker) component(n Need) (Result, *inventory.Component) {
	var builtIn []string
	if c.Host.BuiltIns != nil {
		agents, skills := c.Host.BuiltIns()
		builtIn = map[Kind][]string{Agent: agents, Skill: skills}[n.Kind]
	}
	found, exists := nearest(c.answeringTo(n), func(inventory.Component) bool { return true })
	owner, _, qualified := strings.Cut(n.Name, ":")
	switch {
	case found.State == inventory.Active:
		return met(text.Name(found.Name) + " (" + string(found.Scope) + ")"), &found
	case slices.Contains(builtIn, n.Name):
		return met("built into " + c.Host.Title), nil
	case exists:
		result := c.unusable(found.Item)
		result.Unknown = found.State == inventory.Pending // it may have loaded since
		return result, nil
	case qualified && !c.plugin(owner).Met:
		return c.plugin(owner), nil
	}
	hint := c.didYouMean(n.Name, func() []string { return inventory.Names(c.components(n.Kind), inventory.Active) })
	return c.absent(unmet("no such "+string(n.Kind)+" is installed"+hint, "Install a plugin that has it"+c.orWrite(n), diag.Command{})), nil
}

// components counts a command as a skill, since the model calls both alike.
func (c *Checker) components(kind Kind) []inventory.Component {
	if kind == Agent {
		return c.Loadout.Agents
	}
	return slices.Concat(c.Loadout.Skills, c.Loadout.Commands)
}

// answeringTo returns the components that go by a need's name.
func (c *Checker) answeringTo(n Need) []inventory.Component {
	if c.byName != nil {
		return c.byName[n]
	}
	c.byName = map[Need][]inventory.Component{}
	for _, kind := range []Kind{Skill, Agent} {
		for _, component := range c.components(kind) {
			names := []string{component.Name, component.Alias}
			if _, short, _ := strings.Cut(component.Name, ":"); component.Plugin != "" {
				names = append(names, short)
			}
			for _, name := range names {
				c.byName[Need{kind, name}] = append(c.byName[Need{kind, name}], component)
			}
		}
	}
	return c.byName[n]
}

func (c *Checker) orWrite(n Need) string {
	if !text.IsIdentifier(n.Name) || strings.ContainsAny(n.Name, ":@/") {
		return ""
	}
	if n.Kind == Skill {
		return ", or write " + c.Host.Layout.Skills + "/" + n.Name + "/SKILL.md"
	}
	return ", or write " + c.Host.Layout.Agents + "/" + n.Name + c.Host.Layout.AgentExtension
}

// ownServers returns the servers that an agent's frontmatter defines for it alone.
func (c *Checker) ownServers(agent inventory.Component, front source.Frontmatter) []inventory.Server {
	return scan.AgentServers(inventory.Item{Source: agent.Source}, front.JSON("mcpServers"), c.Host.Dialect)
}

// OwnServerFaults returns a result for each of a component's own servers that is
// malicious, or that it requires and cannot rely on.
func (c *Checker) OwnServerFaults(component inventory.Component, d Declaration) (results []Result) {
	for _, server := range d.Servers {
		n, fault := Need{MCP, server.Name}, c.fitness().Malware(server)
		if slices.ContainsFunc(component.Requires, func(written string) bool { parsed, _ := Parse(written); return parsed == n }) {
			fault = c.fitness().Of(server, false)
		}
		if fault.Found() {
			result := unmet("its own server "+fault.Cause, "In "+c.Machine.Display(server.Source)+", "+fault.Advice, diag.Command{})
			result.Need = n
			results = append(results, result)
		}
	}
	return results
}
