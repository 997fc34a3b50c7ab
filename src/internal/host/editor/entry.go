package editor

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
	"capscout/src/internal/splice"
	"capscout/src/internal/text"
)

// unsets begins the further key that stands for a variable which env sets to null.
const unsets = "env."

// parse returns as much of an entry as can be read, and why the editor cannot start
// it. In its own files it goes by the command when it does not know the type. In
// another host's it skips such an entry, and takes that host's placeholders.
func (e *Editor) parse(entry source.Node, borrowed bool) (d launch.Definition, fault diag.Fault) {
	fields := entry.Fields()
	kind, known := fields["type"].Text(), []string{"type", "url", "headers"}
	isRemote := kind == "http" || borrowed && text.Listed("sse streamable-http", kind) || kind != "stdio" && !fields["command"].Exists() && fields["url"].Exists()
	switch {
	case isRemote && kind == "sse":
		d, fault = scan.Remote(fields, launch.SSE)
	case isRemote:
		d, fault = scan.Remote(fields, launch.HTTP)
	default:
		known = []string{"type", "command", "args", "env"}
		d, fault = scan.Stdio(map[string]source.Node{"command": fields["command"], "args": fields["args"]})
		if e.HasCwd && fields["cwd"].IsString() {
			d.Cwd, known = fields["cwd"].Text(), append(known, "cwd")
		}
	}
	if d.Extra = scan.FurtherKeys(fields, known...); !isRemote {
		fault = cmp.Or(fault, readEnv(fields["env"], &d))
	}
	if d.Dialect = e.Dialect; borrowed {
		if d.Dialect = launch.Braced; kind != "" && !text.Listed("stdio local http streamable-http sse", kind) {
			fault = diag.Fault{Cause: e.Title + ` does not know its "type"`, Advice: "use stdio, http or sse"}
		}
	}
	return d, fault
}

// readEnv takes a number as its text, and null as the wish to unset a variable.
func readEnv(env source.Node, d *launch.Definition) (fault diag.Fault) {
	mistyped := !env.IsNull() && !env.IsObject()
	for name, value := range env.Fields() {
		switch {
		case value.IsString():
			d.Env[name] = value.Text()
		case value.IsNull():
			d.Extra[unsets+name] = "null"
		case value.IsObject(), value.IsArray():
			mistyped = true
		default:
			d.Env[name] = value.Raw()
		}
	}
	if mistyped {
		fault = diag.Fault{Cause: `its "env" must be an object of strings`, Advice: `write it as {"NAME": "value"}`}
	}
	return fault
}

// stored is an entry in the order in which the editors' manuals write it.
type stored struct {
	Type    launch.Transport  `json:"type,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Cwd     string            `json:"cwd,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

// Encode returns an entry as JSON.
func (e *Editor) Encode(d launch.Definition) (any, error) {
	if err := e.lacks(d); err != nil {
		return nil, err
	}
	entry := stored{d.Transport, d.URL, d.Headers, d.Command, d.Args, d.Cwd, d.Env}
	if d.Transport == launch.HTTP && !e.TypesHTTP {
		entry.Type = ""
	}
	object, err := text.JSON(entry, "", "")
	for _, key := range slices.Sorted(maps.Keys(d.Extra)) {
		path, value := []string{key}, any(json.RawMessage(d.Extra[key]))
		if name, isUnset := strings.CutPrefix(key, unsets); isUnset {
			path = []string{"env", name}
		}
		if !json.Valid([]byte(d.Extra[key])) { // it is masked
			value = d.Extra[key]
		}
		if err == nil {
			object, err = splice.JSON.Set(object, value, path...)
		}
	}
	return json.RawMessage(object), err
}

// lacks names a part of an entry for which the editor has no key.
func (e *Editor) lacks(d launch.Definition) error {
	switch {
	case d.Transport == launch.WebSocket:
		return fmt.Errorf("%s does not speak WebSocket; use the server's HTTP address", e.Title)
	case d.Cwd != "" && !e.HasCwd:
		return fmt.Errorf("%s cannot give a server a working folder (cwd); take that out, and use absolute paths", e.Title)
	case len(d.Bindings) > 0:
		return errors.New("the entry names variables in another host's way, which " + e.Title + " would not take as it is")
	}
	return nil
}
