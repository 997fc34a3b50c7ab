package launch

import (
	"maps"
	"slices"
	"strings"

	"capscout/src/internal/pkgref"
	"capscout/src/internal/text"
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
	if pkg, _ := s.Package(); i < 0 || !isBridge(pkg) {
		return s
	}
	return New(Definition{Transport: HTTP, URL: d.Args[i], Dialect: d.Dialect})
}

func isBridge(p pkgref.Package) bool { return text.Listed("mcp-remote mcp-proxy supergateway", p.Name) }

// leftToBridge reports a placeholder that is meant to reach mcp-remote as
// written, which then fills it in from the entry's own env.
func (d *Definition) leftToBridge(variable string) bool {
	value, given := d.Env[variable]
	if !given || d.Dialect != Braced || strings.Contains(value, "${"+variable+"}") {
		return false
	}
	call, _ := d.invocation()
	return call.pkg.Name == "mcp-remote"
}

// ForeignPlaceholder returns the opening of a placeholder from another editor,
// such as "${input:", which an entry pasted from there still holds.
func (s Spec) ForeignPlaceholder() (opening string) {
	d := s.definition()
	if d.Dialect == Tagged || text.Listed("powershell pwsh", bareProgram(d.Command)) { // both read {env:X} themselves
		return ""
	}
	d.Rewrite(func(value string) string {
		for _, foreign := range []string{"${env:", "${input:"} {
			if strings.Contains(value, foreign) && !strings.Contains(value, foreign+"-") {
				opening = foreign
			}
		}
		return value
	})
	return opening
}

// Calls reports whether the entry's URL is address, a host with an optional
// path, or lies under it.
func (s Spec) Calls(address string) bool {
	u := s.url()
	return u.Host != "" && strings.HasPrefix(strings.ToLower(u.Host)+u.Path+"/", strings.TrimSuffix(address, "/")+"/")
}

// RunsLocalCode reports an npx line that fetches no server: it runs a script
// through an interpreter, or one of the project's own dependencies.
func (s Spec) RunsLocalCode(dependencies []string) bool {
	d := s.definition()
	call, _ := d.invocation()
	if call.pkg.Ecosystem != pkgref.NPM {
		return false
	}
	before := d.Args[:max(call.spelled.arg, 0)]
	installed := call.pkg.Version == "" && slices.Contains(dependencies, call.pkg.Name) && text.Listed("npx npm bunx bun", call.program)
	return installed || text.Listed("tsx ts-node vite-node jiti esno node bun deno", call.pkg.Name) ||
		slices.Contains(before, "--no-install") || slices.Contains(before, "--no")
}

// FollowsBranch reports an entry that runs a git repository at no commit or
// release, and the mark after which its launcher would take one.
func (s Spec) FollowsBranch() (mark string, follows bool) {
	call, _ := s.definition().invocation()
	address := call.spelled.text
	if !strings.Contains(address, "git+") && !strings.HasPrefix(address, "github:") || strings.Contains(address, "git+file:") {
		return "", false
	}
	mark = "#"
	if call.ecosystem == pkgref.PyPI {
		mark = "@"
		address, _, _ = strings.Cut(address, "#") // what follows names a subfolder
	}
	// An @ before the path belongs to a user name.
	_, path, _ := strings.Cut(strings.Replace(address, "://", "", 1), "/")
	_, ref, _ := strings.Cut(path, mark)
	return mark, !pkgref.NamesRelease(ref)
}
