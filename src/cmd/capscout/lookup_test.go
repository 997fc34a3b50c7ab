package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"capscout/src/internal/catalog"
	"capscout/src/internal/launch"
	"capscout/src/internal/lookup"
	"capscout/src/internal/machine"
	"capscout/src/internal/store"
)

// lookupWorld is a scratch machine whose registries hold the facts that it was last given.
type lookupWorld struct {
	t               testing.TB
	work            string
	online, offline lookup.Service
}

func newLookupWorld(t testing.TB, facts string) *lookupWorld {
	work, err := filepath.EvalSymlinks(t.TempDir())
	w := &lookupWorld{t: t, work: work}
	w.must(err)
	for _, dir := range []string{"bin", "home", "project"} {
		w.must(os.Mkdir(filepath.Join(work, dir), 0o755))
	}
	w.setFacts(facts)
	variables, stop, err := startRegistries(work, filepath.Join(work, "facts"))
	w.must(err)
	t.Cleanup(stop)
	m := machine.Machine{OS: runtime.GOOS, Home: filepath.Join(work, "home"), Dir: filepath.Join(work, "project"), Now: time.Now}
	m.Project = machine.FindProject(m.Dir)
	m.Environ = []string{"WORK=" + work, "HOME=" + m.Home, "PATH=" + filepath.Join(work, "bin"), "CAPSCOUT_SYSTEM_ROOT=" + filepath.Join(work, "system"), "GORACE=atexit_sleep_ms=0"}
	for name, value := range variables {
		m.Environ = append(m.Environ, name+"="+value)
	}
	servers, _ := catalog.LoadServers("")
	w.offline = lookup.Service{Machine: m, Data: store.Folder(filepath.Join(work, "data")), Catalog: func() catalog.Servers { return servers }}
	w.online = w.offline
	w.online.Online = true
	return w
}

func (w *lookupWorld) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *lookupWorld) setFacts(content string) {
	w.must(os.WriteFile(filepath.Join(w.work, "facts"), []byte(content), 0o644))
}

func (w *lookupWorld) asked() string {
	log, err := os.ReadFile(filepath.Join(w.work, "asked"))
	w.must(err)
	return string(log)
}

// specOf splits a line at spaces, and then makes a space of each ~.
func specOf(line string) launch.Spec {
	words := strings.Fields(line)
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], "~", " ")
	}
	return launch.New(launch.Definition{Transport: launch.Stdio, Command: words[0], Args: words[1:]})
}

// outcome is the error, or the new line and then a row for each fact and concern.
func outcome(spec launch.Spec, releases []lookup.Release, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	d := spec.Unseal()
	rows := []string{strings.Join(append([]string{d.Command}, d.Args...), " ")}
	for _, r := range releases {
		facts, _, _ := strings.Cut(r.Facts(), "; looked up "+r.Checked.Format(time.DateOnly))
		rows = append(append(rows, facts), r.Concerns()...)
	}
	return strings.Join(rows, " | ")
}

type settle func(lookup.Service, launch.Spec, bool) (launch.Spec, []lookup.Release, error)

// expect checks each line's outcome, in which ... stands for the rest and <N> for
// a commit. What succeeds must then be the same offline, with nothing asked.
func (w *lookupWorld) expect(call settle, cases map[string]string) {
	w.t.Helper()
	for line, want := range cases {
		for digit := range 10 {
			commit := strings.Repeat(fmt.Sprint(digit), 40)
			line, want = strings.ReplaceAll(line, fmt.Sprintf("<%d>", digit), commit), strings.ReplaceAll(want, fmt.Sprintf("<%d>", digit), commit)
		}
		spec, releases, err := call(w.online, specOf(line), true)
		got := outcome(spec, releases, err)
		if start, open := strings.CutSuffix(want, "..."); got != want && (!open || !strings.HasPrefix(got, start)) {
			w.t.Errorf("%s\n got: %s\nwant: %s", line, got, want)
		}
		if err != nil {
			continue
		}
		before := w.asked()
		w.must(w.offline.Data.Locked(func() error {
			again, recalled, err := call(w.offline, specOf(line), true)
			if outcome(again, recalled, err) != got || !reflect.DeepEqual(recalled, releases) || w.asked() != before {
				w.t.Errorf("%s offline: %s\n%+v\n%+v", line, outcome(again, recalled, err), recalled, releases)
			}
			return nil
		}))
	}
}

