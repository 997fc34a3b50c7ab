package edit

import (
	"slices"

	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
	"capscout/src/internal/store"
)

// configFile is a file of entries that the host accepts, or that is not there yet.
type configFile struct {
	host.Location
	host    *host.Host // whose parser and spelling apply
	raw     []byte
	servers []inventory.Server
}

func readFile(h *host.Host, at host.Location) (configFile, error) {
	file := configFile{Location: at, host: h}
	_, err := store.Target(at.File)
	if err == nil {
		file.raw, err = source.Bytes(at.File)
	}
	if err == nil || diag.Absent(err) {
		file.servers, err = file.host.Writer.Parse(at, file.raw)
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

// fingerprint is empty for an entry that is not there.
func (f configFile) fingerprint(name string) string { return fingerprints(f.servers)[name] }

func fingerprints(servers []inventory.Server) map[string]string {
	byName := map[string]string{}
	for _, server := range servers {
		byName[server.Name] = server.Launch.Fingerprint()
	}
	return byName
}

// item is an entry of the file, as consents know it.
func (f configFile) item(name string) inventory.Item {
	return inventory.Item{Name: name, Host: f.host.ID, Scope: f.Scope, State: inventory.Active, Source: f.File}
}

// with returns the file's bytes with this entry under name. Of one that is there
// already it changes only the values that differ, where nothing else does.
func (f configFile) with(name string, entry launch.Spec) (content []byte, err error) {
	d := entry.Unseal()
	if old, found := f.server(name); found {
		if sites, onlyThose := old.Launch.ChangedSites(entry); onlyThose {
			content = f.raw
			for _, site := range sites {
				if content, err = f.Syntax.Set(content, d.At(site), f.Path(name, f.host.Writer.Field(site)...)...); err != nil {
					break
				}
			}
			return content, err
		}
	}
	value, err := f.host.Writer.Encode(d)
	if err != nil {
		return nil, err
	}
	return f.Syntax.Set(f.raw, value, f.Path(name)...)
}

// holdsCredential reports whether any string of an entry in content is one, also
// under a key that no host reads.
func (f configFile) holdsCredential(content []byte, name string) bool {
	servers, _ := f.host.Writer.Parse(f.Location, content)
	server, _ := configFile{servers: servers}.server(name)
	return len(server.Launch.InlineSecrets()) > 0 ||
		slices.ContainsFunc(f.host.Dialect.FileSecrets(f.File, content, f.Keys), func(found launch.FileSecret) bool { return found.Entry == name })
}
