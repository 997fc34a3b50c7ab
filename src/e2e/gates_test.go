//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"capscout/src/internal/host/hosts"
	"capscout/src/internal/inventory"
)

func dispatch(agent string) Turn {
	return Call("Agent", map[string]any{"subagent_type": agent, "description": "Work", "prompt": "Do the work.", "run_in_background": false})
}

// ran reports whether a subagent with this body reached the model.
func (s Session) ran(body string) bool {
	return slices.ContainsFunc(s.Requests, func(r Request) bool { return strings.Contains(r.Get("system").Raw, body) })
}

func TestASubagentIsRefusedUntilItsServerIsThere(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Install()
	w.Write(".claude/agents/tester.md", "---\nname: tester\ndescription: Tests pages\nrequiredMcpServers: [playwright]\n---\nTESTER-BODY\n")

	w.Model.Script(dispatch("tester"))
	refused := w.Print("hi")
	Contains(t, "the refusal", refused.Last.LastResult(), "blocked: setup-required", "mcp:playwright", "/mcp-discover playwright")
	if refused.ran("TESTER-BODY") {
		t.Fatal("the subagent ran without its server")
	}

	w.Write(".mcp.json", `{"mcpServers": {"playwright": {"command": "npx", "args": ["-y", "@playwright/mcp@0.0.86"]}}}`)
	w.Model.Script(dispatch("tester"))
	if allowed := w.Print("hi"); !allowed.ran("TESTER-BODY") {
		t.Fatalf("the subagent did not run with its server: %s", allowed.Last.LastResult())
	}
}

func TestASubagentThatOnlyListsAMissingToolRunsWithANote(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Install()
	w.Write(".claude/agents/reader.md", "---\nname: reader\ndescription: Reads\ntools: Read, mcp__nope__x\nrequires: [mcp:claude.ai Gmail]\n---\nREADER-BODY\n")
	w.Model.Script(dispatch("reader"))
	session := w.Print("hi")
	if !session.ran("READER-BODY") {
		t.Fatalf("the subagent did not run: %s", session.Last.LastResult())
	}
	Contains(t, "the last request", session.Last.Text(), `lists the tool "mcp__nope__x"`, "may be an account connector")
}

func TestAFailedCommandRefreshesTheInventory(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	graphify := w.Write(w.Root+"/bin/graphify", "#!/bin/sh\n")
	w.Write("node_modules/.bin/wrangler", "#!/bin/sh\n")
	// Nothing else may refresh it: the host keeps rewriting a watched file.
	plugin := filepath.Join(w.Root, "plugin")
	w.Must("cp", "-R", pluginDir, plugin)
	w.Merge(plugin+"/hooks/hooks.json", `{"hooks": {"FileChanged": []}}`)
	w.InstallFrom(plugin)

	hasGraphify := func() bool {
		saved, _ := filepath.Glob(w.Data + "/projects/*/capabilities.json")
		return len(saved) == 1 && Decode[inventory.Inventory](t, w.Read(saved[0])).CLITools["graphify"]
	}
	var hadIt bool
	w.Model.Script(Bash("rm "+graphify), func(request Request) Reply {
		hadIt = hasGraphify()
		return Bash("graphify; wrangler")(request)
	})
	session := w.Print("hi", "--allowedTools", "Bash")
	Contains(t, "the last request", session.Last.Text(), "graphify is not installed here", "Call it as '"+w.Path("node_modules/.bin/wrangler"))
	if !hadIt || hasGraphify() {
		t.Errorf("graphify was in the inventory before the failure: %t, after it: %t", hadIt, hasGraphify())
	}
}

func TestWhatCountsAsBuiltInIsPartOfClaudeCode(t *testing.T) {
	t.Parallel()
	host := NewWorld(t).Print("hi").Init
	agents, skills := hosts.Native().BuiltIns()
	for _, name := range slices.Concat(agents, skills) {
		if !slices.Contains(host.Agents, name) && !slices.Contains(host.Commands, name) {
			t.Errorf("%s is not built in", name)
		}
	}
}
