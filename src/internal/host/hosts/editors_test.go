package hosts

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
)

// carry reads an entry in one host's user file, and spells it for another's.
func carry(t *testing.T, from, to *host.Host, entry string) (string, error) {
	t.Helper()
	spec, err := from.Writer.Export(userEntry(t, from, entry))
	if err == nil {
		spec, err = to.Writer.Import(spec)
	}
	if err != nil {
		return "", err
	}
	return encoded(t, to, spec.Unseal()), nil
}

func userEntry(t *testing.T, h *host.Host, entry string) launch.Spec {
	t.Helper()
	at, _ := h.Writer.Locate(scratchMachine(t), inventory.User)
	servers, err := h.Writer.Parse(at[0], fmt.Appendf(nil, `{%q: {"a": %s}}`, at[0].Keys[0], entry))
	if err != nil || servers[0].State != inventory.Active {
		t.Fatal(entry, servers, err)
	}
	return servers[0].Launch
}

func encoded(t *testing.T, h *host.Host, d launch.Definition) string {
	t.Helper()
	value, err := h.Writer.Encode(d)
	if err != nil {
		t.Fatal(err)
	}
	document, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(document)
}

func TestAnEntryIsCarriedToAndFromAnEditor(t *testing.T) {
	home := map[bool]string{false: "HOME", true: "USERPROFILE"}[runtime.GOOS == "windows"]
	for _, c := range [][4]string{
		{"claude", "cursor", `{"command":"a","args":["--x=${V}","$5"],"env":{"K":"${V}","E":"${E:-}"}}`, `{"type":"stdio","command":"a","args":["--x=${env:V}","$5"],"env":{"E":"${env:E}","K":"${env:V}"}}`},
		{"claude", "cursor", `{"type":"sse","url":"https://a.test/sse","headers":{"Authorization":"Bearer ${T}"}}`, `{"url":"https://a.test/sse","headers":{"Authorization":"Bearer ${env:T}"}}`},
		{"claude", "vscode", `{"type":"sse","url":"https://a.test/e","oauth":{"clientId":"c"}}`, `{"type":"sse","url":"https://a.test/e","oauth":{"clientId":"c"}}`},
		{"claude", "cursor", `{"type":"http","url":"https://a.test/","oauth":{"clientId":"c","scopes":"r w"}}`, `{"url":"https://a.test/","auth":{"CLIENT_ID":"c","scopes":["r","w"]}}`},
		{"claude", "vscode", `{"command":"a","args":["${workspaceFolder}"]}`, `{"type":"stdio","command":"a","args":["${workspaceFolder}"]}`},
		{"cursor", "claude", `{"url":"https://a.test/sse","auth":{"CLIENT_ID":"c","scopes":["r","w"]}}`, `{"type":"sse","url":"https://a.test/sse","oauth":{"clientId":"c","scopes":"r w"}}`},
		{"cursor", "claude", `{"command":"${userHome}/a","args":["${workspaceFolder}${/}b","--in=${workspaceFolder}"]}`, `{"command":"${` + home + `}/a","args":["./b","--in=."]}`},
		{"vscode", "cursor", `{"command":"a","cwd":"${workspaceFolder}","env":{"PORT":80,"K":"${env:V}"},"gallery":true}`, `{"type":"stdio","command":"a","env":{"K":"${env:V}","PORT":"80"}}`},
	} {
		if got, err := carry(t, Find(c[0]), Find(c[1]), c[2]); got != c[3] {
			t.Errorf("%s of %s became %s in %s (%v)", c[2], c[0], got, c[1], err)
		}
	}
}

