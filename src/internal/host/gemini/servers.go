package gemini

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
)

// servers returns every configured server, strongest source first. In a folder
// without trust none runs, not even the user's.
func (r *reader) servers(extensions []scan.Bundle) []inventory.Server {
	beneath := map[string]provided{}
	for _, b := range slices.Backward(extensions) {
		for name, entry := range b.Manifest.Get("mcpServers").Fields() {
			if b.State == inventory.Active {
				beneath[name] = providedBy(b, entry)
			}
		}
	}
	var servers []inventory.Server
	filter, inheritance := r.toolFilters(extensions), r.inheritance()
	taken := map[string]inventory.Item{} // an entry hides the weaker ones even if it starts nothing
	if server, set := r.commandServer(); set {
		server.Filter, server.Inheritance = filter(server.Name, source.Node{}, source.Node{}), inheritance
		servers, taken[server.Name] = append(servers, server), server.Item
	}
	add := func(at scan.Place, entries source.Node, parts func(source.Member) (source.Node, provided)) {
		members := entries.Members()
		for i, server := range r.Servers(at, entries, func(entry source.Member) (launch.Definition, diag.Fault) {
			own, base := parts(entry)
			return r.parse(own.Fields(), base)
		}) {
			own, base := parts(members[i])
			server.Filter, server.Inheritance = filter(server.Name, own, base.entry), inheritance
			server.Inheritance.Allowed = slices.Concat(inheritance.Allowed, base.settings)
			if winner, clash := taken[server.Name]; clash {
				server.Mark(inventory.Shadowed, r.Outranks(winner, "server"))
			} else if at.State == inventory.Active {
				taken[server.Name] = server.Item
			}
			servers = append(servers, server)
		}
	}
	for _, l := range r.settings {
		add(r.Place(l.Scope, l.Source), l.root.Get("mcpServers"), func(entry source.Member) (source.Node, provided) { return entry.Node, beneath[entry.Name] })
	}
	for _, b := range extensions {
		add(scan.PartOf(b.Plugin), b.Manifest.Get("mcpServers"), func(entry source.Member) (source.Node, provided) { return source.Node{}, providedBy(b, entry.Node) })
	}
	r.decide(servers)
	return append(servers, r.misplacedServers()...)
}

// commandServer returns the server that mcp.serverCommand starts, which the host calls mcp.
func (r *reader) commandServer() (server inventory.Server, set bool) {
	line := r.setting("mcp", "serverCommand")
	if line.Text() == "" {
		return server, false
	}
	words, err := shell.Fields(line.Text(), func(name string) string { return "${" + name + "}" })
	var fault diag.Fault
	if err != nil || len(words) == 0 {
		words, fault = []string{""}, diag.Fault{Cause: "mcp.serverCommand must be one plain command", Advice: "write it as an entry of mcpServers"}
	}
	at := r.settings[slices.IndexFunc(r.settings, func(l layer) bool { return l.Source == line.Path() })]
	definition := launch.Definition{Transport: launch.Stdio, Command: words[0], Args: words[1:], Dialect: launch.Dollar}
	return inventory.NewServer(at.Holds("mcp", at.Source, fault), line.Line(), launch.New(definition)), true
}

// switches reads which servers the user has switched off. If the file is faulty, all are.
func (r *reader) switches() (switches map[string]source.Node, fault diag.Fault) {
	path := r.Watch(scan.Under(r.home, "mcp-server-enablement.json"))
	raw, err := scan.Config(path)
	var root source.Node
	if err == nil {
		root, err = parseVital(path, raw, source.Strict)
	}
	if r.NoteEffect(path, err, "Gemini CLI starts no server") {
		fault = diag.Fault{Cause: "Gemini CLI starts no server while it cannot read " + r.Display(path), Advice: "write {} in it, or remove it"}
	}
	return root.Fields(), fault
}

