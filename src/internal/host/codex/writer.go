package codex

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/splice"
	"capscout/src/internal/text"
)

// writer knows the system, since the shell form needs a POSIX one.
type writer struct{ system string }

// Locate puts a new project entry at the root, where a session in any subfolder finds it.
func (writer) Locate(m machine.Machine, scope inventory.Scope) (locations []host.Location, err error) {
	r := newReader(m)
	if err := host.CheckScope(title, scope, r.home); err != nil {
		return nil, err
	}
	at := host.Location{Scope: scope, File: scan.Under(r.home, "config.toml"), Keys: []string{"mcp_servers"}, Syntax: splice.TOML, ForNew: true}
	if scope == inventory.User {
		return []host.Location{at}, nil
	}
	r.readLayers()
	root := m.Root()
	if !slices.Contains(r.chain, root) {
		root = r.chain[len(r.chain)-1]
	}
	for _, dir := range r.chain {
		folder := filepath.Join(dir, ".codex")
		if folder != r.home && !machine.SameFile(folder, r.home) {
			at.File, at.ForNew = filepath.Join(folder, "config.toml"), dir == root
			locations = append(locations, at)
		} else if dir == root {
			return nil, host.ErrAtHome
		}
	}
	return locations, nil
}

// Parse cannot know what other files say, so an entry with neither a command nor
// a url is Invalid, and no fault of the file's.
func (writer) Parse(at host.Location, raw []byte) (servers []inventory.Server, err error) {
	r := newReader(machine.Machine{})
	l := layer{Place: r.Place(at.Scope, at.File)}
	l.table, err = parseTOML(at.File, raw)
	entries, notTable := l.entries()
	if err = cmp.Or(err, notTable, l.checkProfile()); err != nil {
		return nil, err
	}
	for _, name := range entries.keys() {
		p := part{l, entries[name], entries[name].table()}
		e := entry{parts: []part{p}}
		d := e.definition(p.entry)
		switch {
		case p.fields != nil && !p.namesTarget():
			e.fault.Fault = diag.Fault{Cause: "it has neither a command nor a url, so it only changes an entry in another file", Advice: "use that one"}
		case e.fault.Found():
			return nil, e.fault.about(name)
		case !canStart(name):
			e.fault.Fault = diag.Fault{Cause: "Codex starts no server of this name", Advice: "use only A to Z, digits and _ - . : @ /"}
		}
		d.Extra = furtherKeys(p, d)
		servers = append(servers, inventory.NewServer(l.Holds(name, at.File, e.fault.Fault), p.entry.Line(), launch.New(d)))
	}
	return servers, nil
}

// furtherKeys returns as JSON all that the definition does not hold.
func furtherKeys(p part, d launch.Definition) map[string]string {
	known := "url bearer_token_env_var http_headers env_http_headers command args env cwd"
	var variables []any
	if p.fields["env_vars"].decode(&variables); len(variables) == len(d.Bindings) {
		known += " env_vars"
	}
	extra := map[string]string{}
	for key, field := range p.fields {
		if p.namesTarget() && slices.Contains(strings.Fields(known), key) {
			continue
		}
		var value any
		field.decode(&value)
		encoded, err := text.JSON(value, "", "")
		if err != nil { // JSON has no inf or nan
			encoded, _ = text.JSON(fmt.Sprint(value), "", "")
		}
		extra[key] = strings.TrimSpace(string(encoded))
	}
	return extra
}

func translator() host.Translator {
	return host.Translator{Title: title, Variables: variables(), Keys: host.Keys{
		{Shared: host.Timeout, Own: "tool_timeout_sec", Form: host.Seconds},
		{Shared: host.ClientID, Own: "oauth.client_id"},
		{Shared: host.CallbackPort, Own: "oauth.callback_port"},
		{Shared: host.Scopes, Own: "scopes", Form: host.List},
		{Shared: host.IncludeTools, Own: "enabled_tools"},
		{Shared: host.ExcludeTools, Own: "disabled_tools"},
		{Shared: host.Disabled, Own: "enabled", Form: host.Negated},
		{Shared: host.Description, Own: "description"},
	}}
}

func (w writer) Import(spec launch.Spec) (launch.Spec, error) {
	return translator().Import(spec, func(spec launch.Spec) (launch.Spec, error) {
		switch d := spec.Unseal(); {
		case d.Transport == launch.SSE:
			return spec, errors.New("it connects by SSE, which Codex cannot; use the server's HTTP address, which often ends in /mcp")
		case d.Transport == launch.Stdio && d.Extra["oauth"]+d.Extra["scopes"] != "": // Codex would not start at all
			return spec, errors.New("it has oauth, which only a hosted server can use; take that key out")
		}
		return spec.Bound(w.system)
	})
}

func (writer) Export(spec launch.Spec) (launch.Spec, error) {
	return translator().Export(spec, launch.Spec.Unbound)
}

func (writer) Encode(d launch.Definition) (any, error) {
	if d.Transport != launch.Stdio && d.Transport != launch.HTTP {
		return nil, host.NotInSpelling(title)
	}
	entry := struct {
		host.UsualEntry
		Variables       []string          `json:"env_vars,omitempty"`
		Bearer          string            `json:"bearer_token_env_var,omitempty"`
		Headers         map[string]string `json:"http_headers,omitempty"`
		HeaderVariables map[string]string `json:"env_http_headers,omitempty"`
	}{UsualEntry: host.UsualEntry{URL: d.URL, Command: d.Command, Args: d.Args, Env: d.Env, Cwd: d.Cwd}, Headers: d.Headers, HeaderVariables: map[string]string{}}
	for _, b := range d.Bindings {
		switch {
		case b.Header == "":
			entry.Variables = append(entry.Variables, b.Variable)
		case b.Prefix == "":
			entry.HeaderVariables[b.Header] = b.Variable
		default:
			entry.Bearer = b.Variable
		}
	}
	return host.WithFurtherKeys(entry, d.Extra)
}
