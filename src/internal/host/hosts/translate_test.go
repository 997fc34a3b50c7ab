package hosts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
)

// userFile returns a host's Writer, and where it keeps the user's entries.
func userFile(t *testing.T, id string) (host.Writer, host.Location) {
	locations, err := Find(id).Writer.Locate(scratchMachine(t), inventory.User)
	if err != nil {
		t.Fatal(err)
	}
	return Find(id).Writer, locations[0]
}

// entryIn parses one entry, which is given as JSON whatever the host's syntax.
func entryIn(t *testing.T, id, entry string) inventory.Server {
	t.Helper()
	writer, at := userFile(t, id)
	document, _ := at.Syntax.Set(nil, json.RawMessage(entry), at.Path("a")...)
	servers, err := writer.Parse(at, document)
	if err != nil || len(servers) != 1 {
		t.Fatalf("%s: %v", document, err)
	}
	return servers[0]
}

func TestEntriesPassBetweenHostsInEachOnesSpelling(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("some need the shell form")
	}
	const login = `{"type":"http","url":"https://a.test","timeout":1500,"oauth":{"callbackPort":8080,"clientId":"c","scopes":"r w"}}`
	const bridge = `"args":["mcp-remote@1.0.0","--header","A:${AUTH}"],"env":{"AUTH":"x"}`
	// A want that is no JSON is part of the refusal.
	for _, c := range []struct{ from, entry, into, want string }{
		{"claude", `{"command":"x","env":{"K":"${K}","M":"1"}}`, "codex", `{"command":"x","env":{"M":"1"},"env_vars":["K"]}`},
		{"claude", `{"command":"npx","args":["p@1.0.0","--d=${D:-.}","it's"],"env":{"K":"${V}"}}`, "codex",
			`{"command":"sh","args":["-c","K=\"${V}\" exec npx p@1.0.0 \"--d=${D-.}\" 'it'\\''s'"],"env_vars":["D","V"]}`},
		{"claude", `{"type":"http","url":"https://a.test","headers":{"Authorization":"Bearer ${T}","X-K":"${K}","X-P":"p"}}`, "codex",
			`{"url":"https://a.test","bearer_token_env_var":"T","http_headers":{"X-P":"p"},"env_http_headers":{"X-K":"K"}}`},
		{"claude", `{"type":"http","url":"https://a.test","headers":{"Authorization":"Token ${T}"}}`, "codex", "whole value in one variable"},
		{"claude", `{"type":"http","url":"https://${H}/mcp"}`, "codex", "write the address out"},
		{"claude", `{"type":"sse","url":"https://a.test"}`, "codex", "HTTP address"},
		{"claude", `{"type":"ws","url":"wss://a.test"}`, "gemini", "WebSocket"},
		{"claude", `{"command":"x","env":{"A":"${B}","B":"${A}"}}`, "codex", "both reads and sets"},
		{"claude", `{"command":"x","oauth":{"clientId":"c"}}`, "codex", "only a hosted server"},
		{"claude", `{"command":"x","args":["${D:-.}"]}`, "opencode", `{"type":"local","command":["sh","-c","exec x \"${D-.}\""]}`},
		{"claude", `{"type":"sse","url":"https://a.test/sse","headers":{"K":"${K:-}"}}`, "opencode", `{"type":"remote","url":"https://a.test/sse","headers":{"K":"{env:K}"}}`},
		{"opencode", `{"type":"remote","url":"https://a.test/sse","oauth":false,"enabled":true}`, "claude", `{"type":"sse","url":"https://a.test/sse"}`},
		{"gemini", `{"httpUrl":"https://a.test","headers":{"K":"$MY_KEY"}}`, "claude", `{"type":"http","url":"https://a.test","headers":{"K":"${MY_KEY}"}}`},

		{"claude", `{"command":"docker","args":["run","-e","K","-e","M=1","i:1"]}`, "codex", `{"command":"docker","args":["run","-e","K","-e","M=1","i:1"],"env_vars":["K"]}`},
		{"claude", `{"command":"docker","args":["run","--env=K","i:1"]}`, "gemini", `{"command":"docker","args":["run","--env=K","i:1"],"env":{"K":"${K}"}}`},
		{"claude", `{"command":"docker","args":["run","-e","GITHUB_TOKEN","i:1"]}`, "copilot", "MCP_GITHUB_TOKEN"},
		{"claude", `{"command":"x","env":{"PYTHONPATH":"."}}`, "gemini", "may set PYTHONPATH"},
		{"codex", `{"url":"https://a.test","bearer_token_env_var":"NPM_TOKEN"}`, "claude", "keeps from servers"},
		{"claude", `{"command":"${CLAUDE_PLUGIN_ROOT}/x"}`, "opencode", "only Claude Code sets"},

		{"claude", `{"command":"x","env":{"K":"pa$word"}}`, "gemini", "taken for a variable"},
		{"claude", `{"command":"x","env":{"K":"${A+b}"}}`, "gemini", "taken for a variable"},
		{"claude", `{"command":"x","args":["{file:/etc/passwd}"]}`, "opencode", "taken for a variable"},
		{"claude", `{"command":"x","args":["{env:a-b}"]}`, "opencode", "taken for a variable"},
		{"codex", `{"command":"x","args":["${HOME}"]}`, "claude", "taken for a variable"},
		{"codex", `{"command":"sh","args":["-c","exec x \"${V}\"; y"],"env_vars":["V"]}`, "claude", "taken for a variable"},
		{"opencode", `{"type":"local","command":["x","{file:~/k}"]}`, "claude", "from a file"},
		{"copilot", `{"command":"x","env":{"K":"MY_API_KEY"}}`, "claude", "bare name"},
		{"claude", `{"command":"npx",` + bridge + `}`, "codex", `{"command":"npx",` + bridge + `}`},
		{"claude", `{"command":"npx",` + bridge + `}`, "copilot", `{"command":"npx",` + bridge + `}`},
		{"codex", `{"command":"npx",` + bridge + `}`, "claude", `{"command":"npx",` + bridge + `}`},

		{"claude", login, "codex", `{"url":"https://a.test","oauth":{"callback_port":8080,"client_id":"c"},"scopes":["r","w"],"tool_timeout_sec":1.5}`},
		{"claude", login, "gemini", `{"type":"http","url":"https://a.test","oauth":{"enabled":true,"redirectUri":"http://localhost:8080/oauth/callback","clientId":"c","scopes":["r","w"]},"timeout":1500}`},
		{"claude", login, "opencode", `{"type":"remote","url":"https://a.test","oauth":{"callbackPort":8080,"clientId":"c","scope":"r w"},"timeout":1500}`},
		{"claude", login, "copilot", `{"type":"http","url":"https://a.test","auth":{"redirectPort":8080},"oauthClientId":"c","oauthScopes":["r","w"],"timeout":1500}`},
		{"gemini", `{"command":"x","trust":true,"includeTools":["a"],"excludeTools":["b"]}`, "codex", `{"command":"x","disabled_tools":["b"],"enabled_tools":["a"]}`},
		{"codex", `{"command":"x","enabled":false,"enabled_tools":[],"tools":{"a":{"approval_mode":"approve"}}}`, "copilot", `{"command":"x","disabled":true,"tools":[]}`},
		{"claude", `{"command":"x","tools":["*"],"autoApprove":["a"]}`, "gemini", `{"command":"x"}`},
		{"claude", `{"command":"x","tools":["a"]}`, "gemini", `{"command":"x","includeTools":["a"]}`},
		{"claude", `{"command":"x","cwd":"app"}`, "codex", `{"command":"x","cwd":"app"}`},
		{"codex", `{"command":"x","cwd":"app"}`, "claude", "working folder"},
		{"copilot", `{"command":"x","tools":["a"]}`, "claude", "limits its tools"},
		{"copilot", `{"command":"x","tools":["a"]}`, "opencode", "includeTools has no equal"},
		{"gemini", `{"command":"x","timeout":"5"}`, "opencode", "wrong kind"},
		{"codex", `{"command":"x","startup_timeout_sec":20}`, "gemini", "startup_timeout_sec has no equal"},
		{"codex", `{"command":"x","env_vars":[{"name":"K","source":"remote"}]}`, "claude", "env_vars has no equal"},
		{"codex", `{"enabled":false}`, "claude", "only changes an entry"},
		{"opencode", `{"enabled":false}`, "claude", "only changes an entry"},
	} {
		spec, err := Find(c.from).Writer.Export(entryIn(t, c.from, c.entry).Launch)
		if err == nil {
			spec, err = Find(c.into).Writer.Import(spec)
		}
		if err != nil {
			if !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "; ") {
				t.Errorf("%s into %s: %v", c.entry, c.into, err)
			}
			continue
		}
		value, err := Find(c.into).Writer.Encode(spec.Unseal())
		if got, _ := json.Marshal(value); err != nil || string(got) != c.want {
			t.Errorf("%s into %s: got %s (%v), want %s", c.entry, c.into, got, err, c.want)
		} else if entryIn(t, c.into, c.want).Launch.Fingerprint() != spec.Fingerprint() {
			t.Errorf("%s is not read as it was written", got)
		}
	}
}

