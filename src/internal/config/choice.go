package config

import (
	"cmp"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/source"
)

// Via is the kind of thing that provides a capability.
type Via string

// The kinds, as they stand in the file and open a resolution.
const (
	ExistingServer  Via = "existing-mcp"
	CompanionPlugin Via = "companion-plugin"
	AddServer       Via = "add-mcp"
	Markdown        Via = "builtin-markdown"
	None            Via = "none"
)

// Choice is how one capability is provided.
type Choice struct {
	Via    Via
	Plugin string // for CompanionPlugin
	Server string // for AddServer: catalog ids, joined by +
	Alias  string // the server of every Pick that names none of its own
	Picks  []Pick

	Mistake diag.Problem // why the file's choice cannot be followed, when there is no Via
}

// Pick is the tool that plays one role.
type Pick struct {
	Role  string // empty when the capability has only one
	Alias string
	Tool  string
}

// Resolution is the choice in one word, as resolve shows it and choose takes it.
func (c Choice) Resolution() string {
	switch c.Via {
	case ExistingServer:
		return string(c.Via) + ":" + strings.Join(c.Aliases(), "+")
	case CompanionPlugin:
		return string(c.Via) + ":" + c.Plugin
	case AddServer:
		return string(c.Via) + ":" + c.Server
	}
	return string(c.Via)
}

// ServerIDs returns the catalog servers that the choice adds.
func (c Choice) ServerIDs() []string {
	return strings.FieldsFunc(c.Server, func(r rune) bool { return r == '+' })
}

// Aliases returns the servers that the choice uses, each once.
func (c Choice) Aliases() []string {
	var aliases []string
	for _, pick := range append([]Pick{{Alias: c.Alias}}, c.Picks...) {
		if pick.Alias != "" && !slices.Contains(aliases, pick.Alias) {
			aliases = append(aliases, pick.Alias)
		}
	}
	return aliases
}

// Pick returns what was saved for a role, which may be only its server.
func (c Choice) Pick(role string) Pick {
	for _, pick := range c.Picks {
		if pick.Role == role {
			pick.Alias = cmp.Or(pick.Alias, c.Alias)
			return pick
		}
	}
	return Pick{Role: role, Alias: c.Alias}
}

// readChoice understands the three places for a tool: "tool", "<role>-tool"
// and, for a role on a server of its own, "<role>": {"alias", "tool"}.
func readChoice(node source.Node) Choice {
	if problem, found := choiceMistake(node); found {
		return mistaken(problem)
	}
	choice := Choice{Via: Via(node.Get("via").Text()), Plugin: node.Get("plugin").Text(), Server: node.Get("server").Text(), Alias: node.Get("alias").Text()}
	for _, member := range node.Members() {
		switch role, isTool := strings.CutSuffix("-"+member.Name, "-tool"); {
		case isTool && member.IsString():
			choice.Picks = append(choice.Picks, Pick{Role: strings.TrimPrefix(role, "-"), Tool: member.Text()})
		case member.Get("alias").IsString():
			choice.Picks = append(choice.Picks, Pick{member.Name, member.Get("alias").Text(), member.Get("tool").Text()})
		}
	}
	return choice
}

// PluginName drops the marketplace from name@marketplace.
func PluginName(id string) string {
	name, _, _ := strings.Cut(id, "@")
	return name
}
