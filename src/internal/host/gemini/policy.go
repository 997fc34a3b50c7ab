package gemini

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
)

// A rule's rank is its tier plus its own priority, which is below 1000.
const (
	extensionTier = 2000
	userTier      = 4000
	adminTier     = 5000
)

// policyRule is a rule of the host's policy engine, which hides the tools that
// it would always deny.
type policyRule struct {
	rank         int
	server, tool string // server is empty unless the rule names one
	removal      string // empty if the tool stays
}

// policy returns the rules of an interactive session in the default mode,
// strongest first.
func (r *reader) policy(extensions []scan.Bundle) []policyRule {
	admin := policyFiles(filepath.Join(r.systemFolder(), "policies"))
	if len(admin) == 0 {
		admin = policyFiles(r.paths("adminPolicyPaths")...)
	}
	user := r.paths("policyPaths")
	if len(user) == 0 {
		user = []string{scan.Under(r.home, "policies")}
	}
	rules := slices.Concat(r.readPolicies(adminTier, admin), r.readPolicies(userTier, policyFiles(user...)), r.settingsPolicy())
	for _, b := range extensions {
		if b.State == inventory.Active {
			rules = append(rules, r.readPolicies(extensionTier, policyFiles(scan.Under(b.Root, "policies")))...)
		}
	}
	slices.SortStableFunc(rules, func(a, b policyRule) int { return b.rank - a.rank })
	return rules
}

func (r *reader) paths(key string) []string {
	paths := r.union(key)
	for i, path := range paths {
		paths[i] = r.Resolve(r.Dir, path)
	}
	return paths
}

// policyFiles takes files and folders.
func policyFiles(paths ...string) (files []string) {
	for _, path := range paths {
		entries, _ := os.ReadDir(path) // none for a file
		for _, entry := range entries {
			files = append(files, filepath.Join(path, entry.Name()))
		}
		files = append(files, path)
	}
	return slices.DeleteFunc(files, func(file string) bool { return filepath.Ext(file) != ".toml" })
}

// settingsPolicy is the rules that the host makes of its settings, at its ranks.
func (r *reader) settingsPolicy() (rules []policyRule) {
	add := func(priority int, removal string, tools ...string) {
		for _, tool := range tools {
			rules = append(rules, policyRule{rank: userTier + priority, tool: tool, removal: removal})
		}
	}
	for _, list := range r.values("tools", "exclude") {
		excluded, _ := list.Strings()
		add(400, r.Removes("tools.exclude", list.Path()), excluded...)
	}
	add(350, "", withoutArguments(r.setting("tools", "confirmationRequired"))...)
	add(300, "", withoutArguments(r.setting("tools", "allowed"))...)
	if core := r.setting("tools", "core"); core.IsArray() {
		add(250, "", withoutArguments(core)...)
		add(240, "tools.core in "+r.Display(core.Path())+" does not list it", "*")
	}
	for _, servers := range r.values("mcpServers") {
		for _, entry := range servers.Members() {
			if entry.Get("trust").IsTrue() {
				add(200, "", toolMark+entry.Name+"_*")
			}
		}
	}
	for _, server := range r.union("mcp", "allowed") {
		add(100, "", toolMark+server+"_*")
	}
	return rules
}

// writtenRule is a [[rule]] of a policy file.
type writtenRule struct {
	ToolName        toolNames      `toml:"toolName"`
	MCPName         string         `toml:"mcpName"`
	Decision        string         `toml:"decision"`
	Priority        *int           `toml:"priority"`
	Modes           []string       `toml:"modes"`
	Interactive     *bool          `toml:"interactive"`
	Subagent        string         `toml:"subagent"`
	ArgsPattern     string         `toml:"argsPattern"`
	ToolAnnotations map[string]any `toml:"toolAnnotations"`
}

// toolNames is one name or a list of them.
type toolNames []string

// UnmarshalTOML passes over a value of any other kind.
func (t *toolNames) UnmarshalTOML(value any) error {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		if name, ok := item.(string); ok {
			*t = append(*t, name)
		}
	}
	return nil
}

func (w writtenRule) isValid() bool {
	return len(w.ToolName) > 0 && w.Priority != nil && *w.Priority >= 0 && *w.Priority < 1000 && slices.Contains([]string{"allow", "deny", "ask_user"}, w.Decision)
}

// bearsOnList is false for a rule of another mode or agent, and for a denial
// that holds only for some arguments or annotations.
func (w writtenRule) bearsOnList() bool {
	inSession := w.Subagent == "" && (w.Interactive == nil || *w.Interactive) && (len(w.Modes) == 0 || slices.Contains(w.Modes, "default"))
	return inSession && (w.Decision != "deny" || w.ArgsPattern == "" && len(w.ToolAnnotations) == 0)
}

// readPolicies skips a file with any fault, as the host does.
func (r *reader) readPolicies(tier int, paths []string) (rules []policyRule) {
	for _, path := range paths {
		var file struct {
			Rules []writtenRule `toml:"rule"`
		}
		if _, err := source.TOML(path, &file); err != nil || slices.ContainsFunc(file.Rules, func(w writtenRule) bool { return !w.isValid() }) {
			continue
		}
		for _, written := range file.Rules {
			if !written.bearsOnList() || tier == extensionTier && written.Decision == "allow" {
				continue
			}
			rule := policyRule{rank: tier + *written.Priority, server: written.MCPName}
			if written.Decision == "deny" {
				rule.removal = r.Removes("a deny rule", path)
			}
			for _, rule.tool = range written.ToolName {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

// rulesFor narrows the policy to one server. A name has no wildcard but those
// for every tool, every MCP tool and every tool of one server.
func rulesFor(policy []policyRule, server string) (rules inventory.ToolRules) {
	for _, p := range policy {
		rule := inventory.ToolRule{Fits: inventory.CalledName, Name: p.tool, Removal: p.removal}
		switch {
		case p.server != "" && p.server != server && (p.server != "*" || p.tool != "*"):
			continue
		case p.tool == "*", p.tool == toolMark+"*", p.tool == toolMark+server+"_*":
			rule.Fits, rule.Name = inventory.AnyTool, ""
		case p.server != "" && !strings.HasPrefix(p.tool, toolMark):
			rule.Name = toolMark + server + "_" + p.tool
		}
		rules = append(rules, rule)
	}
	return rules
}
