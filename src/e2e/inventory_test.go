//go:build e2e

package e2e

import (
	"archive/zip"
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"capscout/src/internal/inventory"
)

// TestTheInventoryAgreesWithClaudeCode shows the host the files of the scripts
// that pin the reader, so that what those expect is what the host does. Managed
// files are left out: the host reads them from the real system alone.
func TestTheInventoryAgreesWithClaudeCode(t *testing.T) {
	t.Parallel()
	builtIn := NewWorld(t).Print("hi").Init
	for _, c := range []struct {
		name, script, start string
		prepare             func(*World)
	}{
		{name: "every scope", script: "scopes", start: "sub"},
		{name: "misplaced servers", script: "scopes"},
		{name: "untrusted", script: "approval"},
		{name: "trusted", script: "approval", prepare: copying("../trusted.json", "~/.claude.json")},
		{name: "denied", script: "policy"},
		{name: "allowed", script: "policy", prepare: copying("../allow.json", ".claude/settings.local.json")},
		{name: "broken files", script: "broken-files", start: "a/b", prepare: copying("../project/a/b/.mcp.json", "~/.claude.json")},
		{name: "moved config", script: "moved-config", prepare: func(w *World) { w.Env["CLAUDE_CONFIG_DIR"] = w.Root + "/profile" }},
		{name: "byte-order marks", script: "saved-forms", prepare: resavedOnWindows},
		{name: "worktree", script: "worktree", start: "../tree/sub", prepare: linkWorktree},
		{name: "skill folders", script: "skill-folders", prepare: linkSkills},
		{name: "frontmatter", script: "frontmatter"},
		{name: "plugin servers", script: "plugin-servers", prepare: packBundle},
		{name: "plugin installs", script: "plugin-installs"},
		{name: "plugin switched off", script: "plugin-installs", prepare: copying("../off.json", ".claude/settings.local.json")},
		{name: "plugin manifests", script: "plugin-manifests"},
		{name: "trusted project plugin", script: "plugin-manifests", prepare: (*World).Trust},
		{name: "dropped", script: "dropped"},
		{name: "voided settings", script: "voided-settings"},
		{name: "settings voided by a hook", script: "voided-settings", prepare: copying("../guard.json", "~/.claude/settings.json")},
		{name: "tolerated settings", script: "voided-settings", prepare: copying("../tolerated.json", "~/.claude/settings.json")},
		{name: "plugin folders", script: "plugin-folders", prepare: func(w *World) {
			w.Env["CLAUDE_CODE_PLUGIN_DIRS"] = w.Root + "/one:" + w.Root + "/many:relative:~/bare:" + w.Root + "/absent"
		}},
		{name: "installed by the host", script: "plugin-servers", prepare: installInEachScope},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := NewWorld(t)
			w.unpack("../cmd/capscout/testdata/claude/" + c.script + ".txtar")
			if c.prepare != nil {
				c.prepare(w)
			}
			w = w.In(w.Project + "/" + c.start)
			w.compareWithServerList()
			w.compareWithSession(builtIn)
		})
	}
}

// unpack writes a script's files. Git makes the world's repositories itself.
func (w *World) unpack(script string) {
	archive, err := txtar.ParseFile(script)
	check(w.t, err)
	for _, file := range archive.Files {
		if !strings.Contains(file.Name+"/", "/.git/") {
			w.Write(w.Root+"/"+file.Name, strings.ReplaceAll(string(file.Data), "$WORK", w.Root))
		}
	}
}

func copying(from, to string) func(*World) {
	return func(w *World) { w.Write(to, w.Read(from)) }
}

func resavedOnWindows(w *World) {
	for _, path := range []string{".mcp.json", ".claude/agents/a.md", "~/.claude.json", "~/.claude/settings.json"} {
		w.Write(path, "\ufeff"+strings.ReplaceAll(w.Read(path), "\n", "\r\n"))
	}
}

func linkWorktree(w *World) {
	w.Must("git", "commit", "--quiet", "--allow-empty", "--message", "Start")
	w.Must("git", "worktree", "add", "--quiet", "../new")
	check(w.t, os.Rename(w.Root+"/new/.git", w.Root+"/tree/.git"))
	w.Must("git", "worktree", "repair", "../tree")
}

