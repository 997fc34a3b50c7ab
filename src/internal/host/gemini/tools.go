package gemini

import (
	"slices"
	"strings"
	"sync"

	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
)

const (
	toolMark        = "mcp_"
	longestToolName = 63
	keptAtEachEnd   = 30 // of a longer name
)

func spell(name string) string { return inventory.Underscored(name, "-.:") }

func toolPrefix(server string) string {
	return toolMark + spell(strings.TrimPrefix(server+"_", toolMark))
}

func toolName(server, tool string) string {
	name := toolPrefix(server) + spell(tool)
	if len(name) > longestToolName {
		return name[:keptAtEachEnd] + "..." + name[len(name)-keptAtEachEnd:]
	}
	return name
}

// toolFilters returns the filter of a server, given its entry in the settings and
// its extension's. Either may be absent.
func (r *reader) toolFilters(extensions []scan.Bundle) func(server string, own, base source.Node) inventory.ToolFilter {
	policy := sync.OnceValue(func() []policyRule { return r.policy(extensions) })
	exclusions := sync.OnceValue(func() inventory.ToolRules { return r.exclusions(extensions) })
	return func(server string, own, base source.Node) inventory.ToolFilter {
		return func() []inventory.ToolRules {
			lists := r.entryFilter(own)
			// An entry that can start is started before it is merged with the extension's.
			if !scan.First(own.Get("command"), own.Get("url"), own.Get("httpUrl")).Exists() {
				lists = append(lists, r.entryFilter(base)...)
			}
			// An excluded name without its prefix counts for every server.
			short := slices.Clone(exclusions())
			for i := range short {
				short[i].Name = toolPrefix(server) + short[i].Name
			}
			return append(lists, exclusions(), short, rulesFor(policy(), server))
		}
	}
}

func (r *reader) entryFilter(entry source.Node) []inventory.ToolRules {
	excluded, _ := entry.Get("excludeTools").Strings()
	lists := []inventory.ToolRules{r.Except("excludeTools", entry.Path(), excluded)}
	if included := entry.Get("includeTools"); included.IsArray() {
		lists = append(lists, r.Only("includeTools", entry.Path(), withoutArguments(included)))
	}
	return lists
}

// withoutArguments reads a list whose items may be written as tool(arguments).
func withoutArguments(list source.Node) []string {
	names, _ := list.Strings()
	for i, name := range names {
		names[i], _, _ = strings.Cut(name, "(")
	}
	return names
}

// exclusions are exact names, which no policy brings back.
func (r *reader) exclusions(extensions []scan.Bundle) (rules inventory.ToolRules) {
	add := func(setting string, list source.Node) {
		names, _ := list.Strings()
		rules = append(rules, scan.ToolRules(inventory.CalledName, names, r.Removes(setting, list.Path()))...)
	}
	for _, list := range r.values("tools", "exclude") {
		add("tools.exclude", list)
	}
	for _, b := range extensions {
		if b.State == inventory.Active {
			add("excludeTools", b.Manifest.Get("excludeTools"))
		}
	}
	return rules
}
