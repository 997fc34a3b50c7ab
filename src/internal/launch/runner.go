package launch

import (
	"slices"
	"strings"

	"capscout/src/internal/machine"
	"capscout/src/internal/pkgref"
	"capscout/src/internal/text"
)

// runner is a program that fetches a package and runs it. Its flags are given
// as words between spaces.
type runner struct {
	ecosystem    pkgref.Ecosystem
	calls        []string // the program, with its subcommand
	switches     string   // flags with no value
	options      string   // flags whose value could pass for a package
	packageFlags string   // flags whose value is the package
}

var runners = []runner{
	{
		ecosystem:    pkgref.NPM,
		calls:        []string{"npx", "bunx", "pnpx", "bun x", "pnpm dlx", "yarn dlx", "npm exec", "npm x"},
		switches:     "-y --yes -q --quiet -s --silent --verbose --no --no-install --offline --prefer-offline --prefer-online --ignore-existing --ignore-scripts --bun",
		options:      "--registry --cache --prefix --userconfig -c --call -w --workspace --allow-build",
		packageFlags: "-p --package",
	},
	{
		ecosystem:    pkgref.PyPI,
		calls:        []string{"uvx", "uv tool run", "pipx run"},
		switches:     "-q --quiet -v --verbose -n --no-cache --isolated --offline --refresh --reinstall -U --upgrade --native-tls --no-progress --no-config",
		options:      "--with -w --with-editable --with-requirements --directory --project --env-file --index --index-url --default-index --extra-index-url -c --constraints --refresh-package -p --python --pip-args",
		packageFlags: "--from --spec",
	},
	{
		ecosystem: pkgref.Image,
		calls:     []string{"docker run", "docker container run", "podman run", "podman container run"},
		switches:  "-i -t -it -ti -d -q -P --rm --interactive --tty --init --detach --quiet --privileged --read-only",
		options:   "-e --env --env-file -v --volume --mount --name --network --net -w --workdir -l --label --entrypoint -h --hostname --add-host -u --user --volumes-from --link --context",
	},
	{
		ecosystem: pkgref.NuGet,
		calls:     []string{"dnx", "dotnet dnx", "dotnet tool exec", "dotnet tool execute"},
		switches:  "-y --yes --prerelease --interactive --allow-roll-forward",
		options:   "--source --add-source --configfile --version",
	},
	{ecosystem: pkgref.DotnetTool, calls: []string{"dotnet tool run"}, switches: "--allow-roll-forward"},
}

// invocation is a runner's call. Its pkg is empty when spelled is no package
// from a registry.
type invocation struct {
	program   string
	ecosystem pkgref.Ecosystem
	pkg       pkgref.Package
	spelled   word // the word that names the package
	version   word // the value of --version, where the runner takes the pin that way
	byFlag    bool
}

func (d *Definition) invocation() (invocation, bool) {
	for words := range d.commands() {
		for _, r := range runners {
			for _, spelling := range r.calls {
				if rest, ok := cutCall(words, strings.Fields(spelling)); ok {
					call, found := r.parse(rest)
					call.program, call.ecosystem = bareProgram(words[0].text), r.ecosystem
					return call, found
				}
			}
		}
	}
	return invocation{}, false
}

// cutCall removes a program and its subcommand, and keeps the flags that stand
// between them, as in `pnpm --package=x dlx y`.
func cutCall(words []word, call []string) (rest []word, ok bool) {
	if len(words) == 0 || bareProgram(words[0].text) != call[0] {
		return nil, false
	}
	rest, subcommand := slices.Clone(words[1:]), call[1:]
	for i := 0; len(subcommand) > 0; {
		switch {
		case i == len(rest):
			return nil, false
		case rest[i].text == subcommand[0]:
			rest, subcommand = slices.Delete(rest, i, i+1), subcommand[1:]
		case strings.HasPrefix(rest[i].text, "-"), i > 0 && strings.HasPrefix(rest[i-1].text, "-"):
			i++
		default:
			return nil, false
		}
	}
	return rest, true
}

func (r runner) parse(words []word) (invocation, bool) {
	for i := 0; i < len(words); i++ {
		flag, value, joined := strings.Cut(words[i].text, "=")
		switch {
		case !strings.HasPrefix(flag, "-"):
			return r.invoke(words[i], false, words)
		case text.Listed(r.packageFlags, flag) && joined:
			return r.invoke(word{value, words[i].arg}, true, words)
		case joined || flag == "--" || text.Listed(r.switches, flag) || i+1 == len(words):
		case text.Listed(r.packageFlags, flag):
			return r.invoke(words[i+1], true, words)
		case text.Listed(r.options, flag) || mayBeFlagValue(words[i+1].text):
			i++
		}
	}
	return invocation{}, false
}

// mayBeFlagValue decides about the word after a flag that is not known. It could
// be a secret, so only what plainly names a server is taken for the package.
func mayBeFlagValue(s string) bool {
	return !strings.HasPrefix(s, "-") && !strings.HasPrefix(s, "@") && !strings.Contains(s, "mcp")
}

func (r runner) invoke(spelled word, byFlag bool, words []word) (invocation, bool) {
	pkg, ok := pkgref.Parse(r.ecosystem, spelled.text)
	if !ok {
		return invocation{spelled: spelled}, false
	}
	call := invocation{pkg: pkg, spelled: spelled, byFlag: byFlag}
	for i := 0; r.ecosystem == pkgref.NuGet && i+1 < len(words) && words[i].text != "--"; i++ {
		if words[i].text == "--version" && pkgref.IsVersion(words[i+1].text) {
			call.pkg.Version, call.version = words[i+1].text, words[i+1]
		}
	}
	return call, true
}

// Package identifies what the entry runs. A local script has none.
func (s Spec) Package() (pkgref.Package, bool) {
	call, ok := s.definition().invocation()
	return call.pkg, ok
}

// Packages returns every package that the entry would run in m's start folder.
func (s Spec) Packages(_ machine.Machine) []pkgref.Package {
	if pkg, ok := s.Package(); ok {
		return []pkgref.Package{pkg}
	}
	return nil
}