func TestPinFollowsTheVersionRule(t *testing.T) {
	t.Parallel()
	w := newLookupWorld(t, `
npm notes 1.0.0
npm notes 1.9.0
npm notes 1.10.0 age=40 repo=git+https://u:p@github.com/acme/notes.git script=postinstall
npm notes 2.0.0 deprecated=broken
npm notes 2.1.0
npm notes 2.2.0-rc.1 tag=next age=0
npm notes 2.3.0 age=2 tag=latest
npm notes 3.0.0
osv notes GHSA-1 versions=2.1.0 fixed=2.3.0
osv notes MAL-1 versions=1.10.0 withdrawn
npm young 1.0.0 age=1
npm beta 1.0.0-beta.1
npm ended 1.0.0 deprecated=x
npm ended 1.1.0 deprecated=\x1b[31mUse_\"other\"\n
npm holed 1.0.0
osv holed GHSA-2
npm undated 1.0.0 age=none
npm mcp-remote 0.0.4
npm mcp-remote 0.1.15
pypi my-tool 1.9 repo=https://github.com/acme/tool
pypi my-tool 1.10.post1 sdist
pypi my-tool 1.11 yanked=bad_build
pypi my-tool 2.0rc1
pypi my-tool 2.0 age=0
`)
	const notes = "notes@1.10.0: 40 days old, from github.com/acme/notes | It runs code on install: postinstall."
	w.expect(lookup.Service.Pin, map[string]string{
		"npx -y notes notes":             "npx -y notes@1.10.0 notes | " + notes,
		"cmd /c npx notes@latest":        "cmd /c npx notes@1.10.0 | " + notes,
		"npx notes@<1.10":                "npx notes@1.9.0 | notes@1.9.0: 30 days old",
		"npx notes@next":                 "npx notes@2.2.0-rc.1 | notes@2.2.0-rc.1: 0 days old",
		"npx notes@2.1.0":                "npx notes@2.1.0 | notes@2.1.0: 30 days old | It is vulnerable: GHSA-1.",
		"npx ended@1.1.0":                `npx ended@1.1.0 | ended@1.1.0: 30 days old | Deprecated: "Use 'other'".`,
		"npx notes@^3":                   "error: no version of notes can be chosen: the newest, 3.0.0, is above the latest tag...",
		"npx notes@^4":                   "error: notes@^4 is not published on npm...",
		"npx notes@nightly":              "error: notes@nightly is not published on npm...",
		"npx notes@9.9.9":                "error: notes@9.9.9 is not published on npm...",
		"npx absent":                     "error: absent is not published on npm...",
		"npx young":                      "error: no version of young can be chosen: the newest, 1.0.0, is less than three days old, and no older one qualifies; to take it anyway, give that version",
		"npx beta":                       "error: no version of beta can be chosen: the newest, 1.0.0-beta.1, is a pre-release...",
		"npx ended":                      "error: no version of ended can be chosen: the newest, 1.1.0, is deprecated or yanked...",
		"npx holed":                      "error: no version of holed can be chosen: the newest, 1.0.0, is in the advisory GHSA-2...",
		"npx undated":                    "npx undated@1.0.0 | undated@1.0.0: age unknown | Not checked: its age, since the registry gives no dates.",
		"npx mcp-remote":                 "npx mcp-remote@0.0.4 | mcp-remote@0.0.4: 30 days old",
		"uvx My_Tool":                    "uvx My_Tool==1.10.post1 | My_Tool@1.10.post1: 30 days old | It runs code on install: a build from source.",
		"uvx --from my-tool[a]<1.10 t":   "uvx --from my-tool[a]==1.9 t | my-tool@1.9: 30 days old, from github.com/acme/tool",
		"uvx my-tool@1.11.0":             `uvx my-tool@1.11.0 | my-tool@1.11: 30 days old | Deprecated: "yanked: bad build".`,
		"uvx absent==1.0":                "error: absent@1.0 is not published on PyPI...",
		"uvx --with my-tool my-tool@1.9": "uvx --with my-tool my-tool@1.9 | ...",
		"sh -c npx~'notes'~a~&&~uvx~my-tool@latest~||~npx~notes": "sh -c npx 'notes@1.10.0' a && uvx my-tool@1.10.post1 || npx notes@1.10.0 | " + notes + " | my-tool@1.10.post1...",
		"node server.js":          "node server.js",
		"npx notes@$VERSION":      "npx notes@$VERSION | notes: age unknown | Not checked: its version cannot be told.",
		"docker run acme/a:1.2.3": "docker run acme/a:1.2.3 | acme/a@1.2.3: age unknown | Not checked: no source covers image packages.",
		"dnx Acme.Mcp@1.0.0":      "dnx Acme.Mcp@1.0.0 | Acme.Mcp@1.0.0: age unknown | Not checked: NuGet itself is not asked, only OSV.",
	})
	if asked := w.asked(); !strings.Contains(asked, `{"package":{"name":"Acme.Mcp","ecosystem":"NuGet"},"version":"1.0.0"}`) {
		t.Errorf("OSV was not asked about NuGet:\n%s", asked)
	}
}