func linkSkills(w *World) {
	for link, target := range map[string]string{"linked": "../../../store/a", "twin": "linked", "dangling": "nowhere", "loop": "loop"} {
		check(w.t, os.Symlink(target, w.Path(".claude/skills/"+link)))
	}
	check(w.t, os.Symlink(w.Path("~/.claude/commands/mine.md"), w.Path(".claude/commands/other.md")))
}

func packBundle(w *World) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	check(w.t, archive.AddFS(fstest.MapFS{"manifest.json": {Data: []byte(w.Read("../bundle.json")), Mode: 0o644}}))
	check(w.t, archive.Close())
	w.Write("../m/forms/b.mcpb", packed.String())
}

func installInEachScope(w *World) {
	packBundle(w)
	check(w.t, os.RemoveAll(w.Path("~/.claude")))
	w.Must("claude", "plugin", "marketplace", "add", w.Root+"/m")
	for plugin, scope := range map[string]string{"flat@m": "user", "forms@m": "project", "listed@m": "local"} {
		w.Must("claude", "plugin", "install", plugin, "--scope", scope)
	}
	w.Must("claude", "mcp", "add", "--scope", "local", "added", "--", "d")
}

func (w *World) inventory() inventory.Inventory {
	return Decode[inventory.Inventory](w.t, w.Capscout("discover", "--json"))
}

// isLoaded is false for the server of a plugin that itself awaits trust.
func isLoaded(inv inventory.Inventory, server inventory.Server) bool {
	return server.Plugin == "" || slices.Contains(inv.PluginNames, server.Plugin)
}

// compareWithServerList checks approval states, as a person at a terminal has them.
// A - marks a server that the listing does not start in an untrusted folder.
func (w *World) compareWithServerList() {
	var ours, hosts []string
	inv := w.inventory()
	for _, state := range []inventory.State{inventory.Active, inventory.Pending, inventory.Disabled} {
		for _, server := range inv.Servers {
			// The host lists a name once.
			listed := slices.ContainsFunc(ours, func(line string) bool { return strings.HasPrefix(line, server.Name+" ") })
			if server.State == state && !listed && isLoaded(inv, server) {
				ours = append(ours, server.Name+" "+string(state))
			}
		}
	}
	for _, line := range regexp.MustCompile(`(?m)^(\S+): .* - (\S) `).FindAllStringSubmatch(w.Must("claude", "mcp", "list"), -1) {
		state := map[string]inventory.State{"✔": inventory.Active, "✘": inventory.Active, "-": inventory.Active, "⏸": inventory.Pending, "⊘": inventory.Disabled}[line[2]]
		hosts = append(hosts, line[1]+" "+string(state))
	}
	w.agree("mcp list", ours, hosts)
}

// compareWithSession checks what claude -p loads, less what is built into it.
func (w *World) compareWithSession(builtIn Init) {
	inSession := w.In(".")
	inSession.Env["CLAUDECODE"], inSession.Env["CLAUDE_CODE_SESSION_ATTENDED"] = "1", "0"
	inv, init := inSession.inventory(), w.Print("hi").Init

	var ourServers, hostServers, hostPlugins []string
	for _, server := range inv.UsableServers() {
		if isLoaded(inv, server) {
			ourServers = append(ourServers, server.Name+" "+string(server.Scope))
		}
	}
	for _, server := range init.Servers {
		if server.Status != "disabled" {
			hostServers = append(hostServers, server.Name+" "+server.Source)
		}
	}
	for _, plugin := range init.Plugins {
		if !strings.HasSuffix(plugin.Source, "@builtin") {
			hostPlugins = append(hostPlugins, plugin.Source)
		}
	}
	less := func(names, builtIn []string) []string {
		return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(builtIn, name) })
	}
	w.agree("servers", ourServers, hostServers)
	w.agree("plugins", inv.PluginNames, hostPlugins)
	w.agree("agents", inventory.Names(inv.Agents, inventory.Active), less(init.Agents, builtIn.Agents))
	w.agree("skills and commands", inventory.Names(slices.Concat(inv.Skills, inv.Commands), inventory.Active), less(init.Commands, builtIn.Commands))
}

func (w *World) agree(what string, ours, hosts []string) {
	slices.Sort(ours)
	slices.Sort(hosts)
	if !slices.Equal(ours, hosts) {
		w.t.Errorf("%s:\n   capscout: %q\nClaude Code: %q", what, ours, hosts)
	}
	w.t.Logf("%s: %q", what, hosts)
}
