//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"
)

// idleServer is a .mcp.json whose one server does nothing.
const idleServer = `{"mcpServers": {"ledger": {"command": "true"}}}`

func TestTheInventoryReachesTheModelAndLeavesNoLitter(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Install()
	w.Model.Script(Bash(`cat "$CAPSCOUT_CAPABILITIES"`))
	session := w.Print("hi", "--allowedTools", "Bash")
	Contains(t, "the first request", session.First.Text(), "capscout inventory", "capscout@capscout", w.Data)
	Contains(t, "the file that the variable names", session.Last.LastResult(), `"schema_version"`)
	if litter := w.Must("git", "status", "--porcelain", "--ignored"); litter != "" {
		t.Errorf("the session left files in the project:\n%s", litter)
	}

	w.Merge("~/.claude.json", idleServer)
	Contains(t, "the next session's first request", w.Print("hi").First.Text(), "New since the last session: server ledger")
}

func TestInitLeadsToDiscovery(t *testing.T) {
	t.Parallel()
	w := newPostgresProject(t)
	w.Model.Script(Call("Skill", object{"skill": "capscout:mcp-discovery"}), Bash("capscout propose"))
	session := w.Print("/init")
	Contains(t, "the first request", session.First.Text(), "CLAUDE.md", "use the capscout:mcp-discovery skill")
	Contains(t, "the last request", session.Last.Text(), skillBody(w))
	Contains(t, "the proposals", session.Last.LastResult(), "postgres", "package.json")
}

func TestAnEditInMidSessionRefreshesTheInventory(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Install()
	w.Model.Script(Say("UNDER-WAY"))
	ui := w.Interactive()
	ui.Submit("hello")
	ui.Wait("UNDER-WAY")

	for _, name := range []string{"ledger", "journal"} { // the file is created, then changed
		w.Write(".mcp.json", strings.Replace(idleServer, "ledger", name, 1))
		Eventually(t, name+" in the inventory", func() bool { return strings.Contains(w.Inventory(), `"`+name+`"`) })
	}
}

func TestAnUnrelatedBashCallStartsNoCapscoutProcess(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	plugin, log := w.Root+"/plugin", w.Root+"/starts"
	check(t, os.CopyFS(plugin, os.DirFS(pluginDir)))
	w.Write(plugin+"/bin/capscout", "#!/bin/sh\necho \"$*\" >>"+log+"\nexec "+Launcher()+" \"$@\"\n")
	w.InstallFrom(plugin)

	// The last call shows that the log would have caught the others.
	w.Model.Script(Bash("ls -la"), Bash("git status --short && echo clean"), Bash("capscout --version"))
	if results := w.Print("hi", "--allowedTools", "Bash").Last.Results(); len(results) != 3 {
		t.Fatalf("the calls gave %q", results)
	}
	// The host rewrites its watched state file whenever it likes.
	if starts := strings.ReplaceAll(w.Read(log), "hook file-changed\n", ""); starts != "hook session-start\nhook gate\n--version\n" {
		t.Errorf("capscout was started for:\n%s", starts)
	}
}

func TestAnApprovedEntryThatIsEditedIsReportedAtTheNextStart(t *testing.T) {
	t.Parallel()
	const notice = "Changed since you consented: MCP server postgres"
	w := newPostgresProject(t)
	w.Capscout("add", "postgres", "--approve", postgresDigest(w))
	w.Merge(".claude/settings.local.json", `{"enabledMcpjsonServers": ["postgres"]}`)
	w.Trust()
	if output := w.Print("hi").HookOutput(); strings.Contains(output, notice) {
		t.Fatalf("an untouched entry was reported:\n%s", output)
	}

	w.Merge(".mcp.json", `{"mcpServers": {"postgres": {"command": "true"}}}`)
	w.Interactive().Wait(notice)
}
