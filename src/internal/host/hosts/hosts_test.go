package hosts

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
)

// otherHosts gives, for each host but Claude Code, its user config and how a
// list of servers is written there.
var otherHosts = []struct {
	host                string
	file                string
	open, server, close string
}{
	{"codex", ".codex/config.toml", "", "[mcp_servers.s%d]\ncommand = 'npx'\nenv = { A = '1' }\n", ""},
	{"gemini", ".gemini/settings.json", `{"mcpServers": {`, `"s%d": {"command": "npx", "env": {"A": "$B"}},`, `"last": {"url": "${U:-x}"}}}`},
	{"copilot", ".copilot/mcp-config.json", `{"mcpServers": {`, `"s%d": {"command": "npx", "env": {"A": "$B"}},`, `}}`},
	{"opencode", ".config/opencode/opencode.json", `{"mcp": {`, `"s%d": {"type": "local", "command": ["npx", "{env:B}", "{file:.}"]},`, `}}`},
	{"cursor", ".cursor/mcp.json", `{"mcpServers": {`, `"s%d": {"command": "npx", "env": {"A": "${env:B}${userHome}"}},`, `}}`},
	{"vscode", ".config/Code/User/mcp.json", `{"inputs": [{"id": "a"}], "servers": {`, `"s%d": {"command": "npx", "env": {"A": "${input:a}", "B": null}},`, `}}`},
	{"claude-desktop", ".config/Claude/claude_desktop_config.json", `{"mcpServers": {`, `"s%d": {"command": "npx"},`, `"last": {"url": "x"}}}`},
}

func scratchMachine(tb testing.TB) machine.Machine {
	home, dir := tb.TempDir(), tb.TempDir()
	return machine.Machine{
		Home: home, Dir: dir, Project: machine.Project{Root: dir, MainRoot: dir, InGit: true},
		Environ: []string{"CAPSCOUT_SYSTEM_ROOT=" + dir, "GEMINI_CLI_TRUST_WORKSPACE=true"},
	}
}

func write(tb testing.TB, path, content string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		tb.Fatal(err)
	}
}

// Whatever a config holds, a reader neither panics nor leaves an item unexplained.
func FuzzOtherHostsConfig(f *testing.F) {
	for i, h := range otherHosts {
		f.Add(uint8(i), h.open+fmt.Sprintf(h.server, 1)+h.close)
	}
	f.Add(uint8(0), "[projects.a]\ntrust_level = 1\n[plugins.'a@b']\n[[skills.config]]\n[agents.a]\n[mcp_servers]\na.url = 1\nb = 2")
	f.Add(uint8(3), `{"plugin": [[], 1], "agent": {"a": 1}, "permission": {"skill": "deny"}, "mcp": {"servers": {"a": {"enabled": {env:X}}}}}`)
	m := scratchMachine(f)
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		h := otherHosts[int(which)%len(otherHosts)]
		write(t, m.InHome(h.file), content)
		loadout := Find(h.host).Read(m)
		for _, server := range loadout.Servers {
			server.Launch.Unset(m)
			if (server.State == inventory.Active) == server.Reason.Found() {
				t.Errorf("%s is %s, with the reason %q", server.Name, server.State, server.Reason)
			}
		}
		if _, err := json.Marshal(loadout); err != nil {
			t.Error(err)
		}
	})
}

// Each size has that many servers, and five times as many skills.
func BenchmarkOtherHosts(b *testing.B) {
	for _, size := range []int{10, 100, 1000} {
		m := scratchMachine(b)
		for i := range size * 5 {
			write(b, m.InHome(".agents", "skills", fmt.Sprint("s", i), "SKILL.md"), fmt.Sprintf("---\nname: s%d\ndescription: Test.\n---\n", i))
		}
		for _, h := range otherHosts {
			var servers strings.Builder
			for i := range size {
				fmt.Fprintf(&servers, h.server, i)
			}
			write(b, m.InHome(h.file), h.open+servers.String()+h.close)
			b.Run(fmt.Sprint(h.host, "/", size), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					Find(h.host).Read(m)
				}
			})
		}
	}
}
