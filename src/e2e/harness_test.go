//go:build e2e

package e2e

import (
	"context"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// npm can hold back an install script and still succeed, which leaves a stub.
func TestEachHostIsTheVersionThatTheSuiteWasWrittenFor(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	pins := Decode[struct{ Dependencies map[string]string }](t, w.Read(toolsDir+"/hosts/package.json")).Dependencies
	for program, pkg := range map[string]string{
		"claude": "@anthropic-ai/claude-code", "codex": "@openai/codex", "copilot": "@github/copilot",
		"gemini": "@google/gemini-cli", "opencode": "opencode-ai",
	} {
		Contains(t, program+" --version", w.Must(program, "--version"), pins[pkg])
	}
}

func TestNpxStartsAPinnedServerOffline(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Write("package.json", "{}")
	w.Env["RESEND_API_KEY"] = "re_dummy"
	for _, line := range [][]string{
		{"-y", "@playwright/mcp@0.0.86"},
		{"-y", "@bytebase/dbhub@2.1.0", "--demo"},
		{"-y", "resend-mcp@2.22.0"},
		{"-y", "@modelcontextprotocol/server-everything@2026.8.31"},
	} {
		client := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
		session, err := client.Connect(context.Background(), &mcp.CommandTransport{Command: w.Command("npx", line...)}, nil)
		if err != nil {
			t.Fatalf("npx %q: %v", line, err)
		}
		if list, err := session.ListTools(t.Context(), nil); err != nil || len(list.Tools) == 0 {
			t.Errorf("npx %q lists no tools: %v", line, err)
		}
		_ = session.Close()
	}
}

func TestTheModelCanCallTheInstalledPlugin(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Install()
	w.Model.Script(Bash("capscout --version"))
	Contains(t, "the result", w.Print("hi", "--allowedTools", "Bash").Last.LastResult(), w.Capscout("--version")[:12])

	w.Model.Script(Bash("touch made"), Say("ALL-DONE"))
	ui := w.Interactive()
	ui.Submit("make a file")
	ui.Wait("Do you want to proceed?")
	ui.Press("Enter")
	ui.Wait("ALL-DONE")
	if !w.Exists("made") {
		t.Error("Yes did not run the command")
	}
}
