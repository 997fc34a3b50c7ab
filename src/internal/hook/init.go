package hook

import "strings"

// followInit repeats the matcher of hooks.json, which not every host applies.
func followInit(c *call) error {
	if name := c.event.CommandName; name == "init" || strings.HasSuffix(name, ":init") || strings.HasSuffix(name, "-init") {
		c.answer(reply{Context: "Once this init command has finished, use the capscout:mcp-discovery skill (/mcp-discover) to propose MCP servers for the project. It adds nothing without the user's consent."})
	}
	return nil
}