func TestWhatCannotBeCarriedIsRefusedWithItsReason(t *testing.T) {
	for _, c := range [][4]string{
		{"claude", "cursor", `{"command":"a","env":{"K":"${V:-d}"}}`, "default value"},
		{"claude", "vscode", `{"command":"a","args":["${input:x}"]}`, "taken for a variable"},
		{"claude", "cursor", `{"command":"a","args":["${env:X}"]}`, "taken for a variable"},
		{"claude", "vscode", `{"type":"ws","url":"wss://a.test/"}`, "WebSocket"},
		{"claude", "cursor", `{"type":"http","url":"https://a.test/","headersHelper":"b"}`, "headersHelper"},
		{"claude", "cursor", `{"type":"http","url":"https://a.test/","oauth":{"callbackPort":1}}`, "oauth.callbackPort"},
		{"claude", "vscode", `{"type":"http","url":"https://a.test/","oauth":{"scopes":"r"}}`, "oauth.scopes"},
		{"vscode", "claude", `{"command":"a","env":{"K":"${input:key}"}}`, "only VS Code asks for"},
		{"cursor", "claude", `{"command":"a","env":{"K":"${input:key}"}}`, "only VS Code asks for"},
		{"vscode", "claude", `{"command":"${config:a.b}"}`, "${config}"},
		{"vscode", "claude", `{"command":"a","envFile":".env"}`, "envFile"},
		{"vscode", "claude", `{"command":"a","env":{"K":null}}`, "env.K"},
		{"vscode", "claude", `{"command":"a","sandboxEnabled":true}`, "sandboxEnabled"},
		{"vscode", "claude", `{"command":"a","args":["${X}"]}`, "taken for a variable"},
		{"vscode", "claude", `{"command":"a","args":["file://${workspaceFolder}"]}`, "${workspaceFolder}"},
		{"vscode", "claude", `{"command":"a","args":["${workspaceFolder}/b"],"cwd":"/opt"}`, "${workspaceFolder}"},
		{"vscode", "cursor", `{"command":"a","cwd":"/opt"}`, "working folder"},
		{"cursor", "claude", `{"url":"https://a.test/","auth":{"CLIENT_ID":"c","CLIENT_SECRET":"s"}}`, "auth.CLIENT_SECRET"},
	} {
		if got, err := carry(t, Find(c[0]), Find(c[1]), c[2]); err == nil || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%s of %s became %s in %s (%v)", c[2], c[0], got, c[1], err)
		}
	}
}

func TestAnEditorsEntryIsEncodedWholeOrMasked(t *testing.T) {
	const entry = `{"type":"stdio","command":"a","env":{"K":"${input:key}","GONE":null},"dev":{"watch":"*.ts"},"envFile":".env"}`
	spec := userEntry(t, Find("vscode"), entry)
	if again := encoded(t, Find("vscode"), spec.Unseal()); userEntry(t, Find("vscode"), again).Fingerprint() != spec.Fingerprint() {
		t.Errorf("got %s", again)
	}
	if masked := encoded(t, Find("vscode"), spec.Masked()); !strings.Contains(masked, `"K":"${input:key}"`) || !strings.Contains(masked, `"envFile":"***"`) {
		t.Errorf("got %s", masked)
	}
}

func TestAnEditorLocatesEveryFileThatItReads(t *testing.T) {
	m := scratchMachine(t)
	write(t, m.InHome(".config/Code/User/profiles/p/mcp.json"), "{}")
	var found []string
	for _, scope := range []inventory.Scope{inventory.Project, inventory.User} {
		locations, _ := Find("vscode").Writer.Locate(m, scope)
		for _, at := range locations {
			found = append(found, fmt.Sprintf("%s %s %t", filepath.Base(filepath.Dir(at.File))+"/"+filepath.Base(at.File), at.Owner, at.ForNew))
		}
	}
	want := []string{
		".vscode/mcp.json  false", filepath.Base(m.Dir) + "/.mcp.json claude true",
		"User/mcp.json  true", "User/settings.json  false", ".copilot/mcp-config.json copilot false", "p/mcp.json  false", "p/settings.json  false",
	}
	if !slices.Equal(found, want) {
		t.Errorf("got %q", found)
	}
}

func TestAnAppsUserFileIsFoundOnEachSystem(t *testing.T) {
	for _, c := range [][4]string{
		{"vscode", "linux", "", ".config/Code/User/mcp.json"},
		{"vscode", "linux", "XDG_CONFIG_HOME", "set/Code/User/mcp.json"},
		{"vscode", "linux", "", ".vscode-server/data/User/mcp.json"},
		{"vscode", "darwin", "XDG_CONFIG_HOME", "Library/Application Support/Code/User/mcp.json"},
		{"vscode", "windows", "APPDATA", "set/Code/User/mcp.json"},
		{"cursor", "windows", "APPDATA", ".cursor/mcp.json"},
		{"claude-desktop", "darwin", "", "Library/Application Support/Claude/claude_desktop_config.json"},
		{"claude-desktop", "windows", "", "AppData/Roaming/Claude/claude_desktop_config.json"},
		{"claude-desktop", "windows", "LOCALAPPDATA", "set/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json"},
	} {
		m := scratchMachine(t)
		m.OS, m.Environ = c[1], append(m.Environ, c[2]+"="+m.InHome("set"))
		write(t, m.InHome(c[3]), `{"servers": {"a": {"command": "a"}}, "mcpServers": {"a": {"command": "a"}}}`)
		if len(Find(c[0]).Read(m).UsableServers()) != 1 || !slices.Contains(Installed(m), Find(c[0])) {
			t.Errorf("%s on %s does not find %s", c[0], c[1], c[3])
		}
	}
}
