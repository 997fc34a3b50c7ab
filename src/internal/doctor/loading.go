package doctor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/secret"
	"capscout/src/internal/text"
)

// The rules about whether a server loads and starts.

func (a Audit) unreadableConfig() []Finding {
	var findings []Finding
	for _, problem := range a.Loadout.Warnings {
		_, inProject := machine.Within(a.Machine.Root(), problem.Source)
		if fault := problem.Explanation(); isConfig(problem.Source) && (inProject || !a.ProjectOnly) {
			findings = append(findings, Finding{
				Rule: unreadableConfigRule, Severity: Error, Server: problem.Subject, Source: problem.Source, Line: problem.Line, Column: problem.Column,
				Message: text.Capitalise(text.Cut(fault.Cause, text.MessageLimit)) + ".", Fix: diag.Remedy{Advice: text.Capitalise(cmp.Or(fault.Advice, "correct the file")) + "."},
			})
		}
	}
	return findings
}

// isConfig tells a file that may hold servers from a skill or an agent.
func isConfig(path string) bool {
	return slices.Contains([]string{".json", ".jsonc", ".toml", ".mcpb", ".code-workspace"}, filepath.Ext(path))
}

func (a Audit) notLoaded(server inventory.Server) []hit {
	h := found("It is %s: %s", server.State, server.Reason)
	switch state := server.State; {
	case state == inventory.Ignored:
		h = h.advise("Move the entry to a file that " + a.Host.Title + " reads, or delete it.")
	case a.ProjectOnly: // the other states depend on this machine's approvals and config
		return nil
	case state == inventory.Pending:
		h.severity, h.remedy.Advice = Info, "Restart "+a.Host.Title+" in this folder, and approve it there if you trust it."
	case state == inventory.Rejected:
		h.severity, h.remedy = Info, a.Host.Advice.AskAgain
		h.remedy.Command = a.Caller.InFolder(h.remedy.Command)
		h.remedy.Advice = cmp.Or(h.remedy.Advice, "To use it, trust this folder in "+a.Host.Title+".")
	case state == inventory.Blocked && server.Plugin != "": // a policy is how one of a plugin's servers is switched off
		h.severity, h.remedy.Advice = Info, "Nothing, unless you want it: then change that policy, or ask your administrator."
	case state == inventory.Blocked:
		h = h.advise("Change that policy if it is yours, or else ask your administrator.")
	case state == inventory.Shadowed && server.Plugin != "":
		h.severity, h.remedy.Advice = Info, "Nothing, unless you want the plugin's copy: then remove the other entry."
	case state != inventory.Shadowed:
		return nil
	case a.isBorrowed(server):
		h.severity, h.remedy.Advice = Info, "Nothing, as this file serves other hosts too. To keep one entry for all, remove the other."
	}
	return []hit{h}
}

// isBorrowed reports an entry that an app reads from another host's file, which
// would lose it too if it were removed.
func (a Audit) isBorrowed(server inventory.Server) bool {
	if !a.Host.App || a.Host.Writer == nil {
		return false
	}
	locations, _ := a.Host.Writer.Locate(a.Machine, server.Scope) // none, for a scope that is not written
	return slices.ContainsFunc(locations, func(at host.Location) bool { return at.File == server.Source && at.Owner != "" })
}

func (a Audit) missingLauncher(server inventory.Server) []hit {
	if server.Transport != launch.Stdio {
		return nil
	}
	if server.Launch.CanStart(a.Machine) {
		if target := server.Launch.MissingTarget(a.Machine); target != "" {
			return []hit{found("The %s that its command runs does not exist here, so it cannot start", target).advise("Install or build it, or correct the entry's args.")}
		}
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
	return []hit{found("Its command (%s) %s, so it cannot start", program, fault).advise(fix)}
}

func (a Audit) missingEnv(server inventory.Server) (hits []hit) {
	given := a.Host.Variables().Hand(a.Machine, server)
	if names := text.Some(given.Withheld, 12); names != "" {
		hits = append(hits, found("It uses %s, which %s withholds there even when set, so the server would get no real value", names, a.Host.Title).
			advise("If the server is meant to have the value, export it under another name, and use that name in the entry."))
	}
	if names := text.Some(given.Ignored, 12); names != "" {
		hits = append(hits, found("It sets %s, which %s withholds from a server's environment whatever the entry says", names, a.Host.Title).
			advise("Take "+names+" out of the entry, and give the server that setting in another way."))
	}
	if i := slices.Index(given.Unset, secret.Mask); i >= 0 {
		given.Unset = slices.Delete(given.Unset, i, i+1)
		hits = append(hits, found("It holds text that %s takes for a variable, which is not set; the name is not shown, as it may be part of a secret", a.Host.Title).
			advise("Export the whole value as a variable, and write "+a.placeholder("NAME")+" in its place."))
	}
	if names := text.Some(given.Unset, 12); names != "" {
		hits = append(hits, found("It needs %s, not set here and with no default, so the server would get no real value", names).
			advise("Export "+names+" before you start "+a.Host.Title+a.orSecretSet(server)+"."))
	}
	opening := server.Launch.ForeignPlaceholder()
	if a.Host.App && server.Launch.LeavesBraced() { // as the manuals of most servers write it
		opening = cmp.Or(opening, "${")
	}
	if opening != "" {
		hits = append(hits, found("It holds a placeholder of the form %sNAME}, which %s does not fill in, so the server would get that text", opening, a.Host.Title).
			advise(cmp.Or(a.Host.Advice.NoVariables, "Export the value as a variable, and write "+a.placeholder("NAME")+" in its place.")))
	}
	if file := server.Launch.EnvFile(a.Machine); file != "" && !scan.Exists(file) {
		h := found("Its envFile does not exist here, so it cannot start as it is written").advise("Create that file, or correct or take out the entry's envFile.")
		h.severity = Error
		hits = append(hits, h)
	}
	return hits
}

// orSecretSet names the other way to give a server its values, where there is one.
func (a Audit) orSecretSet(server inventory.Server) string {
	command, reached := a.Reach(a.Caller.Run("secret", "set").On(server.Name), server)
	if !reached || command.Withheld() {
		return ""
	}
	if _, err := a.Host.Writer.Locate(a.Machine, inventory.Local); err != nil && server.Scope == inventory.Project { // no private copy
		return ""
	}
	return ", or run `" + command.String() + "` in your own terminal"
}

func (a Audit) findOriginals(servers []inventory.Server) map[string]inventory.Server {
	originals := map[string]inventory.Server{}
	for _, server := range slices.Backward(servers) {
		job := server.Launch.Job(a.environment())
		if weaker, taken := originals[job]; a.mayRun(server) && (!taken || !a.isBorrowed(weaker) || a.isBorrowed(server)) {
			originals[job] = server
		}
	}
	return originals
}

// mayRun reports a server that runs here or, in a project audit, on some machine.
func (a Audit) mayRun(server inventory.Server) bool {
	return server.State.Usable() || a.ProjectOnly && server.State != inventory.Invalid && server.State != inventory.Ignored
}

func (a Audit) duplicate(server inventory.Server) []hit {
	original := a.originals[server.Launch.Job(a.environment())]
	if !a.mayRun(server) || original.Name == server.Name {
		return nil
	}
	return []hit{found("It is the same server as %s in %s, so the model gets every tool twice", text.Name(original.Name), a.Machine.Display(original.Source))}
}

// environment is empty for a project audit, which must not vary by machine.
func (a Audit) environment() launch.Environment {
	if a.ProjectOnly {
		return machine.Machine{}
	}
	return a.Machine
}
