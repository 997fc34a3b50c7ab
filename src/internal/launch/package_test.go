package launch

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"capscout/src/internal/machine"
)

// line builds a stdio entry from words between spaces, where ~ is a space
// inside a word.
func line(words string) Spec {
	fields := strings.Split(words, " ")
	for i := range fields {
		fields[i] = strings.ReplaceAll(fields[i], "~", " ")
	}
	return New(Definition{Transport: Stdio, Command: fields[0], Args: fields[1:]})
}

var launchLines = map[string]string{
	"npx -y @scope/name@1.2.3 --flag":                  "npm:@scope/name 1.2.3 pinned",
	"npx --registry https://r.test -q Name@next":       "npm:name next",
	"npx -p a@1.2 run-a":                               "npm:a 1.2",
	"npx --unknown a-mcp@1.0.0":                        "",
	"npx nick@npm:real@1.0.0-rc.1":                     "npm:real 1.0.0-rc.1 pinned",
	"npx a@${A_VERSION}":                               "npm:a ${A_VERSION} pinned",
	"npx a@${A_VERSION:-latest}":                       "npm:a latest",
	`C:\Program~Files\nodejs\NPX.CMD a@1.2.x`:          "npm:a 1.2.x",
	"cmd.exe /d /s /c npx~-y~a@1.0.0":                  "npm:a 1.0.0 pinned",
	"env A=1 /usr/bin/bunx --bun a":                    "npm:a ",
	"bash -lc exec~npx~'a@1.0.0'":                      "npm:a 1.0.0 pinned",
	"pnpm --silent dlx a":                              "npm:a ",
	"pnpm --package=a@1.0.0 dlx run-a":                 "npm:a 1.0.0 pinned",
	"npm exec --yes -- a@1.0.0":                        "npm:a 1.0.0 pinned",
	"uvx --python 3.12 --with mcp<2 A_b.c[extra]==1.0": "pypi:a-b-c 1.0 pinned",
	"uvx a==1.*":                                           "pypi:a 1.*",
	"uv tool run --from a@2025.9.1 run-a":                  "pypi:a 2025.9.1 pinned",
	"pipx run --spec a>=1 run-a":                           "pypi:a >=1",
	"docker run -i --rm -e A -v /a:/b --name x-mcp mcp/a":  "image:mcp/a ",
	"docker run --pull=always docker.io/library/a:1 serve": "image:a 1",
	"podman container run r.test:5000/a:latest":            "image:r.test:5000/a latest",
	"dotnet tool exec A.B@1.0.0 --yes":                     "nuget:a.b 1.0.0 pinned",
	"dotnet tool run dab start":                            "dotnet-tool:dab  pinned",
	"bash -c cd~app~&&~A=1~npx~-y~a@1.0.0":                 "npm:a 1.0.0 pinned",
	"sh -c .~./.env;exec~uvx~a;true":                       "pypi:a ",
	"op run --env-file .env -- npx a":                      "npm:a ",
	"wsl -d Ubuntu -- bash -c npx~a":                       "npm:a ",
	"pwsh -ExecutionPolicy Bypass -Command npx~a":          "npm:a ",
	"docker run r.test/a:main":                             "image:r.test/a main",

	"npx":                        "",
	"npx -y .":                   "",
	"npx ./server.js":            "",
	"npx owner/repository":       "",
	"npx github:owner/repo":      "",
	"npx @":                      "",
	"uvx --from . serve":         "",
	"pipx run ./server.py":       "",
	"pnpm run dlx":               "",
	"docker exec -i name serve":  "",
	"docker compose run service": "",
	"sh -c echo~npx~a;":          "",
	"node npx a":                 "",
}

func TestPackage(t *testing.T) {
	for words, want := range launchLines {
		got := ""
		if pkg, ok := line(words).Package(); ok {
			got = pkg.ID() + " " + pkg.Version + map[bool]string{true: " pinned"}[pkg.Pinned()]
		}
		if got != want {
			t.Errorf("%s runs %q, want %q", words, got, want)
		}
	}
}

func TestMaskedCommandShowsThatThereIsMore(t *testing.T) {
	for command, want := range map[string]string{
		"npx": "npx", "/tmp/npx": "/tmp/npx", "/Zq9SeCr3t/npx": "***/npx", "npx~-y~CANARY": "npx -y ***", "./a~--key~CANARY": "./a --key ***", "K=CANARY~a": "***",
		`C:\Program~Files\nodejs\npx.cmd`: `C:\Program Files\nodejs\npx.cmd`, "${ROOT}/bin/a": "${ROOT}/bin/a", "${A:-npx}": "${A:-npx}", "${ROOT}": "${ROOT}",
	} {
		if got := line(command).Masked().Command; got != want {
			t.Errorf("%s is shown as %s, want %s", command, got, want)
		}
	}
}

