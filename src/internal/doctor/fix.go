package doctor

import (
	"cmp"
	"path/filepath"
	"strings"

	"capscout/src/internal/host/claude"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/text"
)

// editable reports whether upgrade, remove and accept reach the entry. They
// would take a name with a leading dash for a flag.
func (a Audit) editable(server inventory.Server) bool {
	return a.inProject(server) && filepath.Base(server.Source) == ".mcp.json" && server.State != inventory.Ignored &&
		!strings.HasPrefix(server.Name, "-")
}

// upgradable leaves out an entry that the host rejects, as upgrade does.
func (a Audit) upgradable(server inventory.Server) bool {
	return a.editable(server) && server.State != inventory.Invalid
}

// command is a capscout call, or in a session the slash command that makes it.
func (a Audit) command(args ...string) string {
	return a.Machine.Remedy("/mcp-doctor "+text.Shell(args...), args...)
}

func (a Audit) removal(server inventory.Server) string {
	switch {
	case a.editable(server):
		return a.command("remove", server.Name)
	case server.Plugin != "":
		return "Disable the plugin " + text.Name(server.Plugin) + "."
	case server.Scope == inventory.Managed:
		return "Ask your administrator to remove the entry."
	case server.Host == machine.Claude && server.State != inventory.Ignored && server.Scope != inventory.Project:
		return claude.RemoveCommand(server)
	}
	return "Delete the entry."
}

// pinning moves the entry to version, or with none to the catalog's.
func (a Audit) pinning(server inventory.Server, version string) string {
	pinned, inCatalog := a.catalogPin(server)
	switch {
	case server.Plugin != "":
		return "Update the plugin " + text.Name(server.Plugin) + ", or ask its author for a pinned, current version."
	case a.upgradable(server) && version == "" && inCatalog:
		return a.command("upgrade", server.Name)
	case a.upgradable(server):
		return a.command("upgrade", server.Name, "--to", cmp.Or(version, "VERSION"))
	}
	return "Edit the entry so that it runs " + server.Package + " at " + cmp.Or(version, pinned, "one exact version") + "."
}

// replacement swaps the entry for a catalog server, or with none removes it.
func (a Audit) replacement(server inventory.Server, successor string) string {
	switch {
	case successor == "" || server.Plugin != "":
		return a.removal(server)
	case a.upgradable(server):
		return a.command("upgrade", server.Name)
	}
	return "Delete the entry, then add its successor: " + a.Machine.Remedy("/mcp-discover "+successor, "propose", successor)
}

func (a Audit) catalogPin(server inventory.Server) (string, bool) {
	pkg, _ := server.Launch.Package()
	known, _ := a.Catalog.Pinning(server.Name, server.Launch)
	pin, found := known.Pin(pkg)
	return pin.Version, found
}

// placeholder is how the server's host refers to a variable.
func placeholder(server inventory.Server, variable string) string {
	switch server.Host {
	case machine.Codex:
		return "a reference to " + variable + " in env_vars or bearer_token_env_var"
	case machine.OpenCode:
		return "{env:" + variable + "}"
	}
	return "${" + variable + "}"
}
