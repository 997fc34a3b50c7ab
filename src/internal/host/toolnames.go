package host

import (
	"slices"
	"strings"

	"capscout/src/internal/inventory"
)

// ToolNames is how a host names the tools of MCP servers to its model.
type ToolNames struct {
	// Mark begins every such name, and no name of the host's own tools. It is
	// empty where nothing tells them apart.
	Mark string
	// Prefix is all that stands before a tool's own name.
	Prefix func(server string) string
	// Name is empty for a tool that the host cannot name, and so leaves out.
	Name func(server, tool string) string
	// Settle changes or empties each Called name that clashes with another.
	Settle func([]inventory.Toolset)
}

// Assign gives every tool the name that the model calls it by, or an empty one
// if the host leaves it out.
func (n ToolNames) Assign(sets []inventory.Toolset) {
	for _, set := range sets {
		for i, tool := range set.Tools {
			set.Tools[i].Called = n.Name(set.Alias, tool.Name)
		}
	}
	n.Settle(sets)
}

// Bare takes the prefix off a name that is sure to have one. It knows the host's
// own where that has a Mark, and mcp__server__ in every host.
func (n ToolNames) Bare(server, name string) string {
	if bare, found := strings.CutPrefix(name, inventory.ToolPrefix(server)); found || n.Mark == "" {
		return bare
	}
	return strings.TrimPrefix(name, n.Prefix(server))
}

// FirstStays settles a clash by leaving out the later tools.
func FirstStays(sets []inventory.Toolset) { keepFirst(allTools(sets)) }

// LastStays settles a clash by leaving out the earlier tools.
func LastStays(sets []inventory.Toolset) {
	tools := allTools(sets)
	slices.Reverse(tools)
	keepFirst(tools)
}

// allTools passes over a server that failed, since the host has no tools from it.
func allTools(sets []inventory.Toolset) (tools []*inventory.Tool) {
	for _, set := range sets {
		for i := 0; i < len(set.Tools) && set.Reachable(); i++ {
			tools = append(tools, &set.Tools[i])
		}
	}
	return tools
}

func keepFirst(tools []*inventory.Tool) {
	taken := make(map[string]bool, len(tools))
	for _, tool := range tools {
		if taken[tool.Called] {
			tool.Called = ""
		}
		taken[tool.Called] = true
	}
}