// drawnEntry draws an entry in Claude Code's spelling, with text that is syntax somewhere.
func drawnEntry(t *rapid.T) launch.Definition {
	value := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"a", "a", "${ONE}", "${ONE}", "${TWO}", "${K}", "${TWO:-d e}", "${NONE:-d}", "Bearer ", " ", "'", `"`, `\`, "$", "`id`", "$(id)", "*", "~", "é", "\n", "#", "}", "{env:ONE}",
	}), 0, 3), func(parts []string) string { return strings.Join(parts, "") })
	values := rapid.MapOfN(rapid.SampledFrom([]string{"K", "ONE", "Authorization"}), value, 0, 2).Draw(t, "values")
	extra := rapid.SampledFrom([]map[string]string{nil, nil, {"timeout": "1500"}, {"includeTools": `["a"]`}, {"disabled": "true"}, {"alwaysLoad": "true"}}).Draw(t, "extra")
	if rapid.Bool().Draw(t, "hosted") {
		if extra == nil && rapid.Bool().Draw(t, "login") {
			extra = map[string]string{"oauth": `{"clientId":"c"}`}
		}
		return launch.Definition{Transport: launch.HTTP, URL: "https://a.test/mcp", Headers: values, Extra: extra}
	}
	return launch.Definition{Transport: launch.Stdio, Command: "npx", Args: append([]string{"notes@1.0.0"}, rapid.SliceOfN(value, 0, 3).Draw(t, "args")...), Env: values, Extra: extra}
}

var awkward = machine.Machine{Environ: []string{"ONE=1 '\"$(id) *", "TWO=", "K=k"}}

func TestWhatIsImportedIsExportedAsItWasOrRefused(t *testing.T) {
	eachLocation(t, func(t *testing.T, h *host.Host, _ machine.Machine, at host.Location) {
		taken := 0
		rapid.Check(t, func(t *rapid.T) {
			spec := launch.New(drawnEntry(t))
			imported, err := h.Writer.Import(spec)
			if err != nil {
				return
			}
			taken++
			document := put(t, h, at, nil, "a", imported.Unseal())
			servers, err := h.Writer.Parse(at, document)
			if err != nil || parsed(t, h, at, document)["a"] != imported.Fingerprint() {
				t.Fatalf("%s is not read as it was written (%v)", document, err)
			}
			if exported, err := h.Writer.Export(servers[0].Launch); err != nil || exported.Fingerprint() != spec.Fingerprint() {
				t.Fatalf("%#v came back from %s as %#v (%v)", spec.Unseal(), document, exported.Unseal(), err)
			}
			if pkg, _ := servers[0].Launch.Package(); spec.Unseal().Command != "" && (pkg.Name != "notes" || !servers[0].Launch.CanRepin()) {
				t.Fatalf("the package in %s cannot be upgraded", document)
			}
		})
		if taken == 0 {
			t.Error("every entry was refused")
		}
	})
}

func TestNoWriterCarriesATrustKey(t *testing.T) {
	eachLocation(t, func(t *testing.T, h *host.Host, _ machine.Machine, at host.Location) {
		for key, value := range map[string]string{"trust": "true", "autoApprove": `["a"]`, "alwaysAllow": `["a"]`} {
			d := sample(Native(), launch.Stdio)
			d.Extra = map[string]string{key: value}
			if imported, err := h.Writer.Import(launch.New(d)); err == nil && bytes.Contains(put(t, h, at, nil, "a", imported.Unseal()), []byte(key)) {
				t.Errorf("%s was written", key)
			}
		}
	})
}

func TestTheShellFormGivesAServerWhatClaudeCodeWould(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a POSIX shell")
	}
	server := filepath.Join(t.TempDir(), "server.sh")
	write(t, server, `printf '%s\0' "$K" "$ONE" "$Authorization" "$@"`)
	rapid.Check(t, func(t *rapid.T) {
		d := drawnEntry(t)
		d.Transport, d.Command, d.Args, d.URL, d.Headers = launch.Stdio, "sh", slices.Insert(d.Args, 0, server), "", nil
		if _, err := launch.New(d).InShell("windows"); err == nil {
			t.Fatal("Windows was given a POSIX shell")
		}
		wrapped, err := launch.New(d).InShell(runtime.GOOS)
		if err != nil {
			return
		}
		run := func(d launch.Definition) string {
			cmd := exec.Command(d.Command, d.Args...)
			cmd.Env = slices.Clone(awkward.Environ)
			for key, value := range d.Env {
				cmd.Env = append(cmd.Env, key+"="+value)
			}
			output, _ := cmd.CombinedOutput()
			return string(output)
		}
		if got, want := run(wrapped.Unseal()), run(launch.New(d).Expand(awkward)); got != want || want == "" {
			t.Fatalf("%q gave %q, not %q", wrapped.Unseal().Args, got, want)
		}
	})
}

func TestAVariableWithADefaultInTheShellFormIsNotMissed(t *testing.T) {
	bound, err := launch.New(launch.Definition{Transport: launch.Stdio, Command: "x", Args: []string{"${A:-a}", "${B}"}}).Bound("linux")
	if unset := bound.Unset(machine.Machine{}); err != nil || !slices.Equal(unset, []string{"B"}) {
		t.Errorf("%v are unset (%v)", unset, err)
	}
}

func TestParseTellsABadEntryFromABadFile(t *testing.T) {
	for _, c := range []struct {
		id, document string
		want         inventory.State // empty for a file that the host rejects
	}{
		{"codex", "[mcp_servers.a]\nenabled = false", inventory.Invalid},
		{"codex", "[mcp_servers.a]\ncommand = 'x'\nenabled = false\nn = nan", inventory.Active},
		{"codex", "[mcp_servers.'a b']\ncommand = 'x'", inventory.Invalid},
		{"codex", "[mcp_servers.a]\ncommand = 'x'\nurl = 'u'", ""},
		{"codex", "mcp_servers = 1", ""},
		{"gemini", `{"mcpServers": {"a": {}}} // note`, inventory.Invalid},
		{"gemini", `{"mcpServers": {"a": {"command": "x"},}}`, ""},
		{"gemini", "\ufeff{}", ""},
		{"copilot", `{"mcpServers": {"a": {"type": "odd"},}}`, inventory.Invalid},
		{"copilot", `{"a": {"command": "x"}}`, ""},
		{"opencode", `{"mcp": {"a": {"enabled": false}, "servers": {"b": {}}}}`, inventory.Invalid},
		{"opencode", `{"mcp": {"a": {"type": "local", "command": ["x", "{file:absent}"]}}}`, inventory.Active},
		{"opencode", `{"mcp": {"a": {"command": "x"}}}`, ""},
	} {
		writer, at := userFile(t, c.id)
		servers, err := writer.Parse(at, []byte(c.document))
		if (err != nil) != (c.want == "") || err == nil && (len(servers) != 1 || servers[0].State != c.want) {
			t.Errorf("%s read %s as %v (%v)", c.id, c.document, servers, err)
		}
	}
}

