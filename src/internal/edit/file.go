package edit

import (
	"cmp"
	"maps"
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
		return diag.Problemf(file.File, "capscout cannot change %s in it without changing more, so it is as it was", text.Quote(name)).Advise("edit the entry by hand")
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
