package codex

import (
	"maps"
	"slices"

	"capscout/src/internal/diag"
	"capscout/src/internal/launch"
	"capscout/src/internal/text"
)

func stdioKeys() []string { return []string{"command", "args", "env", "env_vars", "cwd"} }

func httpKeys() []string {
	return []string{"url", "bearer_token_env_var", "http_headers", "env_http_headers", "http_headers_helper"}
}

// fault is what makes Codex refuse an entry, and with it the whole config.
type fault struct {
	at value
	diag.Fault
}

func (f fault) about(name string) error {
	return f.at.problemf("server %s:", text.Quote(name)).With(f.Fault).About(name)
}

// entry reads a server's merged parts, and keeps the first fault.
type entry struct {
	parts []part // weakest first
	fault fault
}

func (e *entry) definition(whole value) launch.Definition {
	d := launch.Definition{Dialect: launch.Literal}
	switch {
	case e.last("command").exists():
		e.readStdio(&d)
		e.forbid(append(httpKeys(), "oauth", "oauth_resource", "auth"), "does not go with a command", "remove one of the two")
	case e.last("url").exists():
		e.readHTTP(&d)
		e.forbid(stdioKeys(), "does not go with a url", "remove one of the two")
	default:
		e.fail(whole, diag.Fault{Cause: "it has neither a command nor a url", Advice: "give it one, or remove it"})
	}
	e.forbid([]string{"bearer_token"}, "is not supported", "put the token in a variable and name that in bearer_token_env_var")
	e.read(new(bool), "true or false", "enabled", "required")
	e.read(new(float64), "a number", "startup_timeout_sec", "startup_timeout_ms", "tool_timeout_sec")
	e.read(new([]string), "an array of strings", "enabled_tools", "disabled_tools")
	return d
}

func (e *entry) readStdio(d *launch.Definition) {
	d.Transport, d.Env = launch.Stdio, e.strings("env")
	e.read(&d.Command, "a string", "command")
	e.read(&d.Args, "an array of strings", "args")
	e.read(&d.Cwd, "a string", "cwd")
	var variables []any
	e.read(&variables, "an array of names", "env_vars")
	for _, variable := range variables {
		// One whose source is "remote" is read on another machine.
		if long, ok := variable.(map[string]any); ok && long["source"] != "remote" {
			variable = long["name"]
		}
		if name, ok := variable.(string); ok {
			d.Bind(launch.Binding{Variable: name})
		}
	}
}

func (e *entry) readHTTP(d *launch.Definition) {
	d.Transport, d.Headers = launch.HTTP, e.strings("http_headers")
	e.read(&d.URL, "a string", "url")
	variables := e.strings("env_http_headers")
	for _, header := range slices.Sorted(maps.Keys(variables)) {
		d.Bind(launch.Binding{Variable: variables[header], Header: header})
	}
	var bearer string
	if e.read(&bearer, "a string", "bearer_token_env_var"); bearer != "" {
		d.Bind(launch.BearerToken(bearer))
	}
}

func (e *entry) last(key string) (found value) {
	for _, p := range e.parts {
		if p.fields[key].exists() {
			found = p.fields[key]
		}
	}
	return found
}

func (e *entry) read(target any, kind string, keys ...string) {
	for _, key := range keys {
		if v := e.last(key); v.exists() && !v.decode(target) {
			e.fail(v, diag.Fault{Cause: key + " must be " + kind, Advice: "correct that value"})
		}
	}
}

// strings merges a table over all parts.
func (e *entry) strings(key string) map[string]string {
	merged := map[string]string{}
	for _, p := range e.parts {
		if v := p.fields[key]; v.exists() && (v.table() == nil || !v.decode(&merged)) {
			e.fail(v, diag.Fault{Cause: key + " must be a table of strings", Advice: "put quotes around each value"})
		}
	}
	return merged
}

func (e *entry) forbid(keys []string, cause, advice string) {
	for _, key := range keys {
		if v := e.last(key); v.exists() {
			e.fail(v, diag.Fault{Cause: key + " " + cause, Advice: advice})
		}
	}
}

func (e *entry) fail(at value, found diag.Fault) {
	if !e.fault.Found() {
		e.fault = fault{at, found}
	}
}