func TestRepinnedChangesOnlyTheVersion(t *testing.T) {
	for words, want := range map[string]string{
		`sh -c echo~a@1.0.0;npx~a@1.0.0~a@1.0.0`:                   `echo a@1.0.0;npx a@2.0.0 a@1.0.0`,
		`sh -c npx~"a"~x`:                                          `npx "a@2.0.0" x`,
		`sh -c npx~'a'@"1.0.0"`:                                    `npx 'a'@"2.0.0"`,
		`sh -c uvx~a\>=1~x`:                                        `uvx a==2.0.0 x`,
		`sh -c bash~-c~"uvx~\"a[x]>=1,<2\"~x"`:                     `bash -c "uvx \"a[x]==2.0.0\" x"`,
		`sh -c A=${A:-a@1.0.0}~npx~a@1.0.0`:                        `A=${A:-a@1.0.0} npx a@2.0.0`,
		`sh -c npx~b~install~&&~npx~a`:                             `npx b install && npx a@2.0.0`,
		`sh -c T=$(npx~a)~npx~a~||~npx~a`:                          `T=$(npx a) npx a@2.0.0 || npx a`,
		`cmd /c set A=a&& npx a@1.0.0 a@1.0.0`:                     `a@2.0.0`,
		`pwsh -c $env:A='a';~&~npx~'a@1.0.0'`:                      `$env:A='a'; & npx 'a@2.0.0'`,
		`npx -p node@22 -p=a@1 run`:                                `-p=a@2.0.0`,
		`npx nick@npm:a@1.0.0`:                                     `nick@npm:a@2.0.0`,
		`deno run -A npm:/@s/a@1/bin`:                              `npm:/@s/a@2.0.0/bin`,
		`uvx --from a==1;python_version>"3" a`:                     `a==2.0.0;python_version>"3"`,
		`uvx a@1`:                                                  `a@2.0.0`,
		`pipx run a@1`:                                             `a==2.0.0`,
		`dnx A --version:1.0.0`:                                    `--version:2.0.0`,
		`docker run -ea:1 a:1`:                                     `a:2.0.0`,
		`npx github:o/r`:                                           `github:o/r#2.0.0`,
		`npx a@git+ssh://git@h.test/o/r.git#main::path:a`:          `a@git+ssh://git@h.test/o/r.git#2.0.0::path:a`,
		`npx https://github.com/o/r/tree/main`:                     `https://github.com/o/r/tree/2.0.0`,
		`cmd /c npx -p o/r#semver:^1 r`:                            `o/r#2.0.0`,
		`uvx --from git+https://u:p@h.test/o/r#subdirectory=a a`:   `git+https://u:p@h.test/o/r@2.0.0#subdirectory=a`,
		`sh -c uvx~--from~"a[x]~@~git+https://h.test/o/r@fix/b"~a`: `uvx --from "a[x] @ git+https://h.test/o/r@2.0.0" a`,
		`uvx git+https://h.test/o/r@${REF}`:                        "",
		`sh -c npx~a@1.'0'.0`:                                      "",
		`sh -c npx~a@$V`:                                           "",
		`npx a@${V:-1.0.0}`:                                        "",
		`npx ${P:-a}`:                                              "",
		`npx a@latest~--key~CANARY`:                                "",
		`npx --bogus a@1.0.0`:                                      "",
		`pwsh -enc bgBwAHgAIABhAA==`:                               "",
	} {
		repinned, _ := line(words).Repinned("2.0.0")
		got := ""
		if sites, onlyThose := line(words).ChangedSites(repinned); onlyThose && len(sites) == 1 {
			got = repinned.definition().At(sites[0])
		}
		if got != want {
			t.Errorf("%s became %q, want %q", words, got, want)
		}
	}
}

func TestSpecPrintsOnlyItsSummary(t *testing.T) {
	spec := line("npx a@1.0.0 CANARY")
	hidden := struct{ spec Spec }{spec}
	marshalled, err := json.Marshal(spec)
	if printed := fmt.Sprintf("%v %+v %#v %s %+v %#v %s", spec, spec, spec, &spec, hidden, hidden, marshalled); err != nil || strings.Contains(printed, "CANARY") || !strings.Contains(printed, "a@1.0.0") {
		t.Errorf("printed %s (%v)", printed, err)
	}
}

func FuzzLaunchLine(f *testing.F) {
	for words := range launchLines {
		f.Add(words)
	}
	f.Fuzz(func(t *testing.T, words string) {
		spec := line(words + " --token=CANARY/1")
		shown := fmt.Sprint(spec.Summary(), spec.Masked(), spec.InlineSecrets(), spec.SecretsInArgs(), spec.Job(machine.Machine{}), spec.Doubt(), spec.Packages(machine.Machine{}), spec.ForeignPlaceholder())
		if strings.Contains(shown, "CANARY") && !strings.Contains(words, "CANARY") {
			t.Errorf("shown: %s", shown)
		}
		before, isPackage := spec.Package()
		before.Compare("1.0.0")
		before.Highest()
		if repinned, err := spec.Repinned("9.8.7"); err == nil && isPackage {
			if after, _ := repinned.Package(); after.ID() != before.ID() || after.Version != "9.8.7" {
				t.Errorf("%+v was repinned to %+v", before, after)
			}
		}
	})
}
