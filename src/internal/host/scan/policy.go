package scan

import (
	"slices"

	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
)

// rule is one item of allowedMcpServers or deniedMcpServers.
type rule struct {
	name, url string
	command   []string
	file      string
}

// Policy is which servers may run at all, in Claude Code and Copilot CLI.
type Policy struct {
	denied, allowed []rule
	allowlist       string
}

// NewPolicy takes the items of both lists, and the file that has an allowlist
// if any does: even an empty one restricts.
func NewPolicy(denied, allowed []source.Node, allowlist string) Policy {
	return Policy{parseRules(denied), parseRules(allowed), allowlist}
}

func parseRules(items []source.Node) []rule {
	var rules []rule
	for _, item := range items {
		command, _ := item.Get("serverCommand").Strings()
		rules = append(rules, rule{item.Get("serverName").Text(), item.Get("serverUrl").Text(), command, item.Path()})
	}
	return rules
}

// Enforce blocks a server that the policy forbids.
func (r *Reader) Enforce(p Policy, server *inventory.Server) {
	matches := func(rule rule) bool {
		return rule.name != "" && rule.name == server.Name ||
			rule.command != nil && server.Launch.RunsExactly(r, rule.command) ||
			rule.url != "" && server.Launch.URLMatches(r, rule.url)
	}
	if i := slices.IndexFunc(p.denied, matches); i >= 0 {
		server.Mark(inventory.Blocked, diag.Fault{Cause: "deniedMcpServers in " + r.Display(p.denied[i].file) + " matches it"})
	}
	if p.allowlist != "" && !slices.ContainsFunc(p.allowing(server.Transport), matches) {
		server.Mark(inventory.Blocked, diag.Fault{Cause: "allowedMcpServers in " + r.Display(p.allowlist) + " does not match it"})
	}
}

// allowing returns the rules that can admit a server. Once any rule names a
// command, or a URL, a name no longer admits a server of that kind.
func (p Policy) allowing(transport launch.Transport) []rule {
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
