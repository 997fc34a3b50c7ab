//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// Install installs the built plugin into Claude Code, as a user would.
func (w *World) Install() {
	w.t.Helper()
	w.InstallFrom(pluginDir)
}

// InstallFrom installs capscout from a marketplace's folder or URL.
func (w *World) InstallFrom(marketplace string) {
	w.t.Helper()
	w.denyBundledServer() // again, in case the test has replaced the settings
	w.Must("claude", "plugin", "marketplace", "add", marketplace)
	w.Must("claude", "plugin", "install", "capscout@capscout")
}

// denyBundledServer keeps Claude Code from contacting the plugin's hosted server.
func (w *World) denyBundledServer() {
	w.t.Helper()
	w.Merge(cmp.Or(w.Env["CLAUDE_CONFIG_DIR"], "~/.claude")+"/settings.json",
		`{"deniedMcpServers": [{"serverName": "plugin:capscout:microsoft-learn"}]}`)
}

// Trust answers Claude Code's first-run dialogs, and its trust dialog for Project.
func (w *World) Trust() {
	w.t.Helper()
	w.Merge(cmp.Or(w.Env["CLAUDE_CONFIG_DIR"], w.Home)+"/.claude.json", fmt.Sprintf(`{
		"hasCompletedOnboarding": true,
		"customApiKeyResponses": {"approved": [%q], "rejected": []},
		"projects": {%q: {"hasTrustDialogAccepted": true}}}`, dummyKey, w.Project))
}

// Session is a finished run of claude -p.
type Session struct {
	Init        Init
	Events      []gjson.Result // every line of the stream
	Requests    []Request
	First, Last Request // empty if nothing reached the model
}

// Init is the system/init message: what Claude Code says that it loaded.
type Init struct {
	SessionID string `json:"session_id"`
	Tools     []string
	Servers   []struct{ Name, Status, Source string } `json:"mcp_servers"`
	Plugins   []struct{ Name, Path, Source string }
	Skills    []string
	Agents    []string
	Commands  []string `json:"slash_commands"`
}

// Print runs claude -p to its end, against the model's current script.
func (w *World) Print(prompt string, flags ...string) Session {
	w.t.Helper()
	earlier := len(w.Model.Requests())
	stream := w.Must("claude", append([]string{"-p", prompt, "--output-format", "stream-json", "--verbose"}, flags...)...)
	session := Session{Requests: w.Model.Requests()[earlier:]}
	if n := len(session.Requests); n > 0 {
		session.First, session.Last = session.Requests[0], session.Requests[n-1]
	}
	for line := range strings.Lines(stream) {
		event := gjson.Parse(line)
		session.Events = append(session.Events, event)
		if event.Get("type").Str == "system" && event.Get("subtype").Str == "init" {
			session.Init = Decode[Init](w.t, line)
		}
	}
	if session.Init.SessionID == "" {
		w.t.Fatalf("claude -p sent no system/init:\n%s", stream)
	}
	return session
}

// HookOutput returns what the SessionStart hooks printed.
func (s Session) HookOutput() string {
	var output strings.Builder
	for _, event := range s.Events {
		if event.Get("subtype").Str == "hook_response" {
			output.WriteString(event.Get("stdout").Str + event.Get("stderr").Str)
		}
	}
	return output.String()
}
