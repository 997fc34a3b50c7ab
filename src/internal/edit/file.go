package edit

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/claude"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

const (
	fileName   = ".mcp.json"
	serversKey = "mcpServers"
)

// projectFile is a .mcp.json that Claude Code accepts, or that is not there yet.
type projectFile struct {
	path    string
	raw     []byte
	servers []inventory.Server
}

func readProjectFile(dir string) (projectFile, error) {
	file := projectFile{path: filepath.Join(dir, fileName)}
	if _, err := store.Target(file.path); err != nil {
		return file, err
	}
	var err error
	if file.raw, err = source.Bytes(file.path); diag.Absent(err) {
		return file, nil
	}
	if err == nil {
		file.servers, _, err = claude.ProjectServers(file.path, file.raw)
	}
	return file, err
}

func (f projectFile) server(name string) (inventory.Server, bool) {
	i := slices.IndexFunc(f.servers, func(server inventory.Server) bool { return server.Name == name })
	if i < 0 {
		return inventory.Server{}, false
	}
	return f.servers[i], true
}

// locate finds a name in the project's files. The nearest wins, as in the host.
func (e Editor) locate(request Request) (projectFile, inventory.Server, error) {
	var names []string
	for _, dir := range e.machine.Chain() {
		file, err := readProjectFile(dir)
		if err != nil {
			return file, inventory.Server{}, fmt.Errorf("%w. Nothing was changed", err)
		}
		if server, found := file.server(request.Server); found {
			return file, server, nil
		}
		names = append(names, inventory.Names(file.servers, inventory.Active, inventory.Invalid)...)
	}
	for _, server := range e.configured() {
		if server.Name == request.Server {
			return projectFile{}, server, e.elsewhere(request, server)
		}
	}
	return projectFile{}, inventory.Server{}, fmt.Errorf("this project's %s has no server named %q%s; %s shows the names",
		fileName, text.Name(request.Server), text.DidYouMean(request.Server, names), e.machine.Remedy("/capabilities", "list", "--type", "servers"))
}

// elsewhere says how to change a server in a file that capscout never writes.
func (e Editor) elsewhere(request Request, server inventory.Server) error {
	where := fmt.Sprintf("%q is not in this project's %s but in %s, which capscout does not write; ", text.Name(server.Name), fileName, e.machine.Display(server.Source))
	switch {
	case request.Action == Remove && server.Scope == inventory.FromPlugin:
		return errors.New(where + "switch it off in /mcp, or run: " + text.Shell("claude", "plugin", "disable", server.Plugin))
	case server.Scope == inventory.Managed:
		return errors.New(where + "ask your administrator")
	case request.Action == Remove && server.State != inventory.Ignored:
		return errors.New(where + "run: " + removeLine(e.machine, server))
	}
	return errors.New(where + "edit it there")
}

func removeLine(m machine.Machine, server inventory.Server) string {
	line := claude.RemoveCommand(server)
	if dir := filepath.Dir(server.Source); server.Scope == inventory.Project && dir != m.Dir {
		return text.Shell("cd", dir) + " && " + line
	}
	return line
}
