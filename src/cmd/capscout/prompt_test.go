package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"capscout/src/internal/catalog"
)

// The gate turns down a change that does not fit the host's prompt.
func TestEveryCatalogServerCanBeAddedInASession(t *testing.T) {
	s := newScratch(t)
	servers, _ := catalog.LoadServers("")
	for _, id := range servers.IDs() {
		plan, err := s.command("add", id, "--dry-run", "--json").Output()
		if err != nil {
			t.Errorf("%s cannot be added: %v", id, err)
			continue
		}
		line := "capscout add " + id + " --approve " + gjson.GetBytes(plan, "digest").Str
		hook := s.command("hook", "gate")
		hook.Env = append(hook.Env, "CLAUDECODE=1")
		hook.Stdin = strings.NewReader(s.encode(json.Marshal, map[string]any{"session_id": "s", "cwd": s.dir, "tool_input": map[string]string{"command": line}}))
		if reply, _ := hook.Output(); gjson.GetBytes(reply, "hookSpecificOutput.permissionDecision").Str != "ask" {
			t.Errorf("%s: %s", id, reply)
		}
	}
}