const repositories = `
git acme/tagged HEAD 1
git acme/tagged refs/heads/main 1
git acme/tagged refs/heads/fix/a 2
git acme/tagged refs/tags/v1.9.0 3
git acme/tagged refs/tags/v1.10.0 9
git acme/tagged refs/tags/v1.10.0^{} 4
git acme/tagged refs/tags/v2.0.0 5
git acme/tagged refs/tags/v3.0.0-rc.1 6
osv 5 OSV-1
git acme/plain HEAD 7
git acme/plain refs/heads/main 7
`

func TestPinGivesARepositoryACommit(t *testing.T) {
	t.Parallel()
	w := newLookupWorld(t, repositories)
	w.expect(lookup.Service.Pin, map[string]string{
		"npx github:acme/tagged":                  "npx github:acme/tagged#<4> | github.com/acme/tagged@v1.10.0: age unknown",
		"npx acme/tagged#semver:<1.10":            "npx acme/tagged#<3> | ...",
		"npx git@github.com:acme/tagged.git#main": "npx git@github.com:acme/tagged.git#<1> | github.com/acme/tagged.git@111111111111: age unknown",
		"npx acme/tagged#v2.0.0":                  "npx acme/tagged#v2.0.0 | github.com/acme/tagged@v2.0.0: age unknown | It is vulnerable: OSV-1.",
		"npx acme/tagged#v9.0.0":                  "error: github.com/acme/tagged@v9.0.0 is not published at that address...",
		"npx acme/tagged#gone":                    "error: github.com/acme/tagged@gone is not published...",
		"npx acme/absent":                         "error: github.com/acme/absent is not published...",
		"uvx --from git+https://u:CANARY@git.test/acme/plain#subdirectory=a a": "uvx --from git+https://u:CANARY@git.test/acme/plain@<7>#subdirectory=a a | git.test/acme/plain@777777777777: age unknown",
		"uvx git+https://git.test/acme/tagged@fix/a":                           "uvx git+https://git.test/acme/tagged@<2> | ...",
		"uvx git+ssh://git@git.test/acme/plain":                                "error: its repository has no plain https address and ref, so it cannot be looked up; end the address with @COMMIT",
	})
	if asked := w.asked(); strings.Contains(asked, "Basic") {
		t.Errorf("a login was sent:\n%s", asked)
	}
}