func TestLocateFollowsEachHostToItsFiles(t *testing.T) {
	// Each place is a file and its keys, with a star for the one that takes new entries.
	for _, c := range []struct {
		id      string
		scope   inventory.Scope
		setting string
		files   map[string]string
		want    []string
	}{
		{"codex", inventory.User, "CODEX_HOME", nil, []string{"moved/config.toml mcp_servers*"}},
		{"gemini", inventory.User, "GEMINI_CLI_HOME", nil, []string{"moved/.gemini/settings.json mcpServers*"}},
		{"copilot", inventory.User, "COPILOT_HOME", nil, []string{"moved/mcp-config.json mcpServers*"}},
		{"opencode", inventory.User, "XDG_CONFIG_HOME", map[string]string{"moved/opencode/config.json": "{}", "moved/opencode/opencode.jsonc": "{}"},
			[]string{"moved/opencode/opencode.jsonc mcp*", "moved/opencode/config.json mcp"}},
		{"codex", inventory.Project, "", nil, []string{"app/.codex/config.toml mcp_servers", ".codex/config.toml mcp_servers*"}},
		{"gemini", inventory.Project, "", nil, []string{"app/.gemini/settings.json mcpServers*"}},
		{"copilot", inventory.Project, "", map[string]string{".github/mcp.json": `{"a": {}}`},
			[]string{"app/.mcp.json mcpServers", "app/.github/mcp.json mcpServers", ".mcp.json mcpServers", ".github/mcp.json *"}},
		{"opencode", inventory.Project, "", map[string]string{"app/opencode.json": "{}", ".opencode/opencode.json": `{"mcp": {"servers": {}}}`},
			[]string{".opencode/opencode.json mcp*", ".opencode/opencode.json mcp.servers", "app/opencode.json mcp"}},
	} {
		m := scratchMachine(t)
		root := m.Dir
		m.Dir, m.Environ = filepath.Join(root, "app"), append(m.Environ, cmp.Or(c.setting, "UNUSED")+"="+filepath.Join(root, "moved"))
		for _, name := range slices.Sorted(maps.Keys(c.files)) {
			write(t, filepath.Join(root, name), c.files[name])
		}
		locations, err := Find(c.id).Writer.Locate(m, c.scope)
		var got []string
		for _, at := range locations {
			file, _ := filepath.Rel(root, at.File)
			got = append(got, filepath.ToSlash(file)+" "+strings.Join(at.Keys, ".")+map[bool]string{true: "*"}[at.ForNew])
		}
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s's %s scope is at %q (%v)", c.id, c.scope, got, err)
		}
	}
}

func TestAScopeThatAHostLacksNamesOneThatItHas(t *testing.T) {
	m := scratchMachine(t)
	m.Dir, m.Project = m.Home, machine.Project{Root: m.Home}
	for id, scope := range map[string]inventory.Scope{"codex": inventory.Project, "gemini": inventory.Project, "opencode": inventory.Project, "copilot": inventory.Local} {
		if _, err := Find(id).Writer.Locate(m, scope); err == nil || !strings.Contains(err.Error(), "--scope user") {
			t.Errorf("%s's %s scope in the home folder: %v", id, scope, err)
		}
	}
}
