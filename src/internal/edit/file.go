package edit

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/host/hosts"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

// configFile is a file of entries that the host accepts, or that is not there yet.
type configFile struct {
	host.Location
	host    *host.Host // whose parser and spelling apply
	reader  *host.Host // the one that the user asked about, which may read another's file
	raw     []byte
	servers []inventory.Server
}

func unread(h *host.Host, at host.Location) configFile {
	return configFile{Location: at, host: cmp.Or(hosts.Find(at.Owner), h), reader: h}
}

func readFile(h *host.Host, at host.Location) (configFile, error) {
	file := unread(h, at)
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

// spell puts an entry that is in Claude Code's spelling into the file's.
func (f configFile) spell(name string, entry launch.Spec) (spelled launch.Spec, err error) {
	for _, h := range []*host.Host{f.reader, f.host} { // the reader may refuse what the owner takes
		if spelled, err = h.Writer.Import(entry); err != nil {
			return spelled, fmt.Errorf("%s was not written, as %w", text.Quote(name), err)
		}
	}
	return spelled, nil
}

// folder is the one that a project's file is for.
func (f configFile) folder(root string) string {
	dir := filepath.Dir(f.File)
	if dir != root && strings.HasPrefix(filepath.Base(dir), ".") && filepath.Base(f.File) != ".mcp.json" {
		return filepath.Dir(dir)
	}
	return dir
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
		sites, onlyThose := old.Launch.ChangedSites(entry)
		content = f.raw
		for _, site := range sites {
			content, _ = f.Syntax.Set(content, d.At(site), f.Path(name, f.host.Writer.Field(site)...)...)
		}
		// A host may have a second key for a value, which Field does not lead to.
		if servers, _ := f.host.Writer.Parse(f.Location, content); onlyThose && fingerprints(servers)[name] == entry.Fingerprint() {
			return content, nil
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