func TestUpgradeNeverMovesDown(t *testing.T) {
	t.Parallel()
	w := newLookupWorld(t, repositories+`
npm notes 1.0.0
npm notes 1.1.0
npm notes 2.0.0
npm notes 2.1.0 age=1
osv notes MAL-1 versions=1.0.0
npm helper 1.0.0
npm helper 1.1.0
`)
	const moved = "npx notes@2.0.0 | notes@2.0.0: 30 days old | The newer 2.1.0 is less than three days old."
	if _, _, err := w.offline.Upgrade(specOf("npx notes@1.1.0"), true); !errors.Is(err, lookup.ErrOffline) {
		t.Errorf("offline, with nothing kept: %v", err)
	}
	w.expect(lookup.Service.Upgrade, map[string]string{
		"npx notes@1.0.0":                          moved,
		"npx notes@0.5.0":                          moved,
		"npx notes@2.0.0":                          moved,
		"npx notes@2.1.0":                          "npx notes@2.1.0 | notes@2.1.0: 1 day old",
		"npx notes@^1":                             "npx notes@1.1.0 | ...",
		"npx notes@3.0.0":                          "error: notes@3.0.0 is not published...",
		"npx acme/tagged#v1.9.0":                   "npx acme/tagged#<4> | ...",
		"npx acme/tagged#<3>":                      "npx acme/tagged#<4> | ...",
		"npx acme/tagged#<6>":                      "npx acme/tagged#<6> | github.com/acme/tagged@v3.0.0-rc.1: age unknown",
		"npx acme/tagged#<1>":                      "npx acme/tagged#<1> | github.com/acme/tagged@111111111111: age unknown | Its commit is at no release, so a newer one cannot be told.",
		"npx acme/plain#<8>":                       "npx acme/plain#<7> | ...",
		"docker run a:1.2.3":                       "error: the image a cannot be looked up...",
		"npx -p helper@1.0.0 -p notes@1.1.0 notes": "npx -p helper@1.0.0 -p notes@2.0.0 notes | ...",
	})
}

func TestMalwareIsRefusedAndStaysRefused(t *testing.T) {
	t.Parallel()
	const releases = "npm notes 1.0.0\nnpm notes 1.1.0\nnpm bad 1.0.0\nnpm held 0.0.1-security\npypi tool 1.0\n"
	w := newLookupWorld(t, releases)
	w.expect(lookup.Service.Pin, map[string]string{"npx notes": "npx notes@1.1.0 | ..."})

	w.setFacts(releases + "osv notes GHSA-1 versions=1.1.0\nosv notes MAL-1 versions=1.1.0\nosv bad MAL-2\nosv held MAL-3\nosv removed MAL-4\nosv tool MAL-5\n")
	w.online.Check([]launch.Spec{specOf("npx notes@1.1.0")})
	if got := outcome(w.offline.Pin(specOf("npx notes"), true)); !strings.HasPrefix(got, "error: notes@1.1.0 is malware (MAL-1)") {
		t.Errorf("a choice that was kept before the verdict: %s", got)
	}
	refused := map[string]string{
		"npx notes@1.1.0":   "error: notes@1.1.0 is malware (MAL-1)...",
		"npx removed@1.0.0": "error: removed@1.0.0 is malware (MAL-4)...",
		"uvx tool==1.0":     "error: tool@1.0 is malware (MAL-5)...",
		"npx postmark-mcp":  "error: postmark-mcp is ...",
	}
	w.expect(lookup.Service.Pin, refused)
	w.expect(lookup.Service.Pin, map[string]string{
		"npx notes":   "npx notes@1.0.0 | notes@1.0.0: 30 days old | The newer 1.1.0 is malware (MAL-1).",
		"npx bad":     "error: bad@1.0.0 is malware (MAL-2)...",
		"npx held":    "error: held@0.0.1-security is malware (MAL-3)...",
		"npx removed": "error: removed is malware (MAL-4)...",
	})

	w.setFacts(releases + "fault osv 403\n")
	w.expect(lookup.Service.Pin, refused)
	w.offline.Machine.Now = func() time.Time { return time.Now().AddDate(1, 0, 0) }
	for _, line := range []string{"npx notes@v1.1.0", "uvx Tool@1.0.0"} {
		if got := outcome(w.offline.Pin(specOf(line), true)); !strings.Contains(got, "is malware") {
			t.Errorf("%s, offline a year later: %s", line, got)
		}
	}

	w.offline.Machine.Now = time.Now
	w.setFacts(releases + "osv notes MAL-1 withdrawn\n")
	w.expect(lookup.Service.Pin, map[string]string{"npx notes@1.1.0": "npx notes@1.1.0 | notes@1.1.0: 30 days old"})
}

