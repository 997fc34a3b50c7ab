package launch

import (
	"maps"
	"slices"
	"strings"
)

// Mentions reports whether word, in lower case, stands in the entry's arguments
// or variables. Of a connection string only the scheme counts, since a MySQL
// user may well be called postgres.
func (s Spec) Mentions(word string) bool {
	d := s.definition()
	values := slices.Concat(d.Args, slices.Collect(maps.Keys(d.Env)), slices.Collect(maps.Values(d.Env)))
	return slices.ContainsFunc(values, func(value string) bool {
		beforeAddress, _, _ := strings.Cut(value, "://")
		return strings.Contains(strings.ToLower(beforeAddress), word)
	})
}

// Runs reports whether the entry starts call, a program with any words that
// must follow it, such as "artisan boost:mcp". The program may be the command,
// or a script that the command is given.
func (s Spec) Runs(call string) bool {
	program, following, _ := strings.Cut(call, " ")
	words := s.definition().words()
	start := slices.IndexFunc(words[:min(len(words), 2)], func(w word) bool { return bareProgram(w.text) == program })
	if start < 0 {
		return false
	}
	for wanted := range strings.FieldsSeq(following) {
		if !slices.ContainsFunc(words[start+1:], func(w word) bool { return w.text == wanted }) {
			return false
		}
	}
	return true
}

// CallsPath reports whether the entry's URL, on whatever host, ends in path.
func (s Spec) CallsPath(path string) bool {
	address, _, _ := strings.Cut(s.definition().URL, "?")
	return strings.HasPrefix(path, "/") && strings.HasSuffix(strings.TrimSuffix(address, "/"), path)
}

// Unbridged returns the hosted server behind a local bridge such as mcp-remote.
// Any other entry stays as it is.
func (s Spec) Unbridged() Spec {
	d := s.definition()
	i := slices.IndexFunc(d.Args, func(arg string) bool { return strings.Contains(arg, "://") })
	if pkg, _ := s.Package(); i < 0 || !pkg.isBridge() {
		return s
	}
	return New(Definition{Transport: HTTP, URL: d.Args[i], Dialect: d.Dialect})
}

func (p Package) isBridge() bool { return listed("mcp-remote mcp-proxy supergateway", p.Name) }

// Calls reports whether the entry's URL is address, a host with an optional
// path, or lies under it.
func (s Spec) Calls(address string) bool {
	u := s.url()
	return u.Host != "" && strings.HasPrefix(strings.ToLower(u.Host)+u.Path+"/", strings.TrimSuffix(address, "/")+"/")
}

// RunsLocalCode reports an npx line that fetches no server: it runs a script
// through an interpreter, or is told to use only what the project installed.
func (s Spec) RunsLocalCode() bool {
	d := s.definition()
	call, _ := d.invocation()
	return call.pkg.Ecosystem == NPM && (listed("tsx ts-node vite-node jiti esno node bun deno", call.pkg.Name) ||
		slices.ContainsFunc(d.Args[:max(call.spelled.arg, 0)], func(arg string) bool { return arg == "--no-install" || arg == "--no" }))
}
