package doctor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/text"
)

// The rules about whether a server loads and starts.

func (a Audit) unreadableConfig() []Finding {
	var findings []Finding
	for _, problem := range a.Loadout.Warnings {
		_, inProject := machine.Within(a.Machine.Project.Root, problem.Source)
		// The other warnings are about skills and agents.
		isConfig := slices.Contains([]string{".json", ".jsonc", ".toml", ".mcpb"}, filepath.Ext(problem.Source))
		if fault := problem.Explanation(); isConfig && (inProject || !a.ProjectOnly) {
			findings = append(findings, Finding{
				Rule: "unreadable-config", Severity: Error, Server: problem.Subject, Source: problem.Source, Line: problem.Line, Column: problem.Column,
				Message: text.Capitalise(fault.Cause) + ".", Fix: text.Capitalise(cmp.Or(fault.Advice, "correct the file")) + ".",
			})
		}
	}
	return findings
}

func (a Audit) notLoaded(server inventory.Server) []Finding {
	severity, fix := Warning, ""
	switch server.State {
	case inventory.Pending:
		severity, fix = Info, "Restart "+server.Host.Title()+" in this folder, and approve it there if you trust it."
	case inventory.Rejected:
		severity, fix = Info, "To be asked again, take its name out of disabledMcpjsonServers, or run: claude mcp reset-project-choices"
	case inventory.Blocked:
		fix = "Change that policy if it is yours, or else ask your administrator."
	case inventory.Shadowed:
		if fix = a.removal(server); server.Plugin != "" {
			severity, fix = Info, "Nothing, unless you want the plugin's copy: then remove the other entry."
		}
	case inventory.Ignored:
		fix = "Move the entry to a file that " + server.Host.Title() + " reads, or delete it."
	}
	// Every state but ignored depends on this machine's approvals and config.
	if fix == "" || a.ProjectOnly && server.State != inventory.Ignored {
		return nil
	}
	return finding("not-loaded", severity, server, fix, "It is %s: %s", server.State, server.Reason)
}

func (a Audit) missingLauncher(server inventory.Server) []Finding {
	if server.Transport != launch.Stdio || server.Launch.CanStart(a.Machine) {
		return nil
	}
	program := cmp.Or(text.Name(server.Program), "its program")
	fault, fix := "is not on PATH", "Install "+cmp.Or(catalog.InstallHint(server.Program), program)+", or put its full path in the entry's command."
	switch {
	case server.Launch.CommandIsLine():
		fault, fix = "holds arguments as well as the program", "Leave the program alone in the entry's command, and move each argument to args."
	case server.Launch.CommandIsPath():
		fault, fix = "is a path at which this machine has no executable file", "Correct the path, or build or install the program there."
	case strings.TrimSuffix(server.Program, ".exe") == "cmd" && a.Machine.OS != "windows":
		fault, fix = "exists only on Windows", "Take out cmd and /c, and make the next word the entry's command."
	}
	return finding("missing-launcher", Error, server, fix, "Its command (%s) %s, so it cannot start", program, fault)
}

func (a Audit) missingEnv(server inventory.Server) []Finding {
	unset := server.Launch.Unset(a.Machine)
	if len(unset) == 0 {
		return nil
	}
	names := text.Some(unset, 12)
	return finding("missing-env", Warning, server, "Export "+names+" before you start "+server.Host.Title()+".",
		"It needs %s, not set here and with no default, so the server would get no real value", names)
}

func (a Audit) foreignPlaceholder(server inventory.Server) []Finding {
	opening := server.Launch.ForeignPlaceholder()
	if opening == "" {
		return nil
	}
	return finding("missing-env", Warning, server, "Export the value as a variable, and write "+placeholder(server, "NAME")+" in its place.",
		"It holds a placeholder of the form %sNAME}, which %s does not fill in, so the server would get that text", opening, server.Host.Title())
}

func (a Audit) duplicates(servers []inventory.Server) []Finding {
	var findings []Finding
	first := map[string]inventory.Server{}
	for _, server := range servers {
		if !server.State.Usable() && (!a.ProjectOnly || server.State == inventory.Invalid || server.State == inventory.Ignored) {
			continue
		}
		job := server.Launch.Job(a.environment())
		if earlier, seen := first[job]; !seen {
			first[job] = server
		} else if earlier.Name != server.Name {
			findings = append(findings, finding("duplicate", Warning, server, a.removal(server),
				"It is the same server as %s in %s, so the model gets every tool twice", text.Name(earlier.Name), a.Machine.Display(earlier.Source))...)
		}
	}
	return findings
}

// environment is empty for a project audit, which must not vary by machine.
func (a Audit) environment() launch.Environment {
	if a.ProjectOnly {
		return machine.Machine{}
	}
	return a.Machine
}
