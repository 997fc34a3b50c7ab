package claude

import (
	"strings"

	"capscout/src/internal/inventory"
	"capscout/src/internal/text"
)

// RemoveCommand is the line by which Claude Code removes a server of its own
// local, project or user scope.
func RemoveCommand(server inventory.Server) string {
	if strings.HasPrefix(server.Name, "-") {
		return text.Shell("claude", "mcp", "remove", "-s", string(server.Scope), "--", server.Name)
	}
	return text.Shell("claude", "mcp", "remove", server.Name, "-s", string(server.Scope))
}
