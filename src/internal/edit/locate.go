package edit

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// newEntries is where an entry that is added to a scope goes.
func (e Editor) newEntries(scope inventory.Scope) (host.Location, error) {
	locations, err := e.Host.Writer.Locate(e.Machine, scope)
	if err != nil {
		return host.Location{}, err
	}
	return locations[slices.IndexFunc(locations, func(at host.Location) bool { return at.ForNew })], nil
}

// locate finds a name in the files of the request's scope. The strongest wins,
// as in the host.
func (e Editor) locate(request Request) (configFile, inventory.Server, error) {
	scope := cmp.Or(request.Scope, inventory.Project)
	locations, err := e.Host.Writer.Locate(e.Machine, scope)
	if err != nil {
		return configFile{}, inventory.Server{}, err
	}
	var names []string
	for _, at := range locations {
		file, err := e.read(at)
		if err != nil {
			return file, inventory.Server{}, fmt.Errorf("%w. Nothing was changed", err)
		}
		if server, found := file.server(request.Server); found {
			return file, server, nil
		}
		names = append(names, inventory.Names(file.servers, inventory.Active, inventory.Invalid)...)
	}
	searched := "this project's " + e.Host.Layout.Servers
	if scope != inventory.Project {
		searched = "the " + string(scope) + " scope"
	}
	for _, server := range e.configured() {
		if server.Name == request.Server {
			return configFile{}, server, fmt.Errorf("%s is not in %s but in %s; %s", text.Quote(server.Name), searched, e.Machine.Display(server.Source), e.elsewhere(request, server))
		}
	}
	return configFile{}, inventory.Server{}, fmt.Errorf("%s has no server named %s%s; %s shows the names",
		searched, text.Quote(request.Server), text.DidYouMean(request.Server, names), e.Caller.Run("list", "--type", "servers").Or("/capabilities"))
}

// elsewhere says how to change a server that the request does not reach.
func (e Editor) elsewhere(request Request, server inventory.Server) diag.Remedy {
	request.Scope = ""
	command, reached := e.Reach(request.Command(e.Caller), server)
	switch {
	case request.Action == Remove && server.Scope == inventory.FromPlugin:
		return diag.Remedy{Advice: "switch it off in /mcp, or run", Command: e.Caller.InFolder(diag.Line(e.Host.Program, "plugin", "disable").On(server.Plugin))}
	case server.Scope == inventory.Managed:
		return diag.Remedy{Advice: "ask your administrator"}
	case reached:
		return diag.Remedy{Advice: "run", Command: command}
	}
	return diag.Remedy{Advice: "capscout does not write that file, so edit it there"}
}

// Reach completes an edit's command so that it finds this very entry, and not
// another of its name. It reports false for an entry that no edit reaches.
func (e Editor) Reach(command diag.Command, server inventory.Server) (diag.Command, bool) {
	if server.State == inventory.Ignored {
		return command, false
	}
	if server.Scope != inventory.Project {
		_, found := e.locationOf(server)
		return command.With("--scope", string(server.Scope)), found
	}
	locations, _ := e.Host.Writer.Locate(e.Machine, inventory.Project) // every Writer has this scope
	for _, at := range locations {
		if at.File == server.Source {
			return command, true
		}
		file, err := e.read(at)
		if _, hides := file.server(server.Name); hides || err != nil {
			break
		}
	}
	dir, isProjectFile := strings.CutSuffix(server.Source, string(filepath.Separator)+filepath.FromSlash(e.Host.Layout.Servers))
	command.Folder = dir
	return command, isProjectFile
}

func (e Editor) locationOf(server inventory.Server) (host.Location, bool) {
	locations, _ := e.Host.Writer.Locate(e.Machine, server.Scope) // none, for a scope that is not written
	if i := slices.IndexFunc(locations, func(at host.Location) bool { return at.File == server.Source }); i >= 0 {
		return locations[i], true
	}
	return host.Location{}, false
}

// AsWritten returns the entry behind a server that another host read from one of
// this host's files. It is Invalid if this host would not load it.
func (e Editor) AsWritten(server inventory.Server) inventory.Server {
	if server.Host == e.Host.ID {
		return server
	}
	at, found := e.locationOf(server)
	if !found {
		return server
	}
	root, _ := source.JSON(at.File, source.JSONC) // comments are no change to an entry
	servers, _ := e.Host.Writer.Parse(at, []byte(root.Raw()))
	if written, found := (configFile{servers: servers}).server(server.Name); found {
		return written
	}
	server.State = inventory.Invalid
	return server
}
