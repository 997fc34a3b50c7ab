//go:build e2e && unix

package e2e

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// demoPackage is a real server outside the catalog. Its get-env tool answers with its variables.
const demoPackage, secretValue = "@modelcontextprotocol/server-everything@2026.8.31", "tok-5f0e9c1d7b3a"

// askAt80Columns has the model preview and make an edit, and returns the one dialog
// that this raises, without its line breaks and spaces.
func askAt80Columns(w *World, args ...string) (*Terminal, string) {
	w.t.Helper()
	line := func(flags ...string) Turn { return Bash("capscout " + strings.Join(withFlags(args, flags...), " ")) }
	w.Model.Script(line("--dry-run"), line("--approve", digestOf(w, args...)), Say(finished))
	ui := w.Interactive()
	ui.Resize(80)
	ui.Submit("add this server")
	Contains(w.t, "the first dialog", ui.Wait("Do you want to", finished), dialog)
	_, reason, _ := strings.Cut(ui.Screen(), "the MCP server")
	return ui, strings.NewReplacer("\n", "", " ", "", "│", "").Replace(reason)
}

// serverAndShellVariables returns what the server and the Bash tool each have in a session.
func serverAndShellVariables(w *World) (server, shell string, session Session) {
	w.t.Helper()
	w.Model.Script(Call("mcp__demo__get-env", object{}), Bash("env"))
	session = w.Print("hi", "--allowedTools", "Bash,mcp__demo__get-env")
	results := session.Last.Results()
	return results[0], results[1], session
}

func TestAPastedLineWorksWithItsSecretAfterOnePrompt(t *testing.T) {
	t.Parallel()
	for scope, shown := range map[string][]string{
		"local":   {"~/.claude.json(localscope", "DEMO_TOKEN=***"},
		"user":    {"~/.claude.json(userscope", "DEMO_TOKEN=***"},
		"project": {".mcp.json(project)", "privatecopyisaddedto~/.claude.json", "DEMO_TOKEN=${DEMO_TOKEN}"},
	} {
		t.Run(scope, func(t *testing.T) {
			t.Parallel()
			w := worldThatWaitsForServers(t)
			w.Env["ENABLE_TOOL_SEARCH"] = "false"
			w.Install()
			ui, prompt := askAt80Columns(w, "add", "demo", "--scope", scope, "-e", "DEMO_TOKEN="+secretValue, "--", "npx", "-y", demoPackage)
			Contains(t, "the dialog", prompt, append(shown, "npx-y"+demoPackage, "Secret:DEMO_TOKEN,inonly~/.claude.json", "Risk:high")...)
			ui.Press("Enter")
			ui.Wait(finished) // a second dialog would stand in its way
			if result := latest(w).LastResult(); strings.Contains(result, secretValue) || !strings.Contains(result, "Added demo") {
				t.Errorf("the call's result is: %s", result)
			}
			ui.Exit() // so that the entry outlives the session's last write

			server, shell, _ := serverAndShellVariables(w)
			Contains(t, "the tool's answer", server, secretValue)
			if Contains(t, "the shell's variables", shell, "CLAUDECODE="); strings.Contains(shell, secretValue) {
				t.Error("the Bash tool inherits the secret")
			}
			if scope == "project" {
				aChangedEntryGetsNoSecretUntilAccepted(t, w)
			}
		})
	}
}

func aChangedEntryGetsNoSecretUntilAccepted(t *testing.T, w *World) {
	if strings.Contains(w.Read(".mcp.json"), secretValue) {
		t.Error(".mcp.json holds the secret")
	}
	w.Merge(".mcp.json", `{"mcpServers": {"demo": {"env": {"PULLED": "yes"}}}}`)
	server, _, session := serverAndShellVariables(w)
	Contains(t, "the notice", session.HookOutput(), "Changed since you consented: MCP server demo", "env PULLED")
	if !strings.Contains(server, secretValue) || strings.Contains(server, "PULLED") {
		t.Errorf("what runs is not the old entry: %s", server)
	}
	approve(w, "accept", "demo")
	server, _, _ = serverAndShellVariables(w)
	Contains(t, "the accepted server's variables", server, secretValue, "PULLED")
}

func TestAValueTypedAtTheHiddenPromptReachesTheServerInTheUI(t *testing.T) {
	t.Parallel()
	w := worldThatWaitsForServers(t)
	w.Env["ENABLE_TOOL_SEARCH"] = "false"
	approve(w, "add", "demo", "-s", "project", "-e", "DEMO_TOKEN", "--", "npx", "-y", demoPackage)
	term := w.Terminal(Launcher(), "secret", "set", "demo")
	Contains(t, "the preview", term.Wait("DEMO_TOKEN (hidden):"), demoPackage)
	term.tmux("set-buffer", "first-line\n"+secretValue+"\nlast-line\n", ";", "paste-buffer") // as a key file is pasted
	if screen := term.Wait("Stored the values"); strings.Contains(screen, secretValue) {
		t.Errorf("the value was echoed:\n%s", screen)
	}

	w.Write(".claude/settings.local.json", `{"enabledMcpjsonServers": ["demo"]}`)
	w.Model.Script(Call("mcp__demo__get-env", object{}), Say(finished))
	ui := w.Interactive("--allowedTools", "mcp__demo__get-env")
	ui.Submit("/mcp")
	ui.Wait("connected", "✔")
	ui.Press("Escape")
	ui.Submit("hi")
	ui.Wait(finished)
	Contains(t, "the tool's answer", latest(w).LastResult(), `first-line\n`+secretValue+`\nlast-line"`)
}

// The gate counts the dialog's rows itself. This is the longest line that it lets through.
func TestTheLongestPromptThatTheGateAllowsIsShownWhole(t *testing.T) {
	t.Parallel()
	for _, word := range []string{"docs", strings.Repeat("notes/and/drafts/", 5)} {
		w := NewWorld(t)
		w.Install()
		gated := w.In(".")
		gated.Env["CLAUDECODE"] = "1"
		asks := func(args []string) bool {
			event := object{"session_id": "s", "cwd": w.Dir, "tool_input": object{"command": "capscout " + strings.Join(withFlags(args, "--approve", digestOf(w, args...)), " ")}}
			return gjson.Get(gated.Pipe(Encode(t, event), Launcher(), "hook", "gate").Stdout, "hookSpecificOutput.permissionDecision").Str == "ask"
		}
		args := []string{"add", "demo", "-s", "project", "-e", "DEMO_TOKEN=" + secretValue, "--", "npx", demoPackage}
		for asks(append(args, word)) {
			args = append(args, word)
		}
		_, prompt := askAt80Columns(w, args...)
		Contains(t, "the dialog", prompt, word+word+"Secret:DEMO_TOKEN", "Risk:high")
	}
}
