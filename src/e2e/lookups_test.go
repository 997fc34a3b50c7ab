//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func (w *World) serve(handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	w.t.Cleanup(server.Close)
	return server
}

// worldWithOSV has an OSV that calls every package named evil malware.
func worldWithOSV(t *testing.T) *World {
	w := NewWorld(t)
	w.Env["CAPSCOUT_OSV_URL"] = w.serve(func(out http.ResponseWriter, r *http.Request) {
		query, _ := io.ReadAll(r.Body)
		switch name := gjson.GetBytes(query, "package.name").Str; {
		case strings.HasPrefix(name, "@ours/"):
			t.Errorf("OSV was asked about %s", name)
		case name == "evil":
			fmt.Fprint(out, `{"vulns": [{"id": "MAL-1"}]}`)
		default:
			fmt.Fprint(out, `{}`)
		}
	}).URL
	return w
}

// pin adds a server that npx runs from spec, and returns its arguments and the preview.
func (w *World) pin(spec string) string {
	preview := w.Capscout("add", "pinned", "-s", "user", "--online", "--dry-run", "--", "npx", spec)
	approve(w, "add", "pinned", "-s", "user", "--", "npx", spec)
	written := gjson.Get(w.Read("~/.claude.json"), "mcpServers.pinned.args.0").Str
	approve(w, "undo")
	return "[" + written + "]\n" + preview
}

// doctorOnline returns a line for each finding about entries that each run one of specs.
func (w *World) doctorOnline(specs ...string) (findings string) {
	servers := object{}
	for i, spec := range specs {
		servers[fmt.Sprint("s", i)] = object{"command": "npx", "args": []string{spec}}
	}
	w.Write(".mcp.json", Encode(w.t, object{"mcpServers": servers}))
	for _, finding := range gjson.Get(w.Run(Launcher(), "doctor", "--project", "--online", "--json").Stdout, "findings").Array() {
		findings += finding.Get("rule").Str + ": " + finding.Get("message").Str + "\n"
	}
	return findings
}

func servePackument(out http.ResponseWriter, r *http.Request) {
	name := r.URL.Path[1:]
	if name == "absent" {
		http.NotFound(out, r)
		return
	}
	versions, dates := object{}, object{}
	for version, days := range map[string]int{"1.0.0": 50, "1.1.0": 40, "1.2.0": 30, "2.0.0-rc.1": 20, "2.0.0": 1} {
		versions[version], dates[version] = object{"name": name, "version": version}, time.Now().Add(-time.Duration(days*24+1)*time.Hour)
	}
	overlay(versions, object{
		"1.1.0": object{"scripts": object{"postinstall": "node a.js"}, "repository": object{"url": "git+https://github.com/acme/notes.git"}},
		"1.2.0": object{"deprecated": "Broken"},
	})
	out.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(out).Encode(object{"name": name, "versions": versions, "time": dates, "dist-tags": object{"latest": "2.0.0", "next": "2.0.0-rc.1"}})
}

func TestRealNPMIsAskedAwayFromTheProject(t *testing.T) {
	t.Parallel()
	w := worldWithOSV(t)
	registry, private := w.serve(servePackument), w.serve(servePackument)
	theirs := w.serve(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the project's registry was asked for %s", r.URL)
	})
	w.Write("~/.npmrc", "registry="+registry.URL+"\n@ours:registry="+private.URL+"\n")
	w.Write("package.json", "{}")

	Contains(t, "the pin", w.pin("notes"), "[notes@1.1.0]", "40 days old, from github.com/acme/notes", "install: postinstall")
	Contains(t, "the pin of a tag", w.pin("notes@next"), "[notes@2.0.0-rc.1]", "20 days old")
	w.Write(".npmrc", "@theirs:registry="+theirs.URL+"\n")
	findings := w.doctorOnline("sound@1.0.0", "evil@1.0.0", "old@1.2.0", "absent@1.0.0", "notes@9.0.0", "@ours/a@1.0.0", "@theirs/a@1.0.0")
	Contains(t, "the findings", findings, "malicious: evil@1.0.0", `deprecated: old 1.2.0 is deprecated by its publisher: "Broken"`,
		"unknown-package: absent@1.0.0", "unknown-package: notes@9.0.0", "@ours/a@1.0.0 was not checked: OSV is not asked", "@theirs/a@1.0.0 was not checked: the entry or the project")
	if strings.Contains(findings, "sound") {
		t.Errorf("a sound package has a finding:\n%s", findings)
	}

	// Even where temporary folders lie in the project, its .npmrc has no say.
	w.Write(".npmrc", "proxy="+theirs.URL+"\n")
	w.Write("package.json", `{"workspaces": ["tmp/*"]}`)
	w.Env["TMPDIR"] = w.In("tmp").Dir
	if findings := w.doctorOnline("sound@1.0.0"); findings != "" {
		t.Error(findings)
	}

	registry.Close()
	Contains(t, "the findings with the registry down", w.doctorOnline("sound@1.0.0"), "not-checked: sound@1.0.0 was not checked: npm failed with ECONNREFUSED")
}

