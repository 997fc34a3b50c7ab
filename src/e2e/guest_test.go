//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// hostedServer comes with the plugin. It is not on loopback, so tests switch it off.
const hostedServer = "microsoft-learn"

// ourSkills returns the names of the plugin's skills, each after prefix and in quotes.
func ourSkills(t *testing.T, prefix string) (names []string) {
	folders, err := os.ReadDir(filepath.Join(pluginDir, "skills"))
	check(t, err)
	for _, folder := range folders {
		names = append(names, `"`+prefix+folder.Name()+`"`)
	}
	return names
}

// pluginID is name@marketplace.
func pluginID(w *World) string {
	return "capscout@" + gjson.Get(w.Read(pluginDir+"/.claude-plugin/marketplace.json"), "name").Str
}

// askOwnHost is the call that the skills prescribe where bin/ is not on PATH.
func askOwnHost(skillFolder string) string {
	return "sh " + skillFolder + "/../../bin/capscout list --type servers --json"
}

func TestThePluginWorksInCodex(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	model := newResponsesModel(t)
	config := w.Write("~/.codex/config.toml", fmt.Sprintf(`model = "mock"
model_provider = "mock"
[model_providers.mock]
name = "mock"
base_url = %q
[mcp_servers.only-in-codex]
command = "true"
`, model.url))
	w.Must("codex", "plugin", "marketplace", "add", pluginDir)
	w.Must("codex", "plugin", "add", pluginID(w))
	w.Write(config, w.Read(config)+fmt.Sprintf("\n[plugins.%q.mcp_servers.%s]\nenabled = false\n", pluginID(w), hostedServer))
	skills, err := askAppServer(w.Command("codex", "app-server"), "skills/list")
	check(t, err)
	Contains(t, "Codex's skills", skills, append(ourSkills(t, "capscout:"), `"errors":[]`)...)

	// What accepting the hooks in /hooks records.
	hooks, err := askAppServer(w.Command("codex", "app-server"), "hooks/list")
	check(t, err)
	for _, hook := range gjson.Get(hooks, "result.data.0.hooks").Array() {
		entry, content, _ := strings.Cut(hook.Get("currentHash").Str, "/")
		w.Write(config, w.Read(config)+fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\ntrusted_content_hash = %q\n", hook.Get("key").Str, entry, content))
	}
	model.command = askOwnHost(filepath.Dir(gjson.Get(skills, `result.data.0.skills.#(name%"capscout:*").path`).Str))
	session := w.Run("codex", "exec", "--sandbox", "danger-full-access", "hi")
	if session.Code != 0 || strings.Contains(session.Stderr, "Failed") {
		t.Errorf("the session or a hook failed:\n%s", session.Stderr)
	}
	Contains(t, "the command's output", gjson.Get(model.last(), `input.#(type=="function_call_output").output`).String(), `"host": "codex"`, "only-in-codex")
	Contains(t, "the hook's briefing", gjson.Get(model.last(), `input.#(role=="developer")#.content.#.text|@flatten|#(%"capscout*")#`).Raw, "only-in-codex")
}

// responsesModel stands in for OpenAI's Responses API: it runs one command.
type responsesModel struct {
	url, command string

	mu      sync.Mutex
	request string
}

func newResponsesModel(t *testing.T) *responsesModel {
	m := &responsesModel{}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *responsesModel) last() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.request
}

func (m *responsesModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.URL.Path != "/responses" {
		http.NotFound(w, r)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.request = string(body)
	item := fmt.Sprintf(`{"type":"function_call","call_id":"1","name":"exec_command","arguments":%q}`, fmt.Sprintf(`{"cmd":%q,"yield_time_ms":30000}`, m.command))
	if strings.Contains(m.request, `"function_call_output"`) {
		item = `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"ok"}]}`
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: {\"type\":\"response.output_item.done\",\"item\":%s}\n\ndata: {\"type\":\"response.completed\",\"response\":{\"id\":\"1\"}}\n\n", item)
}

// copilotSession runs one prompt against the world's model.
func copilotSession(w *World) Result {
	w = w.In(".")
	for name, value := range map[string]string{"OFFLINE": "true", "PROVIDER_TYPE": "anthropic", "PROVIDER_BASE_URL": w.Model.url, "PROVIDER_API_KEY": dummyKey, "MODEL": "mock"} {
		w.Env["COPILOT_"+name] = value
	}
	return w.Run("copilot", "--allow-tool", "shell", "--add-dir", pluginDir, "-p", "hi")
}

func TestThePluginWorksInCopilot(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Write("~/.copilot/mcp-config.json", `{"mcpServers": {"only-in-copilot": {"command": "true"}}}`)
	w.Write("~/.copilot/settings.json", fmt.Sprintf(`{"disabledMcpServers": [%q]}`, hostedServer))
	w.Must("copilot", "plugin", "marketplace", "add", pluginDir)
	w.Must("copilot", "plugin", "install", pluginID(w))
	skills := w.Run("copilot", "skill", "list", "--json")
	Contains(t, "Copilot's skills", skills.Stdout, ourSkills(t, "")...)
	if skills.Stderr != "" {
		t.Errorf("Copilot CLI complains: %s", skills.Stderr)
	}

	folder := gjson.Get(skills.Stdout, `#(source=="plugin").path`).Str
	w.Model.Script(Call("bash", object{"command": askOwnHost(folder), "description": "list", "initial_wait": 120}))
	session := copilotSession(w)
	requests := w.Model.Requests()
	if len(requests) != 2 {
		t.Fatalf("the model got %d requests:\n%s%s", len(requests), session.Stdout, session.Stderr)
	}
	Contains(t, "the command's output", requests[1].LastResult(), `"host": "copilot"`, "only-in-copilot")
	Contains(t, "the hook's briefing", requests[0].Get("messages").Raw, "only-in-copilot")
}
