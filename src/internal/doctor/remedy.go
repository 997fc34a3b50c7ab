package doctor

import (
	"cmp"
	"fmt"

	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/text"
)

// edit is a capscout call on the entry, or in a session the slash command that makes it.
func (a Audit) edit(action string, server inventory.Server, flags ...string) diag.Remedy {
	command, _ := a.Reach(a.Caller.Run(action).On(server.Name).With(flags...).Or("/mcp-doctor", action), server)
	return diag.Remedy{Command: command}
}

func (a Audit) editable(server inventory.Server) bool {
	_, reached := a.Reach(diag.Command{}, server)
	return reached
}

// upgradable leaves out an entry that the host rejects, as upgrade does.
func (a Audit) upgradable(server inventory.Server) bool {
	return a.editable(server) && server.State != inventory.Invalid
}

func (a Audit) acceptance(server inventory.Server) diag.Remedy {
	return diag.Remedy{Advice: "Undo the change, or read it and then run", Command: a.edit("accept", server).Command}
}

func (a Audit) removal(server inventory.Server) diag.Remedy {
	switch {
	case a.editable(server) && server.Scope == inventory.Project:
		return a.edit("remove", server)
	case server.Plugin != "":
		return diag.Remedy{Advice: "Disable the plugin " + text.Name(server.Plugin) + "."}
	case server.Scope == inventory.Managed:
		return diag.Remedy{Advice: "Ask your administrator to remove the entry."}
	case a.Host.Advice.RemoveServer != nil && server.State != inventory.Ignored && server.Scope != inventory.Project:
		return diag.Remedy{Command: a.Caller.InFolder(a.Host.Advice.RemoveServer(server))}
	}
	return diag.Remedy{Advice: "Delete the entry."}
}

// upgrade moves the entry to the catalog's version.
func (a Audit) upgrade(server inventory.Server) diag.Remedy { return a.upgradeTo(server, "") }

func (a Audit) upgradeTo(server inventory.Server, version string) diag.Remedy {
	pinned, inCatalog := a.catalogPin(server)
	switch {
	case server.Plugin != "":
		return diag.Remedy{Advice: "Update the plugin " + text.Name(server.Plugin) + ", or ask its author for a pinned, current version."}
	case a.upgradable(server) && version == "" && inCatalog:
		return a.edit("upgrade", server)
	case a.upgradable(server):
		return a.edit("upgrade", server, "--to", cmp.Or(version, "VERSION"))
	}
	return diag.Remedy{Advice: "Edit the entry so that it runs " + server.Package + " at " + cmp.Or(version, pinned, "one exact version") + "."}
}

// replacement swaps the entry for its package's successor, or with none removes it.
func (a Audit) replacement(server inventory.Server) diag.Remedy {
	pkg, _ := server.Launch.Package()
	switch successor := a.Advisories.For(pkg).Successor(); {
	case successor == "" || server.Plugin != "":
		return a.removal(server)
	case a.upgradable(server):
		return a.edit("upgrade", server)
	default:
		return diag.Remedy{Advice: "Delete the entry, then add its successor", Command: a.Caller.Run("propose").On(successor).Or("/mcp-discover")}
	}
}

func (a Audit) catalogPin(server inventory.Server) (string, bool) {
	pkg, _ := server.Launch.Package()
	known, _ := a.Catalog.Pinning(server.Name, server.Launch)
	pin, found := known.Pin(pkg)
	return pin.Version, found
}

// placeholder is how the host's entries refer to a variable.
func (a Audit) placeholder(variable string) string {
	return cmp.Or(a.Host.Dialect.Placeholder(variable), fmt.Sprintf(a.Host.Advice.Variable, variable))
}