func TestRealGitIsAskedOverHTTPSWithNoLogin(t *testing.T) {
	t.Parallel()
	w := worldWithOSV(t)
	origin := w.In(w.Root + "/git/notes.git")
	origin.Must("git", "init", "--quiet")
	commit := func(tag string) string {
		origin.Must("git", "commit", "--quiet", "--allow-empty", "--message", tag)
		origin.Must("git", "tag", "--annotate", "--message", tag, tag)
		return strings.TrimSpace(origin.Must("git", "rev-parse", "HEAD"))
	}
	commit("v1.9.0")
	released, head := commit("v1.10.0"), commit("v2.0.0-rc.1")

	backend := &cgi.Handler{
		Path: filepath.Join(strings.TrimSpace(w.Must("git", "--exec-path")), "git-http-backend"),
		Env:  []string{"GIT_PROJECT_ROOT=" + w.Root + "/git", "GIT_HTTP_EXPORT_ALL=1"},
	}
	server := httptest.NewTLSServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/private") {
			out.Header().Set("WWW-Authenticate", "Basic")
			out.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(out, r)
	}))
	t.Cleanup(server.Close)
	w.Env["GIT_SSL_CAINFO"] = w.Write("~/git.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	helper := w.Write("~/helper", "#!/bin/sh\n: >"+w.Path("~/helped")+"\n")
	w.Env["GIT_ASKPASS"], w.Env["SSH_ASKPASS"] = helper, helper
	w.Must("git", "config", "--global", "credential."+server.URL+".helper", helper)
	w.Must("git", "config", "--global", "url."+origin.Dir+".insteadOf", server.URL+"/local.git")
	w.Must("git", "config", "url."+server.URL+"/private.git.insteadOf", server.URL+"/notes.git")

	address := "git+" + server.URL
	Contains(t, "the pin", w.pin(address+"/notes.git"), "notes.git#"+released+"]", "@v1.10.0")
	Contains(t, "the pin of a branch", w.pin(address+"/notes.git#main"), "notes.git#"+head+"]")
	findings := w.doctorOnline(address+"/notes.git#v1.9.0", address+"/notes.git#v5.0.0", address+"/absent.git#v1.0.0", address+"/private.git#v1.0.0", address+"/local.git#v1.10.0")
	Contains(t, "the findings", findings, "notes.git@v5.0.0 is not published", "absent.git@v1.0.0 is not published",
		"private.git@v1.0.0 was not checked: the repository is private", "local.git@v1.10.0 was not checked: git cannot read")
	if strings.Contains(findings, "v1.9.0") || w.Exists("~/helped") {
		t.Errorf("a helper ran (%t), or a sound tag has a finding:\n%s", w.Exists("~/helped"), findings)
	}
}

func TestTheRealMCPRegistryIsSearchedAndRead(t *testing.T) {
	t.Parallel()
	w := worldWithOSV(t)
	var seed []object
	listing := func(name, version string) {
		seed = append(seed, object{
			"$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json", "name": name, "version": version, "description": "Keeps notes",
			"packages": []object{{"registryType": "npm", "identifier": "notes", "version": version, "transport": object{"type": "stdio"}}},
		})
	}
	listing("io.github.acme/notes", "1.0.0")
	listing("io.github.acme/notes", "1.1.0")
	for i := range 120 { // more than a page
		listing(fmt.Sprintf("com.example/more-notes-%d", i), "1.0.0")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	address := listener.Addr().String()
	check(t, listener.Close())
	dsn, _ := w.startPostgres()
	server := w.Command("registry")
	for _, setting := range []string{
		"SERVER_ADDRESS=" + address, "DATABASE_URL=" + dsn, "SEED_FROM=" + w.Write("~/seed.json", Encode(t, seed)),
		"JWT_PRIVATE_KEY=" + strings.Repeat("0", 64), "ENABLE_REGISTRY_VALIDATION=false", "MALWARE_CHECK_MODE=off",
	} {
		server.Env = append(server.Env, "MCP_REGISTRY_"+setting)
	}
	check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	w.Env["CAPSCOUT_REGISTRY_URL"] = "http://" + address
	Eventually(t, "the registry", func() bool { return w.Run(Launcher(), "propose", "notes", "--online").Code == 0 })

	Contains(t, "the search", w.Capscout("propose", "notes", "--online"), "A listing is no review", "add io.github.acme/notes --online", "Not shown: 113 more")
	Contains(t, "an empty search", w.Capscout("propose", "zebra", "--online"), "No name in the MCP registry")
	w.Write("~/.npmrc", "registry="+w.serve(servePackument).URL+"\n")
	for version, want := range map[string]string{"": "notes@1.1.0", "@1.0.0": "notes@1.0.0"} {
		w.Capscout("add", "io.github.acme/notes"+version, "-s", "project", "--online", "--dry-run")
		approve(w, "add", "io.github.acme/notes"+version, "-s", "project")
		Contains(t, ".mcp.json", w.Read(".mcp.json"), want)
		approve(w, "remove", "notes")
	}
	Contains(t, "the error", w.Run(Launcher(), "add", "io.github.acme/absent", "--online").Stderr, "is not in the MCP registry")
}