func TestOfflineKnowsOnlyWhatWasKeptThisWeek(t *testing.T) {
	t.Parallel()
	w := newLookupWorld(t, "npm notes 1.0.0\n")
	expect := func(line, want string) {
		t.Helper()
		spec, releases, err := w.offline.Pin(specOf(line), true)
		if got := outcome(spec, releases, err); !strings.HasPrefix(got+".", want) || errors.Is(err, lookup.ErrOffline) != strings.Contains(want, "looked up.") {
			t.Errorf("%s: %s", line, got)
		}
	}
	expect("npx notes", "error: notes: it has not been looked up.")
	expect("npx notes@1.0.0", "npx notes@1.0.0.")
	expect("sh -c npx~notes;docker~run~a", "error: the image a cannot be looked up; give it a full release tag or a digest")
	expect("dnx Acme.Mcp", "error: Acme.Mcp cannot be looked up, since")
	if _, err := os.Stat(string(w.offline.Data)); err == nil || w.asked() != "" {
		t.Error("an offline call wrote or asked")
	}
	w.expect(lookup.Service.Pin, map[string]string{"npx notes": "npx notes@1.0.0 | ..."})
	expect("npx notes@1.0.0", "npx notes@1.0.0 | notes@1.0.0: 30 days old.")
	expect("npx --registry=https://other.test notes", "error: notes: it has not been looked up.")
	w.offline.Machine.Now = func() time.Time { return time.Now().Add(7*24*time.Hour - time.Hour) }
	expect("npx notes", "npx notes@1.0.0 | notes@1.0.0: 30 days old.")
	w.offline.Machine.Now = func() time.Time { return time.Now().Add(7*24*time.Hour + time.Hour) }
	expect("npx notes", "error: notes: it has not been looked up.")
}

func TestASourceThatFailsIsNeverTakenForClean(t *testing.T) {
	t.Parallel()
	const releases = "pypi tool 1.0\nnpm notes 1.0.0\n" + repositories
	w := newLookupWorld(t, "")
	for fault, cause := range map[string]string{
		"down": "cannot be reached", "503": "answered with status 503", "401": "answered with status 401", "huge": "sent more than 32 MB",
		"nonsense": "gave an answer that cannot be read", `nonsense={"error":"x"}`: "gave an answer that cannot be read", "nonsense=null": "gave an answer that cannot be read",
		`nonsense={"vulns":[{"id":"a\nb"}]}`: "gave an answer that cannot be read", "busy=600": "is busy, and asks for a wait of 10m0s",
	} {
		w.setFacts(releases + "fault osv " + fault)
		w.expect(lookup.Service.Pin, map[string]string{"uvx tool": "uvx tool==1.0 | tool@1.0: 30 days old | Not checked: OSV " + cause + "."})
		w.setFacts(releases + "fault pypi " + fault)
		w.expect(lookup.Service.Pin, map[string]string{
			"uvx tool":      "error: no version of tool can be chosen: PyPI " + cause + "; ...",
			"uvx tool==1.0": "uvx tool==1.0 | tool@1.0: age unknown | Not checked: PyPI " + cause + ".",
		})
	}
	w.setFacts(releases + "fault npm 500\nfault git 401\nfault osv endless")
	w.expect(lookup.Service.Pin, map[string]string{
		"npx notes":       "error: no version of notes can be chosen: npm failed with E500; check the network and npm's settings, or try again later",
		"npx notes@1.0.0": "npx notes@1.0.0 | notes@1.0.0: age unknown | Not checked: npm failed with E500. | Not checked: OSV has more than 5 pages on it.",
		"npx acme/plain":  "error: no version of github.com/acme/plain can be chosen: the repository is private or does not exist...",
	})
	w.setFacts(releases + "fault npm slow=1m\nfault pypi slow=1m")
	w.online.Deadline = 200 * time.Millisecond
	w.expect(lookup.Service.Pin, map[string]string{
		"npx notes": "error: no version of notes can be chosen: npm did not answer within 200ms; try again later",
		"uvx tool":  "error: no version of tool can be chosen: PyPI did not answer within 200ms; try again later",
	})
}

