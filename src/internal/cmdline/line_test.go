package cmdline

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
)

// entry builds an entry from words between spaces, where · is a space inside a word.
func entry(words string) Entry {
	fields := strings.Split(words, " ")
	for i := range fields {
		fields[i] = strings.ReplaceAll(fields[i], "·", " ")
	}
	return Entry{Command: fields[0], Args: fields[1:]}
}

// describe lists a line's packages, with * before the main one, + before an
// indirect one and ? before a suspected one. It ends in ! if there is a doubt.
func describe(line Line) string {
	var parts []string
	for i, use := range line.Uses {
		part := strings.TrimSuffix(use.Package.ID()+"@"+use.Package.Version, "@")
		if use.Repository != nil {
			part = "git"
		}
		switch {
		case line.Main == &line.Uses[i]:
			part = "*" + part
		case use.Package.Suspected:
			part = "?" + part
		case use.Indirect:
			part = "+" + part
		}
		parts = append(parts, part)
	}
	if line.Doubt != "" {
		parts = append(parts, "!")
	}
	return strings.Join(parts, " ")
}

var lines = map[string]string{
	// Each runner's own flags.
	"npx --force a@latest mcp":               "*npm:a@latest",
	"npx --loglevel error -package a b":      "*npm:a",
	"npx -y -- a --package b":                "*npm:a",
	"npx --no-audit a -p b":                  "*npm:b",
	"npx --no-audit a q --package b":         "*npm:a",
	"npx --no-install a -p 3000":             "*npm:a",
	"npx -p node@22 -p b run":                "npm:node@22 *npm:b",
	"npx -p a -p @s/b b":                     "npm:a *npm:@s/b",
	"npx npm:a@1":                            "*npm:a@1",
	"npm -y x a --foo --package b":           "*npm:b",
	"npm exec -p a b":                        "*npm:a",
	"pnx a":                                  "*npm:a",
	"pnpm --config.x=1 -C web dlx a":         "*npm:a",
	"yarn --cwd web dlx a@npm:1.0.0":         "*npm:a@1.0.0",
	"bun --bun x -p a -p b c":                "*npm:b",
	"deno -A npm:a@1/bin":                    "*npm:a@1",
	"deno run --lock npm:a -RE=X jsr:@s/b":   "*jsr:@s/b",
	"deno x a@1":                             "*npm:a@1",
	"uvx -qq a start":                        "*pypi:a",
	"uvx --upgrade-package mcp a==1.0":       "*pypi:a@1.0",
	"uv -q tool run -wb[x,y],c>=1,<2 a":      "*pypi:a +pypi:b +pypi:c@>=1,<2",
	"uvx --with a python@3 x":                "+pypi:a",
	"uv run --package a --with b serve":      "+pypi:b",
	"uv run --with a a":                      "*pypi:a",
	"uv run --with mcp mcp run server.py":    "+pypi:mcp",
	"pipx run --spec a --spec b c":           "*pypi:b",
	"docker -c x run --network-alias mcp a":  "*image:a",
	"docker run -ie A -eTOKEN --rm=true a b": "*image:a",
	"dnx A x --version 1.0.0 -- --version 2": "*nuget:a@1.0.0",
	"go -C x run --tags y h.test/a/b@v1.0.0": "*go:h.test/a/b@v1.0.0",
	"uvx --from a·@·git+https://h.test/r a":  "*git",
	"npx o/r": "*git",

	// Code that comes from no registry.
	"deno run -A main.ts npm:a":             "",
	"deno run --bogus main.ts":              "",
	"uv run --bogus serve":                  "",
	"go run ./cmd/a":                        "",
	"go run h.test/a":                       "",
	"podman run --rootfs root serve":        "",
	"uvx --from ${CLAUDE_PLUGIN_ROOT} a":    "",
	"uvx --from a·@·https://h.test/a.whl a": "",
	"npx https://h.test/a.tgz":              "",
	"docker --bogus ps":                     "",
	"bash --bogus serve.sh":                 "",

	// What the tables cannot settle.
	"npx --bogus a b":                "?npm:a ?npm:b !",
	"npx --bogus=1 --package=a":      "?npm:1 ?npm:a !",
	"npx -p a --bogus b":             "+npm:a ?npm:b !",
	"npx --yes=b a":                  "?npm:b ?npm:a !",
	"npx -yp a":                      "?npm:a !",
	"pnpm dlx --yes true a":          "?npm:true ?npm:a !",
	"pnpm --bogus dlx a":             "?npm:dlx ?npm:a !",
	"uvx --python --from a":          "?pypi:a !",
	"uv run --bogus -wa serve":       "?pypi:a !",
	"docker run --bogus A npx b":     "?image:npx ?image:b +npm:b !",
	"docker run ${IMAGE}":            "!",
	"npx @s/a·--key·K":               "!",
	"env --bogus npx a":              "+npm:a !",
	"env NPM_CONFIG_PACKAGE=b npx a": "?npm:b npm:a !",
	"sh -c npx·$FLAGS·a":             "?npm:a !",
	"sh -c npx·a·(":                  "?npm:a !",

	// Wrappers and shells.
	"sudo -u x nice -10 timeout -k 1 5 npx a":  "*npm:a",
	"env -S A=1·npx·'-y' a":                    "*npm:a",
	"mise x npm:b node@22 -- npx a":            "+npm:b *npm:a",
	"doppler run -- A=1 npx a":                 "*npm:a",
	"bash -euo pipefail -c -- npx·a":           "*npm:a",
	`bash -c docker·run·-e·"A=Bearer·K"·mcp/a`: "*image:mcp/a",
	"sh -c (cd·x;·n\\px·a)·|·uvx·b":            "*npm:a pypi:b",
	"sh -c A=$(npx·b)·uvx·a·`npx·c`·<(npx·d)":  "*pypi:a npm:b npm:c npm:d",
	"sh -c if·x;·then·eval·'npx·a';·fi":        "*npm:a",
	"sh -c export·A=$(npx·b);·$(which·npx)·a":  "npm:b *npm:a",
	"sh -c npx·a@${V:-1.0.0}·#·npx·b":          "*npm:a@1.0.0",
	"sh -c echo·npx·a":                         "",
	"sh -c echo·npx·a|sh":                      "?npm:a ?npm:sh",
	"pnpm dlx -c a 1;npx·b":                    "*npm:a npm:b",
	"npx -c uvx·a":                             "*pypi:a",
	"docker run node:22 npx a":                 "*image:node@22 npm:a",
	"docker run --entrypoint sh node -c npx·a": "*image:node npm:a",
	`cmd /c C:\Program·Files\npx.cmd a b·c`:    "*npm:a",
	`cmd /C set·A=1&&npx a`:                    "*npm:a",
	`wsl ~ -d U bash -c A="x·y"·npx·a`:         "*npm:a",
	"powershell /NoProfile npx a":              "*npm:a",
	"pwsh -enc bgBwAHgAIABhAA==":               "*npm:a",
	"fish -c cd·x;·npx·a":                      "*npm:a",
	"npx a -- npx b":                           "*npm:a npm:b",
	"npx a --stdio npx·b":                      "*npm:a +npm:b",
	"npx pnpm@9 dlx a":                         "npm:pnpm@9 *npm:a",
	"npx @dotenvx/dotenvx run -- npx a":        "npm:@dotenvx/dotenvx *npm:a",
	"npx @s/env npx a":                         "*npm:@s/env +npm:a",
	"pnpm exec cross-env A=1 npx a":            "*npm:a",
	"npx a --stdio A=1·npx·b":                  "*npm:a +npm:b",
	"npx --@s:registry=https://h.test @s/a":    "*npm:@s/a",
	"uvx python3.12 a.py":                      "",
	`cmd /s /c "call·npx·a"`:                   "*npm:a",
	`sh -c npx·$'\x61'`:                        "*npm:a",
	"sh -c P=a;npx·$P":                         "?npm:a !",
	"sh -c npm·i·-g·a;pip·install·-U·b;a":      "?npm:a ?pypi:b",
	"ssh host npx a":                           "+npm:a",
}

