package launch

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/secret"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// FileSecret is a credential among the strings of a config file. A reader drops
// what its host would, but all of a file gets committed.
type FileSecret struct {
	SecretSite
	Entry string // the name of the entry that holds it, if one does
	Line  int

	written func() source.String // sealed, as in a Spec
}

// serverKeys are those under which some host or editor keeps its entries.
const serverKeys = "mcpServers managedMcpServers mcp_servers mcp servers"

// FileSecrets finds the credentials in a JSON or TOML file: in all of it if it is
// only for servers, and otherwise in its entries. nested leads to more of those.
func (d Dialect) FileSecrets(path string, raw []byte, nested []string) (found []FileSecret) {
	whole := strings.HasSuffix(path, "mcp.json") || filepath.Base(path) == "mcp-config.json"
	enter := func(keys []string) bool {
		shared := min(len(keys), len(nested))
		return whole || text.Listed(serverKeys, keys[0]) || shared > 0 && slices.Equal(keys[:shared], nested[:shared])
	}
	seen := map[[2]string]bool{}
	for _, s := range source.Strings(path, raw, enter) {
		entry, fields := cutEntry(s.Keys, nested)
		site := siteOf(fields)
		if id := [2]string{entry, site.Place}; !seen[id] && (whole || len(s.Keys) > 0) && d.holdsCredential(s, fields) {
			seen[id] = true
			found = append(found, FileSecret{site, entry, s.Line, func() source.String { return s }})
		}
	}
	return found
}

// cutEntry splits keys into an entry's name and the keys within that entry.
func cutEntry(keys, nested []string) (entry string, fields []string) {
	start := 0
	switch {
	case len(nested) > 0 && len(keys) >= len(nested) && keys[0] == nested[0]:
		start = len(nested)
	case len(keys) > 2 && keys[0] == "mcp" && keys[1] == "servers":
		start = 2
	case len(keys) > 0 && text.Listed(serverKeys, keys[0]):
		start = 1
	case len(keys) == 1:
		return "", keys
	}
	if start == len(keys) {
		return "", keys
	}
	return keys[start], keys[start+1:]
}

func siteOf(fields []string) SecretSite {
	switch {
	case len(fields) == 0:
		return SecretSite{Place: "the file"}
	case len(fields) > 1 && text.Listed("env environment", fields[0]):
		return variableSite(fields[1])
	case len(fields) > 1 && strings.HasSuffix(fields[0], "headers"):
		return SecretSite{Place: "header " + maskKey(fields[1])}
	}
	return SecretSite{Place: "the key " + maskKey(fields[0]), OnCommandLine: text.Listed("command args", fields[0])}
}

func (d Dialect) holdsCredential(s source.String, fields []string) bool {
	if slices.ContainsFunc(fields, d.isMisplaced) || slices.ContainsFunc(s.Keys, secret.HoldsToken) {
		return true
	}
	key := ""
	if len(s.Keys) > 0 {
		key = s.Keys[len(s.Keys)-1]
	}
	switch {
	case len(fields) > 0 && (strings.HasPrefix(fields[0], "env_") || strings.HasSuffix(key, "_env_var")): // these name variables
		return d.isMisplaced(s.Text)
	case s.IsItem:
		key = flagOf(s.Before, s.Text)
	case len(fields) == 0 && len(s.Keys) > 0:
		key = "" // a server's name says nothing of its value
	}
	return d.IsCredential(key, s.Text)
}

// Covers reports whether InlineSecrets has already judged that string of the entry.
func (s Spec) Covers(found FileSecret) bool {
	d, written, sites := s.definition(), found.written(), s.InlineSecrets()
	values := slices.Concat([]string{d.Command, d.URL}, d.Args)
	for _, b := range d.Pasted {
		values = append(values, b.Variable)
	}
	// One host takes a variable's bare name for a placeholder.
	isPlaceholder := func(value string) bool { return written.Text != "" && strings.HasPrefix(value, "${"+written.Text) }
	return slices.ContainsFunc(slices.Collect(maps.Values(d.Env)), isPlaceholder) ||
		slices.ContainsFunc(sites, func(site SecretSite) bool {
			return site.Place == found.Place || written.Text != "" && slices.Contains(values, written.Text)
		})
}
