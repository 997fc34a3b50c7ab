package edit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
	"capscout/src/internal/splice"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

// configFile is a file of entries that the host accepts, or that is not there yet.
type configFile struct {
	host.Location
	raw     []byte
	servers []inventory.Server
}

func (e Editor) read(at host.Location) (configFile, error) {
	file := configFile{Location: at}
	_, err := store.Target(at.File)
	if err == nil {
		file.raw, err = source.Bytes(at.File)
	}
	if err == nil || diag.Absent(err) {
		file.servers, err = e.Host.Writer.Parse(at, file.raw)
	}
	return file, err
}

func (f configFile) server(name string) (inventory.Server, bool) {
	i := slices.IndexFunc(f.servers, func(server inventory.Server) bool { return server.Name == name })
	if i < 0 {
		return inventory.Server{}, false
	}
	return f.servers[i], true
}

// set returns the file's bytes with value at a field of the entry, or with no
// field as the whole entry, which must then read as want.
func (e Editor) set(file configFile, name string, want launch.Spec, value any, field ...string) ([]byte, error) {
	content, err := splice.Set(file.raw, value, file.Path(name, field...)...)
	return content, cmp.Or(err, e.verify(file, content, name, want.Fingerprint()))
}

// without returns the file's bytes without the entry.
func (e Editor) without(file configFile, name string) ([]byte, error) {
	content, err := splice.Delete(file.raw, file.Path(name)...)
	return content, cmp.Or(err, e.verify(file, content, name, ""))
}

// verify reads the new bytes as the host would, to see that the entry has this
// fingerprint, or with none is gone, and that no other differs.
func (e Editor) verify(file configFile, content []byte, name, fingerprint string) error {
	after, err := e.Host.Writer.Parse(file.Location, content)
	want := fingerprints(file.servers)
	if want[name] = fingerprint; fingerprint == "" {
		delete(want, name)
	}
	if err != nil || !maps.Equal(fingerprints(after), want) {
		return diag.Problemf(file.File, "capscout cannot change %q in it without changing more, so it is as it was", text.Name(name)).Advise("edit the entry by hand")
	}
	return nil
}

func fingerprints(servers []inventory.Server) map[string]string {
	byName := map[string]string{}
	for _, server := range servers {
		byName[server.Name] = server.Launch.Fingerprint()
	}
	return byName
}

// projectFiles returns the places of the project's entries, strongest first.
func (e Editor) projectFiles() []host.Location {
	locations, _ := e.Host.Writer.Locate(e.Machine, inventory.Project) // every Writer has this scope
	return locations
}

// Reaches reports whether upgrade, remove and accept find this very entry.
func (e Editor) Reaches(server inventory.Server) bool {
	return server.Scope == inventory.Project && server.State != inventory.Ignored &&
		slices.ContainsFunc(e.projectFiles(), func(at host.Location) bool { return at.File == server.Source })
}

// locate finds a name in the project's files. The nearest wins, as in the host.
func (e Editor) locate(request Request) (configFile, inventory.Server, error) {
	var names []string
	for _, at := range e.projectFiles() {
		file, err := e.read(at)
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
			return configFile{}, server, e.elsewhere(request, server)
		}
	}
	return configFile{}, inventory.Server{}, fmt.Errorf("this project's %s has no server named %q%s; %s shows the names",
		e.Host.Layout.Servers, text.Name(request.Server), text.DidYouMean(request.Server, names), e.Caller.Run("list", "--type", "servers").Or("/capabilities"))
}

// elsewhere says how to change a server in a file that capscout never writes.
func (e Editor) elsewhere(request Request, server inventory.Server) error {
	where := fmt.Sprintf("%q is not in this project's %s but in %s, which capscout does not write; ", text.Name(server.Name), e.Host.Layout.Servers, e.Machine.Display(server.Source))
	switch {
	case request.Action == Remove && server.Scope == inventory.FromPlugin:
		return errors.New(where + "switch it off in /mcp, or run: " + diag.Line(e.Host.Program, "plugin", "disable").On(server.Plugin).String())
	case server.Scope == inventory.Managed:
		return errors.New(where + "ask your administrator")
	case request.Action == Remove && server.State != inventory.Ignored && e.Host.Advice.RemoveServer != nil:
		line := e.Host.Advice.RemoveServer(server)
		if dir := filepath.Dir(server.Source); server.Scope == inventory.Project && dir != e.Machine.Dir {
			line.Folder = dir
		}
		return errors.New(where + "run: " + line.String())
	}
	return errors.New(where + "edit it there")
}
