//go:build e2e && unix

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestEachBrokenEntryConnectsAfterOneFix(t *testing.T) {
	t.Parallel()
	w := worldThatWaitsForServers(t)
	w.Trust()
	routes := http.NewServeMux()
	routes.Handle("/{name}/mcp", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server {
		return mcp.NewServer(&mcp.Implementation{Name: "m", Version: "1"}, nil)
	}, nil))
	remote := httptest.NewServer(routes)
	t.Cleanup(remote.Close)
	w.Write("server.js", unusualServer)
	w.Write("~/needs-port.js", `if (process.env.PORT != "8080") process.exit(1)`+unusualServer)
	w.Merge("~/.claude/settings.json", `{"enableAllProjectMcpServers": true}`)
	w.Write(".mcp.json", `{"servers": {"misplaced": {"command": "node", "args": ["server.js", "misplaced"]}}}`)
	w.Merge("~/.claude.json", fmt.Sprintf(`{"mcpServers": {
		"joined":  {"command": "node server.js joined"},
		"editors": {"command": "node", "args": ["${workspaceFolder}/server.js", "editors"]},
		"several": {"command": "node", "args": "~/needs-port.js", "environment": {"PORT": 8080}},
		"untyped": {"url": "%[1]s/untyped/mcp"},
		"address": {"command": "%[1]s/address/mcp"},
		"legacy":  {"type": "sse", "url": "%[1]s/legacy/mcp"}}}`, remote.URL))
	names := []string{"misplaced", "joined", "editors", "several", "untyped", "address", "legacy"}

	before := w.Print("hi")
	w.Run(Launcher(), "doctor", "legacy", "--probe") // only a probe can tell its transport
	for _, name := range names {
		approve(w, "fix", name)
	}
	after := w.Print("hi")
	for _, name := range names {
		if was, is := serverStatus(before, name), serverStatus(after, name); was == "connected" || is != "connected" {
			t.Errorf("%s was %q before the fix, and is %q after it", name, was, is)
		}
	}
}
