package launch

import (
	"maps"
	"slices"
	"strings"

	"capscout/src/internal/cmdline"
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
	return slices.ContainsFunc(s.line().Commands, func(command cmdline.Command) bool {
		words := command.Call()
		start := slices.IndexFunc(words[:min(len(words), 2)], func(w cmdline.Word) bool { return cmdline.ProgramName(w.Text) == program })
		lacks := func(wanted string) bool {
			return !slices.ContainsFunc(words[start+1:], func(w cmdline.Word) bool { return w.Text == wanted })
		}
		return start >= 0 && !slices.ContainsFunc(strings.Fields(following), lacks)
	})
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

func isBridge(p pkgref.Package) bool {
	_, name, _ := strings.Cut(p.ID(), ":")
	return text.Listed("mcp-remote mcp-proxy supergateway", name)
}

// leftToBridge reports a placeholder that is meant to reach mcp-remote as
// written, which then fills it in from the entry's own env.
func (s Spec) leftToBridge(variable string) bool {
	d := s.definition()
	value, given := d.Env[variable]
	if !given || d.Dialect != Braced || strings.Contains(value, "${"+variable+"}") {
		return false
	}
	pkg, _ := s.Package()
	return pkg.ID() == "npm:mcp-remote"
}

// leftToShell reports a placeholder that stands only in a shell line, whose shell
// may have the variable when the host has not: from the entry's env, an assignment,
// a loop or a file that it sources. The host passes an unset one on as written.
func (s Spec) leftToShell(variable string) bool {
	outside := *s.definition()
	uses := func(value string) bool {
		return slices.ContainsFunc(outside.Dialect.references(value), func(r reference) bool { return r.name == variable })
	}
	_, isSet := outside.Env[variable]
	outside.Args = slices.Clone(outside.Args)
	for _, command := range s.line().Commands {
		for _, w := range command.Words {
			switch {
			case w.Role == cmdline.ShellLine && w.Arg >= 0:
				outside.Args[w.Arg] = ""
				isSet = isSet || strings.Contains(w.Text, "for "+variable+" in ")
			case w.Role == cmdline.Assignment && w.Flag == "":
				isSet = isSet || strings.HasPrefix(w.Text, variable+"=") && !uses(w.Text)
			case w.Role == cmdline.Program:
				isSet = isSet || text.Listed(". source eval read", w.Text)
			}
		}
	}
	return isSet && !outside.Dialect.blanksUnset() && !slices.ContainsFunc(outside.references(), func(r reference) bool { return r.name == variable })
}

// ForeignPlaceholder returns the opening of another host's placeholder, such as
// "${input:", which an entry pasted from there still holds.
func (s Spec) ForeignPlaceholder() (opening string) {
	d := s.definition()
	if d.Dialect == Tagged || text.Listed("powershell pwsh", cmdline.ProgramName(d.Command)) { // both read {env:X} themselves
		return ""
	}
	d.Rewrite(func(value string) string {
		if d.Dialect.isEditors() {
			value = d.Dialect.replace(value, func(reference) string { return "x" })
		}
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
