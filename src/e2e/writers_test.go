//go:build e2e

package e2e

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"capscout/src/internal/host/hosts"
	"capscout/src/internal/inventory"
)

func TestEachHostConnectsToServersCopiedFromClaudeCode(t *testing.T) {
	t.Parallel()
	const key, token = "k 1'*;`id`", "bearer-value"
	for _, id := range []string{"codex", "gemini", "copilot", "opencode"} {
		for _, scope := range []inventory.Scope{inventory.Project, inventory.User} {
			t.Run(id+" "+string(scope), func(t *testing.T) {
				t.Parallel()
				s := newStage(t, id)
				guarded := httptest.NewServer(behindToken(token, s))
				t.Cleanup(guarded.Close)
				s.Env["TEAM_NOTES_KEY"], s.Env["NOTES_TOKEN"], s.Env["COPILOT_ALLOW_ALL"] = key, token, "true"
				own := object{}
				if id == "codex" { // its first request waits only for the servers that it requires
					s.Write("../slow.js", `setTimeout(() => require("./recorder.js"), 5000)`)
					own["slow"] = s.local("slow", "s", nil, object{}, object{"args": []string{s.Root + "/slow.js", s.Root + "/slow.json", "s"}})
					s.config["projects"] = object{s.Project: object{"trust_level": "trusted"}}
				}
				s.configure(own)
				s.Write("~/.claude.json", Encode(t, object{"mcpServers": object{
					"notes": object{
						"command": "node", "args": []string{s.Root + "/recorder.js", s.Root + "/local.json", "find", "--dir=${NOTES_DIR:-.}", `a "b" \ 'c'`},
						"env": object{"API_KEY": "${TEAM_NOTES_KEY}", "MODE": "safe"}, "timeout": 120000, "description": "Notes",
					},
					"hosted": object{"type": "http", "url": guarded.URL + "/mcp", "headers": object{"Authorization": "Bearer ${NOTES_TOKEN}", "X-Var-Key": "${TEAM_NOTES_KEY}"}},
					// A host may refuse its whole file over a further key that is spelled wrongly.
					"login": object{"type": "http", "url": guarded.URL + "/mcp", "oauth": object{"clientId": "c", "callbackPort": 18765, "scopes": "read write"}},
				}}))
				for _, name := range []string{"notes", "hosted", "login"} {
					approve(s.World, "copy", name, "--host", "claude", "--into", id, "--scope", string(scope))
				}

				output := s.Run(id, s.session...)
				if offered := s.offeredTools(); !slices.Contains(offered, hosts.Find(id).ToolNames.Name("notes", "find")) {
					t.Fatalf("the model was offered %q:\n%s%s", offered, output.Stdout, output.Stderr)
				}
				got := s.received([]string{"0", "1", "API_KEY", "MODE"})
				want := map[string]string{"variable API_KEY": key, "variable MODE": "safe", "header X-Var-Key": key, "argument 0": "--dir=.", "argument 1": `a "b" \ 'c'`}
				if !maps.Equal(got, want) {
					t.Errorf("the servers got %q", got)
				}
			})
		}
	}
}

func behindToken(token string, server http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		server.ServeHTTP(w, r)
	}
}
