package claude

import (
	"slices"

	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
)

// rule is one item of allowedMcpServers or deniedMcpServers.
type rule struct {
	name, url string
	command   []string
	file      string
}

// policy is which servers may run at all.
type policy struct {
	denied, allowed []rule
	allowlist       string // the file that has one; even an empty list restricts
}

func policyIn(files settings) policy {
	allowing := files
	if managed := files.only(settingsFile.isManaged); managed.scalar("allowManagedMcpServersOnly").IsTrue() {
		allowing = managed
	}
	allowing = allowing.only(func(f settingsFile) bool { return f.fields["allowedMcpServers"].IsArray() })
	return policy{
		denied:    files.rules("deniedMcpServers"),
		allowed:   allowing.rules("allowedMcpServers"),
		allowlist: allowing.scalar("allowedMcpServers").Path(),
	}
}

func (s settings) rules(key string) []rule {
	var rules []rule
	for _, file := range s {
		for _, item := range file.fields[key].Items() {
			command, _ := item.Get("serverCommand").Strings()
			rules = append(rules, rule{item.Get("serverName").Text(), item.Get("serverUrl").Text(), command, item.Path()})
		}
	}
	return rules
}

// applyPolicy blocks servers. A repository cannot keep out those that the
// organisation provides, and a managed entry with no variables needs no
// place on an allowlist.
func (r *reader) applyPolicy(servers []inventory.Server) {
	usual := policyIn(r.settings)
	provided := policyIn(r.only(func(f settingsFile) bool { return !f.inRepository() }))
	provided.allowed = usual.allowed
	managedPlugins := r.only(settingsFile.isManaged).merged("enabledPlugins")
	for i := range servers {
		server := &servers[i]
		switch {
		case server.Scope == inventory.Managed && !server.Launch.ExpandsInTarget():
			r.enforce(policy{denied: provided.denied}, server)
		case server.Scope == inventory.Managed, managedPlugins[server.Plugin].IsTrue():
			r.enforce(provided, server)
		default:
			r.enforce(usual, server)
		}
	}
}

func (r *reader) enforce(p policy, server *inventory.Server) {
	matches := func(rule rule) bool {
		return rule.name != "" && rule.name == server.Name ||
			rule.command != nil && server.Launch.RunsExactly(r, rule.command) ||
			rule.url != "" && server.Launch.URLMatches(r, rule.url)
	}
	if i := slices.IndexFunc(p.denied, matches); i >= 0 {
		server.Mark(inventory.Blocked, "deniedMcpServers in "+r.Display(p.denied[i].file)+" matches it")
	}
	if p.allowlist != "" && !slices.ContainsFunc(p.allowing(server.Transport), matches) {
		server.Mark(inventory.Blocked, "allowedMcpServers in "+r.Display(p.allowlist)+" does not match it")
	}
}

// allowing returns the rules that can admit a server. Once any rule names a
// command, or a URL, a name no longer admits a server of that kind.
func (p policy) allowing(transport launch.Transport) []rule {
	exact := slices.DeleteFunc(slices.Clone(p.allowed), func(rule rule) bool {
		if transport == launch.Stdio {
			return rule.command == nil
		}
		return rule.url == ""
	})
	if len(exact) > 0 {
		return exact
	}
	return p.allowed
}
