package claude

import (
	"strings"
	"sync"

	"capscout/src/internal/inventory"
)

const longestToolName = 128

func toolName(server, tool string) string {
	if name := inventory.QualifiedTool(server, tool); len(name) <= longestToolName {
		return name
	}
	return ""
}

// denials are the rules of permissions.deny that can take an MCP tool away.
type denials struct {
	patterns inventory.ToolRules
	removals map[string]string // by the rule's text
}

// toolFilters returns the filter of each server. A denial counts from every
// settings file, trusted or not, and no allow rule undoes it.
func (r *reader) toolFilters() func(server string) inventory.ToolFilter {
	read := sync.OnceValue(r.denials)
	return func(server string) inventory.ToolFilter {
		return func() []inventory.ToolRules {
			// The host reads a rule's server as ending at the first "__".
			alias := inventory.ToolAlias(server)
			start, _, _ := strings.Cut(alias, "__")
			for _, name := range []string{alias, start} {
				if removal := read().removals["mcp__"+name]; removal != "" {
					return []inventory.ToolRules{{{Removal: removal}}}
				}
			}
			return []inventory.ToolRules{read().patterns}
		}
	}
}

func (r *reader) denials() denials {
	found := denials{removals: map[string]string{}}
	for _, file := range r.settings {
		list := file.fields["permissions"].Get("deny")
		removal := r.Removes("permissions.deny", list.Path())
		for _, item := range list.Items() {
			if rule := item.Text(); mayDenyTool(rule) && found.removals[rule] == "" {
				found.removals[rule] = removal
				found.patterns = append(found.patterns, inventory.ToolRule{Fits: inventory.CalledPattern, Name: rule, Removal: removal})
			}
		}
	}
	return found
}

// mayDenyTool leaves out rules for the host's own tools, and rules with a
// character that no tool's name has, since * is the only wildcard. The host
// ignores one that starts in lower case and has no underscore, such as mcp*.
func mayDenyTool(rule string) bool {
	return !strings.ContainsAny(rule, `()?\`) && (strings.HasPrefix(rule, "*") || strings.HasPrefix(rule, "m") && strings.Contains(rule, "_"))
}
