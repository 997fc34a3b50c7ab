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
	"npx --unknown a-mcp@1.0.0":                        "npm:a-mcp 1.0.0 pinned",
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
	"docker run --pull=always docker.io/library/a:1 serve": "image:a 1 pinned",
	"podman container run r.test:5000/a:latest":            "image:r.test:5000/a latest",
	"docker run a:latest@sha256:ab":                        "image:a latest pinned",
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

func TestFollowsBranch(t *testing.T) {
	for words, want := range map[string]bool{
		"uvx --from git+https://h.test/o/r a":                  true,
		"uvx --from git+ssh://git@h1.test/o/r@main a":          true,
		"uvx --from git+https://h.test/o/r#subdirectory=v2 a":  true,
		"npx -y github:o/r2":                                   true,
		"uvx --from git+https://h.test/o/r@v1.2 a":             false,
		"pipx run --spec git+https://h.test/o/r@${REVISION} a": false,
		"npx github:o/r#3f2a9c1":                               false,
		"uvx --from git+file:///src/r a":                       false,
		"npx a git+https://h.test/o/r":                         false,
	} {
		if _, got := line(words).FollowsBranch(); got != want {
			t.Errorf("%s follows a branch: %t", words, got)
		}
	}
}

func TestMaskedCommandShowsThatThereIsMore(t *testing.T) {
	for command, want := range map[string]string{
		"npx": "npx", "/tmp/npx": "***/npx", "npx~-y~CANARY": "npx ***", "./a~--key~CANARY": "***/a ***", "K=CANARY~a": "***",
	} {
		if got := line(command).Masked().Command; got != want {
			t.Errorf("%s is shown as %s, want %s", command, got, want)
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
		shown := fmt.Sprint(spec.Summary(), spec.Masked(), spec.InlineSecrets(), spec.SecretsInArgs(), spec.Job(machine.Machine{}), spec.RunsLocalCode(nil), spec.ForeignPlaceholder())
		if strings.Contains(shown, "CANARY") && !strings.Contains(words, "CANARY") {
			t.Errorf("shown: %s", shown)
		}
		spec.FollowsBranch()
		before, _ := spec.Package()
		before.Compare("1.0.0")
		if repinned, _, _, err := spec.Repinned("9.8.7"); err == nil {
			if after, _ := repinned.Package(); after.ID() != before.ID() || after.Version != "9.8.7" {
				t.Errorf("%+v was repinned to %+v", before, after)
			}
		}
	})
}
