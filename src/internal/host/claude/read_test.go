package claude

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
)

// scratch is a machine whose home, project and system root lie in one folder.
func scratch(tb testing.TB) (m machine.Machine, write func(path, content string)) {
	root := tb.TempDir()
	project := filepath.Join(root, "project")
	m = machine.Machine{
		OS: "linux", Home: root, Dir: project,
		Project: machine.Project{Root: project, MainRoot: project, InGit: true},
		Environ: []string{"CAPSCOUT_SYSTEM_ROOT=" + filepath.Join(root, "system")},
	}
	return m, func(path, content string) {
		path = filepath.Join(root, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
}

func TestWindowsProjectKeysMatchWhateverTheirCaseAndSlashes(t *testing.T) {
	record := func(key, server string) string {
		return fmt.Sprintf(`%q: {"mcpServers": {%q: {"command": "x"}}}`, key, server)
	}
	for _, c := range []struct {
		records  []string
		want     string
		warnings int
	}{
		{[]string{record("e:/w/app", "lower"), record("E:/w/app2", "other")}, "lower", 0},
		{[]string{record(`E:\W\App`, "backslashes")}, "backslashes", 0},
		{[]string{record("e:/w/app", "lower"), record("E:/w/app", "exact")}, "exact", 1},
	} {
		m, write := scratch(t)
		m.OS, m.Project.MainRoot = "windows", `E:\w\app`
		write(".claude.json", `{"projects": {`+strings.Join(c.records, ",")+`}}`)
		loadout := read(m)
		if got := strings.Join(inventory.Names(loadout.Servers, inventory.Active), " "); got != c.want || len(loadout.Warnings) != c.warnings {
			t.Errorf("%s: got %q and warnings %v, want %q and %d", c.records, got, loadout.Warnings, c.want, c.warnings)
		}
	}
}

func TestManagedServersAreReadFromEachSystemsOwnFolder(t *testing.T) {
	for system, folder := range map[string]string{"linux": "etc/claude-code", "darwin": "Library/Application Support/ClaudeCode"} {
		m, write := scratch(t)
		m.OS = system
		write("system/"+folder+"/managed-mcp.json", `{"mcpServers": {"org": {"command": "x"}}}`)
		if servers := read(m).Servers; len(servers) != 1 || servers[0].Scope != inventory.Managed {
			t.Errorf("%s: got %v", system, servers)
		}
	}
}

func TestAStateFileCaughtHalfWrittenIsReadAgain(t *testing.T) {
	m, write := scratch(t)
	const whole = `{"mcpServers": {"db": {"command": "x"}}}`
	write(".claude.json", whole[:20])
	synctest.Test(t, func(t *testing.T) {
		time.AfterFunc(tornReadPause/2, func() { write(".claude.json", whole) })
		// Not Read, which waits on a lock, and the fake clock stands still for that.
		r := newReader(m)
		if state, warnings := r.readState(), r.Done(inventory.Loadout{}).Warnings; !state.userServers.Get("db").Exists() || len(warnings) > 0 {
			t.Errorf("got servers %s and warnings %v", state.userServers.Raw(), warnings)
		}
	})
}

func TestOffersNamesAMarketplaceForEachListedPlugin(t *testing.T) {
	m, write := scratch(t)
	write("a/.claude-plugin/marketplace.json", `{"plugins": [{"name": "both"}]}`)
	write("b/.claude-plugin/marketplace.json", `{"plugins": [{"name": "both"}, {"name": "only"}]}`)
	write(".claude/plugins/known_marketplaces.json", fmt.Sprintf(`{"b": {"installLocation": %q}, "a": {"installLocation": %q}, "gone": {}}`, m.InHome("b"), m.InHome("a")))
	if got, want := fmt.Sprint(offers(m)), "map[both:a only:b]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// BenchmarkRead reads 100 servers, 50 plugins, 500 skills and a 5 MB state
// file, and then ten times as much.
func BenchmarkRead(b *testing.B) {
	for _, scale := range []int{1, 10} {
		b.Run(fmt.Sprintf("heavy-x%d", scale), func(b *testing.B) {
			m := heavyMachine(b, scale)
			b.ReportAllocs()
			for b.Loop() {
				if loadout := read(m); len(loadout.Servers) != 100*scale || len(loadout.Skills) != 500*scale {
					b.Fatalf("read %d servers and %d skills", len(loadout.Servers), len(loadout.Skills))
				}
			}
		})
	}
}

func heavyMachine(b *testing.B, scale int) machine.Machine {
	m, write := scratch(b)
	members := func(n int, member func(i int) string) string {
		all := make([]string, n)
		for i := range all {
			all[i] = member(i)
		}
		return strings.Join(all, ",\n")
	}
	server := func(i int) string {
		return fmt.Sprintf(`"s%d": {"command": "npx", "args": ["-y", "server-%d@1.0.0"], "env": {"KEY": "${KEY}"}}`, i, i)
	}
	history := members(40, func(int) string {
		return `{"display": "` + strings.Repeat("some words ", 8) + `", "pastedContents": {}}`
	})
	projects := members(1000*scale, func(i int) string { return fmt.Sprintf(`"/work/%d": {"history": [%s]}`, i, history) })
	write(".claude.json", `{"projects": {`+projects+`}, "mcpServers": {`+members(50*scale, server)+`}}`)
	write(".claude/settings.json", `{"enabledPlugins": {`+members(50*scale, func(i int) string { return fmt.Sprintf(`"p%d@m": true`, i) })+`}}`)
	write(".claude/plugins/installed_plugins.json", `{"version": 2, "plugins": {`+members(50*scale, func(i int) string {
		root := fmt.Sprintf("cache/p%d", i)
		write(root+"/.claude-plugin/plugin.json", fmt.Sprintf(`{"name": "p%d"}`, i))
		write(root+"/.mcp.json", "{"+server(-i-1)+"}")
		for j := range 10 {
			write(fmt.Sprintf("%s/skills/s%d/SKILL.md", root, j), "---\nname: s\ndescription: Use when a task needs it\n---\n"+strings.Repeat("A line of the body.\n", 300))
		}
		return fmt.Sprintf(`"p%d@m": [{"scope": "user", "installPath": %q}]`, i, m.InHome(root))
	})+`}}`)
	return m
}

func FuzzProjectServers(f *testing.F) {
	f.Add(`{"mcpServers": {"a": {"command": "npx", "args": ["-y", "a@1"], "timeout": 5}, "b": {"url": "x"}, "c": null}}`)
	f.Add(`{"mcpServers": {"a": {"type": "http", "url": "${U:-http://h.test}", "oauth": {"callbackPort": "1"}}},}`)
	f.Fuzz(func(t *testing.T, content string) {
		servers, err := writer{}.Parse(host.Location{File: ".mcp.json"}, []byte(content))
		if problem, ok := errors.AsType[diag.Problem](err); err != nil && (!ok || problem.Line == 0 || len(servers) > 0) {
			t.Fatalf("a rejected file must have a position and no servers: %v", err)
		}
		for _, server := range servers {
			if (server.State == inventory.Invalid) != server.Reason.Found() {
				t.Fatalf("%s is %s, with the reason %q", server.Name, server.State, server.Reason)
			}
		}
	})
}
