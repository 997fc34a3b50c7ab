package codex

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
)

// requirements is the administrator's list of the servers that may run, each
// by its name and its command or URL. A nil table restricts nothing.
type requirements struct {
	path             string
	servers, plugins table
}

func (r *reader) requirements() requirements {
	path := r.Watch(filepath.Join(r.system, "requirements.toml"))
	root, err := readTOML(path)
	r.Stop(path, err)
	q := requirements{path: path, servers: root["mcp_servers"].table()}
	for _, plugin := range root["plugins"].table() {
		if plugin.table()["mcp_servers"].exists() {
			q.plugins = root["plugins"].table()
		}
	}
	return q
}

func (r *reader) enforce(q requirements, server *inventory.Server) {
	list, restricted := q.servers, q.servers != nil
	// Plugins have lists of their own, but an empty main list forbids all.
	if server.Plugin != "" && (!restricted || len(list) > 0) {
		list, restricted = q.plugins[server.Plugin].table()["mcp_servers"].table(), q.plugins != nil
	}
	if restricted && server.State.Usable() && !identifies(list[server.Name].table()["identity"].table(), server.Launch.Expand(r)) {
		server.State, server.Reason = inventory.Blocked, diag.Fault{Cause: r.Display(q.path) + " does not list it with this command or URL"}
	}
}

func identifies(identity table, d launch.Definition) bool {
	if d.Transport != launch.Stdio {
		url := matcher{Match: "exact", Value: identity["url"].text()}
		identity["url"].decode(&url)
		return url.matches(d.URL)
	}
	var command struct {
		Executable string
		Args       []matcher
	}
	if identity["command"].decode(&command) {
		return command.Executable == d.Command && slices.EqualFunc(command.Args, d.Args, matcher.matches)
	}
	return identity["command"].text() == d.Command
}

type matcher struct{ Match, Value, Expression string }

func (m matcher) matches(candidate string) bool {
	switch m.Match {
	case "prefix":
		return strings.HasPrefix(candidate, m.Value)
	case "regex":
		matched, _ := regexp.MatchString(`\A(?:`+m.Expression+`)\z`, candidate) // a faulty one admits nothing
		return matched
	}
	return candidate == m.Value
}