func TestPackagesOfALine(t *testing.T) {
	for words, want := range lines {
		if got := describe(Parse(entry(words))); got != want {
			t.Errorf("%s runs %q, want %q", words, got, want)
		}
	}
}

func TestWordsHaveTheirRoleAndPlace(t *testing.T) {
	e := entry(`env A=1 sh -c B=2·docker·run·-eC=3·--name·"x·y"·img·z·>log|tee`)
	roles := []string{"argument", "program", "subcommand", "flag", "value", "package", "version", "assignment", "line", "redirection"}
	var got []string
	for _, command := range Parse(e).Commands {
		var words []string
		for _, w := range command.Words {
			if source := append([]string{e.Command}, e.Args...)[w.Arg+1][w.Start:w.End]; source != w.Text {
				t.Errorf("%q is placed at %q", w.Text, source)
			}
			words = append(words, fmt.Sprint(w.Arg, ":", roles[w.Role]))
		}
		got = append(got, strings.Join(words, " "))
	}
	want := []string{
		"-1:program 0:assignment",
		"1:program 2:flag 3:line",
		"3:assignment 3:program 3:subcommand 3:flag 3:assignment 3:flag 3:value 3:package 3:argument",
		"3:redirection",
		"3:program",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the commands are %q", got)
	}
}