func TestAnotherRegistryIsNotAsked(t *testing.T) {
	t.Parallel()
	w := newLookupWorld(t, "npm notes 1.0.0\nnpm @acme/a 1.0.0\npypi tool 1.0\n")
	const cause = "the entry or the project names another registry for it"
	for _, line := range []string{
		"npx --registry https://other.test notes", "pnpm dlx --registry=https://other.test notes", "npx --@acme:registry=https://other.test @acme/a",
		"env NPM_CONFIG_REGISTRY=https://other.test npx notes", "pwsh -c $env:UV_INDEX='https://other.test';uvx~tool",
		"uvx --index-url https://other.test tool", "pipx run -i https://other.test tool",
	} {
		if got := outcome(w.online.Pin(specOf(line), true)); !strings.Contains(got, "can be chosen: "+cause) {
			t.Errorf("%s: %s", line, got)
		}
	}
	if w.asked() != "" {
		t.Errorf("asked:\n%s", w.asked())
	}
	w.expect(lookup.Service.Pin, map[string]string{
		"uvx --index https://other.test tool==1.0":                                     "uvx --index https://other.test tool==1.0 | tool@1.0: age unknown | Not checked: " + cause + ".",
		"npx --@other:registry=https://other.test @acme/a --registry x":                "npx --@other:registry=https://other.test @acme/a@1.0.0 ...",
		"npx --registry " + w.online.Machine.Setting("npm_config_registry") + " notes": "npx --registry ...",
	})
}

func TestOnlyANearMissOfAWellKnownNameIsPointedOut(t *testing.T) {
	t.Parallel()
	w := newLookupWorld(t, "")
	for line, want := range map[string]string{
		"npx mcp-remoet": "mcp-remote", "npx mcp_remote": "mcp-remote", "npx playwright-mcp": "@playwright/mcp", "npx @playwrigth/mcp": "@playwright/mcp",
		"npx context7-mcp": "@upstash/context7-mcp", "npx @modelcontextprotocl/server-new": "@modelcontextprotocol/*",
		"npx mcp-server-time": "mcp-server-time on PyPI", "uvx mcp-sever-git": "mcp-server-git",
		"npx mcp-remote": "", "npx @modelcontextprotocol/server-memoir": "", "npx @acme/mcp": "", "npx @acme/context7-mcp": "", "npx mcp-server": "", "npx magic": "",
		"uvx mcp_server_git": "", "uvx mcp-server-gis": "", "uvx mcp-server-tide": "", "uvx mcp-server-gitlab": "", "uvx mcp-proxy": "", "npx eva-mcp-server": "",
	} {
		if got := w.online.Check([]launch.Spec{specOf(line)})[0][0].Release.Resembles; got != want {
			t.Errorf("%s resembles %q, want %q", line, got, want)
		}
	}
}

