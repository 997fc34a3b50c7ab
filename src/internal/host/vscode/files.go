package vscode

import (
	"bytes"
	"os"
	"path/filepath"

	"capscout/src/internal/host"
	"capscout/src/internal/host/claude"
	"capscout/src/internal/host/copilot"
	"capscout/src/internal/host/editor"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
)

const (
	ownFile      = ".vscode/mcp.json"
	settingsFile = "settings.json"
	claudesFile  = ".mcp.json"
	copilotsFile = "mcp-config.json"
)

// home is the default profile's folder. A machine that is only reached from a
// window elsewhere, as over SSH or in WSL, has the remote one instead.
func home(m machine.Machine) string {
	local, remote := scan.Under(scan.AppData(m), "Code", "User"), m.InHome(".vscode-server", "data", "User")
	if !scan.Exists(local) && scan.Exists(remote) {
		return remote
	}
	return local
}

const workspaceExtension = ".code-workspace"

// files puts a new project entry in .mcp.json, where other hosts find it too.
func files(m machine.Machine, scope inventory.Scope) (found []editor.File) {
	add := func(file editor.File, path string, keys ...string) {
		file.Scope, file.File, file.Keys = scope, path, keys
		found = append(found, file)
	}
	switch scope {
	case inventory.Project:
		for _, dir := range editor.Folders(m) {
			// A new .mcp.json would make Copilot CLI pass over its own file.
			hides := scan.Exists(filepath.Join(dir, ".github", "mcp.json")) && !scan.Exists(filepath.Join(dir, claudesFile))
			add(editor.File{Folder: dir, Location: host.Location{ForNew: dir == m.Root() && hides}}, filepath.Join(dir, ownFile), "servers")
			add(editor.File{Folder: dir, Location: host.Location{Owner: claude.Host.ID, ForNew: dir == m.Root() && !hides}}, filepath.Join(dir, claudesFile), "mcpServers")
			for _, entry := range list(dir) {
				if filepath.Ext(entry.Name()) == workspaceExtension {
					add(editor.File{Folder: dir, OnlyIf: "that workspace is open"}, filepath.Join(dir, entry.Name()), "settings", "mcp", "servers")
				}
			}
		}
	case inventory.User:
		user := home(m)
		add(editor.File{Location: host.Location{ForNew: true}}, scan.Under(user, "mcp.json"), "servers")
		add(editor.File{}, scan.Under(user, settingsFile), "mcp", "servers")
		add(editor.File{Location: host.Location{Owner: copilot.Host.ID}}, scan.Under(copilot.Host.Home(m), copilotsFile), "mcpServers")
		for _, profile := range list(scan.Under(user, "profiles")) {
			other, dir := editor.File{OnlyIf: "its profile is in use"}, filepath.Join(user, "profiles", profile.Name())
			add(other, filepath.Join(dir, "mcp.json"), "servers")
			add(other, filepath.Join(dir, settingsFile), "mcp", "servers")
		}
	default:
	}
	return found
}

func list(dir string) []os.DirEntry {
	entries, _ := os.ReadDir(dir) // most users have no further profile
	return entries
}

// entries takes .mcp.json with or without its mcpServers key, and Copilot's file
// only as strict JSON. Settings with no mcp key are no concern, even broken ones.
func entries(at host.Location, raw []byte) (source.Node, error) {
	switch {
	case at.Owner == claude.Host.ID:
		root, err := scan.AsObject(source.ParseJSON(at.File, raw, source.JSONC))
		return scan.EntriesIn(scan.Unwrap(root), err)
	case at.Owner == copilot.Host.ID:
		root, err := scan.AsObject(source.ParseJSON(at.File, raw, source.Strict))
		return scan.EntriesIn(root.Get(at.Keys...), err)
	case len(at.Keys) > 1 && !bytes.Contains(raw, []byte(`"mcp"`)):
		return source.Node{}, nil
	}
	return editor.Under(at, raw)
}

func dialectIn(file string) launch.Dialect {
	if name := filepath.Base(file); name == claudesFile || name == copilotsFile {
		return launch.Braced
	}
	return launch.Prompting
}