func TestDownloads(t *testing.T) {
	for words, want := range map[string]string{
		"sh -c npx·a|uv·run·b":         "npm uv",
		"docker run a pipx run b":      "docker pipx",
		"bunx --bogus a":               "bun",
		"npx o/r":                      "npm",
		"uvx --offline --no-offline a": "uv",
		"npx --offline=false a":        "npm",
		"uvx --offline a":              "",
		"docker run --pull never a":    "",
		"dotnet tool run a":            "",
		"node server.js":               "",
	} {
		if got := strings.Join(Parse(entry(words)).Downloads, " "); got != want {
			t.Errorf("%s downloads by %q, want %q", words, got, want)
		}
	}
}

func TestALinePastALimitIsInDoubtAndIsStillSearched(t *testing.T) {
	if line := Parse(entry("sh -c " + strings.Repeat("npx·b;", 10*maxUses) + "npx·a")); line.Main != nil || !strings.HasSuffix(describe(line), "?npm:a !") {
		t.Errorf("many packages: %+v", line.Main)
	}
	for name, words := range map[string]string{
		"long":      "sh -c " + strings.Repeat("true;", maxShellText) + "npx·a",
		"wrapped":   strings.Repeat("env ", 10*maxDepth) + "npx a",
		"nested":    "sh -c " + strings.Repeat("$(", 5000) + "npx·a" + strings.Repeat(")", 5000),
		"joined":    "cmd /c npx a " + strings.Repeat("x", maxShellText),
		"arguments": "npx " + strings.Repeat("-y ", 2*maxWords) + "a",
	} {
		if got := describe(Parse(entry(words))); !strings.HasPrefix(got, "?npm:a ") || !strings.HasSuffix(got, "!") {
			t.Errorf("%s: %.80s", name, got)
		}
	}
}

// A slip in a table would match nothing, and so go unnoticed.
func TestTablesAreWellFormed(t *testing.T) {
	files, _ := data.ReadDir("data")
	for _, file := range files {
		var f family
		meta, err := toml.DecodeFS(data, "data/"+file.Name(), &f)
		if err != nil || len(meta.Undecoded()) > 0 {
			t.Fatalf("%s: %v; unknown keys: %v", file.Name(), err, meta.Undecoded())
		}
		for _, table := range f.Commands {
			for _, title := range table.Calls {
				c := readCall(slices.Concat(splitCommands(Word{Text: title}, cmd)...))
				if c == nil || c.title != title || c.family.name+".toml" != file.Name() {
					t.Fatalf("%s does not lead to its table in %s", title, file.Name())
				}
				for _, meant := range slices.Concat(c.Package, c.Extra, c.Version, c.LocalOperand, c.InstalledOnly, c.Offline, c.Directory, c.Env,
					c.Entrypoint, c.ShellLine, c.ShellMode, c.ShellOperand, c.ShellRest, c.EncodedLine, c.CommandRest, c.Script, c.Split) {
					name, _, _ := strings.Cut(meant, "=")
					if _, kind := c.lookUp(name); kind == unknownFlag {
						t.Errorf("%s gives a meaning to %s, which it does not list", title, name)
					}
				}
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for words := range lines {
		f.Add(words)
	}
	f.Fuzz(func(t *testing.T, words string) {
		e := entry(words)
		line, sources := Parse(e), append([]string{e.Command}, e.Args...)
		for _, command := range line.Commands {
			for _, w := range command.Words {
				if w.Start < 0 || w.Start > w.End || w.End > len(sources[w.Arg+1]) {
					t.Fatalf("%+v lies outside its argument", w)
				}
			}
		}
		for _, use := range line.Uses {
			if shown := use.Package.String(); strings.ContainsAny(shown, "\"'`\\;&") || strings.ContainsFunc(shown, func(r rune) bool { return r < ' ' || r > '~' }) {
				t.Errorf("%q passed for a package", shown)
			}
			if edit, ok := use.Pin("1.0.0"); ok && !use.Package.Suspected && (edit.Start > edit.End || edit.End > len(e.Args[edit.Arg])) {
				t.Errorf("%+v lies outside its argument", edit)
			}
		}
	})
}

func BenchmarkDecodeFamily(b *testing.B) {
	content, _ := data.ReadFile("data/npm.toml")
	for b.Loop() {
		decodeFamily("npm.toml", content)
	}
}

func BenchmarkParse(b *testing.B) {
	for _, words := range []string{"npx -y @scope/name@1.2.3 --port 3000", "sh -c cd·web·&&·npx·-y·name@latest"} {
		b.Run(words[:2], func(b *testing.B) {
			for e := entry(words); b.Loop(); {
				Parse(e)
			}
		})
	}
}
