package scan

import (
	"capscout/src/internal/inventory"
)

// Removes is the reason given to a tool that a setting in a file takes away.
func (r *Reader) Removes(setting, path string) string {
	return setting + " in " + r.Display(path) + " takes it away"
}

// Only is the rules of a setting that lists the tools that stay, by their own names.
func (r *Reader) Only(setting, path string, names []string) inventory.ToolRules {
	return append(ToolRules(inventory.OwnName, names, ""), inventory.ToolRule{Removal: setting + " in " + r.Display(path) + " does not list it"})
}

// Except is the rules of a setting that lists the tools that go, by their own names.
func (r *Reader) Except(setting, path string, names []string) inventory.ToolRules {
	return ToolRules(inventory.OwnName, names, r.Removes(setting, path))
}

// ToolRules makes a rule of each name.
func ToolRules(fits inventory.ToolMatch, names []string, removal string) inventory.ToolRules {
	rules := make(inventory.ToolRules, len(names))
	for i, name := range names {
		rules[i] = inventory.ToolRule{Fits: fits, Name: name, Removal: removal}
	}
	return rules
}
