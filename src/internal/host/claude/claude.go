// Package claude reads what Claude Code loads.
package claude

import (
	"path/filepath"

	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
)

// Read returns what Claude Code would load in the start folder.
func Read(m machine.Machine) inventory.Loadout {
	loadout := inventory.Loadout{Host: machine.Claude}
	path := filepath.Join(m.Dir, ".mcp.json")
	root, err := source.JSON(path, source.Strict)
	loadout.Warnings.Note(path, err)
	for _, entry := range root.Get("mcpServers").Members() {
		definition := launch.Definition{Transport: launch.Stdio, Command: entry.Get("command").Text(), URL: entry.Get("url").Text()}
		if definition.URL != "" {
			definition.Transport = launch.Transport(entry.Get("type").Text())
		}
		definition.Args, _ = entry.Get("args").Strings()
		definition.Env, _ = entry.Get("env").StringMap()
		definition.Headers, _ = entry.Get("headers").StringMap()
		item := inventory.Item{Name: entry.Name, Host: machine.Claude, Scope: inventory.Project, State: inventory.Pending, Source: path}
		loadout.Servers = append(loadout.Servers, inventory.NewServer(item, entry.Line(), launch.New(definition)))
	}
	return loadout
}
