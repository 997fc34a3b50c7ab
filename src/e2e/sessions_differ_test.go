//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"
)

// touching is an entry that leaves a file in the project when a host starts it.
func touching(w *World, name, more string) string {
	return fmt.Sprintf(`%q: {"command": "touch", "args": [%q]%s}`, name, w.Path(name), more)
}

// startedAsReported checks each server's state against the file that it leaves.
func startedAsReported(t *testing.T, w *World, host string, want map[string]bool) {
	t.Helper()
	servers := gjson.Get(w.Capscout("discover", "--host", host, "--json"), "servers")
	for name, runs := range want {
		if state := servers.Get(fmt.Sprintf(`#(name==%q).state`, name)).Str; (state == "active") != runs || w.Exists(name) != runs {
			t.Errorf("%s: capscout says %q, the session started it: %t, want %t", name, state, w.Exists(name), runs)
		}
	}
}

// `copilot mcp list` shows a "disabled" entry as on, and fails on the user's file.
func TestCapscoutFollowsCopilotsSessionWhereItsListingDiffers(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Write("~/.copilot/config.json", fmt.Sprintf(`{"trustedFolders": [%q]}`, w.Project))
	w.Write("~/.copilot/mcp-config.json", "{"+touching(w, "unwrapped", "")+"}")
	w.Write(".mcp.json", "{"+touching(w, "on", "")+","+touching(w, "off", `, "disabled": true`)+"}")
	copilotSession(w)
	startedAsReported(t, w, "copilot", map[string]bool{"on": true, "off": false, "unwrapped": false})
}

// `gemini mcp list` shows them all as blocked.
func TestCapscoutFollowsGeminisSessionWhereItsListingDiffers(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Write("~/.gemini/settings.json", `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "mcp": {"allowed": [], "excluded": ["CASE", "exact"]},
		"mcpServers": {`+touching(w, "plain", "")+","+touching(w, "case", "")+","+touching(w, "exact", "")+","+touching(w, "number-in-env", `, "env": {"PORT": 1}`)+`,
		"1": {"command": "touch", "args": [1]}}}`)
	w.Env["GEMINI_CLI_TRUST_WORKSPACE"], w.Env["GEMINI_API_KEY"], w.Env["GOOGLE_GEMINI_BASE_URL"] = "true", "dummy", w.Model.url
	w.Run("gemini", "--model", "mock", "-p", "hi") // the model's 404 ends it, after the servers have started
	startedAsReported(t, w, "gemini", map[string]bool{"plain": true, "case": true, "exact": false, "number-in-env": false, "1": true})
}
