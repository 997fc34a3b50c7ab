package doctor

import (
	"cmp"
	"slices"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/secret"
	"capscout/src/internal/text"
)

// The rules about whether a server that is loaded starts.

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