// decide applies the lists as a session does. `gemini mcp list` differs: it
// ignores case, and takes an empty mcp.allowed to forbid everything.
func (r *reader) decide(servers []inventory.Server) {
	switches, unreadable := r.switches()
	allowed, allowlist := r.allowed()
	excluded := scan.Listed(r.values("mcp", "excluded"), strings.Clone)
	for i := range servers {
		server := &servers[i]
		if len(allowed) > 0 && !slices.Contains(allowed, server.Name) {
			server.Mark(inventory.Blocked, diag.Fault{Cause: "mcp.allowed in " + allowlist + " does not list it"})
		}
		if listing, found := excluded[server.Name]; found {
			server.Mark(inventory.Blocked, diag.Fault{Cause: "mcp.excluded in " + r.Display(listing.Path()) + " lists it"})
		}
		if unreadable.Found() {
			server.Mark(inventory.Disabled, unreadable)
		}
		r.DisableIfFalse(&server.Item, switches[fold(server.Name)].Get("enabled"))
		server.Mark(r.project.State, r.project.Reason)
	}
}

func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// allowed returns the names that every mcp.allowed lists, and the files.
func (r *reader) allowed() (names []string, files string) {
	var paths []string
	for i, list := range scan.Reversed(r.values("mcp", "allowed")) {
		listed, _ := list.Strings()
		if i == 0 {
			names = listed
		}
		names = slices.DeleteFunc(names, func(name string) bool {
			return !slices.ContainsFunc(listed, func(other string) bool { return fold(name) == fold(other) })
		})
		paths = append(paths, r.Display(list.Path()))
	}
	return names, strings.Join(paths, " or ")
}

func (r *reader) misplacedServers() []inventory.Server {
	var servers []inventory.Server
	for _, at := range r.projectFolders() {
		if at.State == inventory.Ignored {
			root, _ := scan.ReadObject(filepath.Join(at.Source, ".gemini", "settings.json"), source.JSONC) // no concern of the host's
			servers = append(servers, r.Servers(at, root.Get("mcpServers"), func(entry source.Member) (launch.Definition, diag.Fault) {
				return r.parse(entry.Fields(), provided{})
			})...)
		}
	}
	return servers
}

// provided is an extension's entry. One of its name in the settings lies over
// it, key by key.
type provided struct {
	entry    source.Node
	root     string
	settings []string // the variables that the extension asks its user for
}

func providedBy(b scan.Bundle, entry source.Node) provided {
	p := provided{entry: entry, root: b.Root}
	for _, setting := range b.Manifest.Get("settings").Items() {
		p.settings = append(p.settings, setting.Get("envVar").Text())
	}
	return p
}

func (r *reader) parse(own map[string]source.Node, base provided) (d launch.Definition, fault diag.Fault) {
	fields := base.entry.Fields()
	maps.Copy(fields, own)
	if d, fault = parseEntry(fields); d.Transport == launch.Stdio {
		env, _ := base.entry.Get("env").StringMap()
		maps.Copy(env, d.Env)
		d.Env = env
	}
	if base.root != "" {
		separator := string(filepath.Separator)
		d = d.Rewrite(strings.NewReplacer("${extensionPath}", base.root, "${workspacePath}", r.Dir, "${/}", separator, "${pathSeparator}", separator).Replace)
	}
	d.Dialect = launch.Dollar
	d.Supplied = r.fromEnvFiles(launch.New(d).Unset(r), base)
	return d, fault
}

func parseEntry(fields map[string]source.Node) (launch.Definition, diag.Fault) {
	switch {
	case fields["httpUrl"].Exists():
		fields["url"] = fields["httpUrl"]
		return scan.Remote(fields, launch.HTTP)
	case fields["url"].Exists() && fields["type"].Text() == "sse":
		return scan.Remote(fields, launch.SSE)
	case fields["url"].Exists():
		return scan.Remote(fields, launch.HTTP)
	}
	return parseStdio(fields)
}

// parseStdio lets an argument be a number: the host warns, but starts the server.
func parseStdio(fields map[string]source.Node) (d launch.Definition, fault diag.Fault) {
	args := fields["args"]
	if args.IsArray() {
		delete(fields, "args")
	}
	d, fault = scan.Stdio(fields)
	for _, arg := range args.Items() {
		if arg.IsString() {
			d.Args = append(d.Args, arg.Text())
		} else {
			d.Args = append(d.Args, arg.Raw())
		}
	}
	d.Cwd = fields["cwd"].Text()
	return d, fault
}
