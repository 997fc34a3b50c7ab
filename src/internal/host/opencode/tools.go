package opencode

import (
	"cmp"
	"slices"
	"sync"

	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
)

const inlinePermission = "OPENCODE_PERMISSION"

func spell(name string) string { return inventory.Underscored(name, "-") }

func toolPrefix(server string) string { return spell(server) + "_" }

func toolName(server, tool string) string { return toolPrefix(server) + spell(tool) }

// permissions is an object merged over the layers. Order decides, and a key that
// a later layer repeats keeps its first place.
type permissions struct {
	keys   []string
	values map[string]*permission
}

// permission is an action for a key, or an action for each pattern of its input.
type permission struct {
	setting string
	value   source.Node
	inputs  permissions
}

func (p *permissions) at(key string) *permission {
	if p.values == nil {
		p.values = map[string]*permission{}
	}
	if p.values[key] == nil {
		p.keys, p.values[key] = append(p.keys, key), &permission{}
	}
	return p.values[key]
}

func (p *permissions) merge(setting string, object source.Node) {
	members := object.Members()
	if object.IsString() {
		members = []source.Member{{Name: "*", Node: object}}
	}
	for _, member := range members {
		merged := p.at(member.Name)
		if merged.setting, merged.value = setting, member.Node; member.IsObject() {
			merged.inputs.merge(setting, member.Node)
		} else {
			merged.inputs = permissions{}
		}
	}
}

// toolFilter is the same for every server: the rules of the top level, and then
// those of the agent that a session starts with. The last that fits decides.
func (r *reader) toolFilter() inventory.ToolFilter {
	return sync.OnceValue(func() []inventory.ToolRules {
		var configs, agents []source.Node
		agent := "build"
		for _, l := range r.layers {
			if l.active() {
				configs, agent = append(configs, l.config), cmp.Or(l.config.Get("default_agent").Text(), agent)
			}
		}
		var top, own permissions
		for _, config := range configs {
			top.merge(`"tools"`, config.Get("tools"))
			agents = append(agents, config.Get("agent", agent))
		}
		for _, config := range configs {
			top.merge(`"permission"`, config.Get("permission"))
		}
		inline, _ := source.ParseJSON(inlinePermission, []byte(r.Setting(inlinePermission)), source.Strict) // a faulty one adds no rule
		top.merge("a rule", inline)
		for _, settings := range agents {
			own.merge(`the default agent's "tools"`, settings.Get("tools"))
			own.merge(`the default agent's "permission"`, settings.Get("permission"))
		}
		return []inventory.ToolRules{scan.Reversed(slices.Concat(r.toolRules(top), r.toolRules(own)))}
	})
}

// toolRules hides a tool only where the last word on it denies every input.
func (r *reader) toolRules(p permissions) (rules inventory.ToolRules) {
	for _, key := range p.keys {
		last, input := p.values[key], "*"
		if inputs := last.inputs; len(inputs.keys) > 0 {
			input = inputs.keys[len(inputs.keys)-1]
			last = inputs.values[input]
		} else if last.value.IsObject() {
			continue
		}
		rule := inventory.ToolRule{Fits: inventory.CalledPattern, Name: key}
		if input == "*" && (last.value.Text() == "deny" || scan.IsFalse(last.value)) {
			rule.Removal = r.Removes(last.setting, last.value.Path())
		}
		rules = append(rules, rule)
	}
	return rules
}