func TestAListingIsFetchedOnceAndKept(t *testing.T) {
	t.Parallel()
	w := newLookupWorld(t, `
mcp active {"name": "io.github.acme/notes", "version": "1.0.0+a", "description": "Old"}
mcp deprecated {"name": "io.github.acme/notes", "version": "2.0.0", "description": "A\u001b[31m\nB", "status": "active", "packages": [{"registryType": "npm", "identifier": "notes", "environmentVariables": [], "packageArguments": [{"type": "positional", "value": ""}]}]}
mcp deleted {"name": "io.github.acme/gone", "version": "1.0.0"}
`)
	if _, err := w.offline.Listing("io.github.acme/notes", ""); !errors.Is(err, lookup.ErrOffline) {
		t.Errorf("offline, with nothing kept: %v", err)
	}
	for wanted, want := range map[string]string{
		"io.github.acme/notes":                  "2.0.0 deprecated A B 1 <nil>",
		"io.github.acme/notes@1.0.0+a":          "1.0.0+a active Old 0 <nil>",
		"io.github.acme/notes@3.0.0":            "io.github.acme/notes@3.0.0 is not in the MCP registry",
		"io.github.acme/gone":                   "io.github.acme/gone is not in the MCP registry",
		"io.github.acme/notes@..":               "that is not a name",
		"../notes":                              "that is not a name",
		"acme/ghp_" + strings.Repeat("aB3x", 9): "that is not a name",
	} {
		name, version, _ := strings.Cut(wanted, "@")
		l, err := w.online.Listing(name, version)
		if got := fmt.Sprintln(l.Version, l.Status, l.Description, len(l.Packages), err); !strings.Contains(got, want) {
			t.Errorf("%s: %s", wanted, got)
		}
		if kept, _ := w.offline.Listing(name, version); !reflect.DeepEqual(kept, l) {
			t.Errorf("%s offline: %+v", wanted, kept)
		}
	}
	if requests := strings.Count(w.asked(), "\n"); requests != 4 {
		t.Errorf("asked:\n%s", w.asked())
	}
}

func TestASlowLookUpShowsProgressOnATerminal(t *testing.T) {
	t.Parallel()
	w := newLookupWorld(t, "fault mcp slow=1m\n")
	command := exec.CommandContext(t.Context(), "capscout", "propose", "notes", "--online")
	command.Dir, command.Env = w.online.Machine.Dir, w.online.Machine.Environ
	terminal, err := pty.Start(command)
	w.must(err)
	defer func() { _, _, _ = command.Process.Kill(), command.Wait(), terminal.Close() }()
	if shown, _ := bufio.NewReader(terminal).ReadString(']'); !strings.Contains(shown, "Looking up [") {
		t.Errorf("shown: %q", shown)
	}
}

// BenchmarkLookUp checks servers against sources that each take a second to answer.
// It runs the real npm, which must be on PATH.
func BenchmarkLookUp(b *testing.B) {
	for _, c := range []struct {
		source, runner string
		servers        int
	}{{"pypi", "uvx", 1}, {"pypi", "uvx", 20}, {"npm", "npx", 1}, {"npm", "npx", 20}} {
		b.Run(fmt.Sprint(c.source, "/", c.servers), func(b *testing.B) {
			var facts strings.Builder
			var specs []launch.Spec
			for i := range c.servers {
				fmt.Fprintf(&facts, "%s tool%d 1.0.0\n", c.source, i)
				specs = append(specs, specOf(fmt.Sprintf("%s tool%d@1.0.0", c.runner, i)))
			}
			w := newLookupWorld(b, facts.String()+"fault "+c.source+" slow=1s\nfault osv slow=1s\n")
			w.online.Machine.Environ = append([]string{"PATH=" + os.Getenv("PATH")}, w.online.Machine.Environ...)
			for b.Loop() {
				for _, results := range w.online.Check(specs) {
					if gaps := results[0].Release.NotChecked; gaps != nil {
						b.Fatal(gaps)
					}
				}
			}
		})
	}
}
