//go:build e2e

package e2e

import (
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Checkout commits the working tree under test, as it stands, to a new
// repository in dir, and returns a view of the world that starts there.
func (w *World) Checkout(dir string) *World {
	w.t.Helper()
	list, err := exec.Command("git", "-C", checkoutDir, "ls-files", "-z", "--cached", "--others", "--exclude-standard").Output()
	check(w.t, err)
	repo := w.In(dir)
	for name := range strings.SplitSeq(strings.TrimSuffix(string(list), "\x00"), "\x00") {
		if content, err := os.ReadFile(filepath.Join(checkoutDir, name)); err == nil { // git still lists a deleted file
			repo.Write(name, string(content))
		}
	}
	repo.Must("git", "init", "--quiet")
	repo.CommitAll()
	return repo
}

func (w *World) CommitAll() {
	w.t.Helper()
	w.Must("git", "add", "--all")
	w.Must("git", "commit", "--quiet", "--message", "A commit")
}

// Serve offers the repository in Dir over HTTP on loopback, and returns its
// URL. Claude Code refuses a marketplace at a file:// URL.
func (w *World) Serve() string {
	git := w.Command("git")
	server := httptest.NewServer(&cgi.Handler{
		Path: git.Path,
		Args: []string{"http-backend"},
		Root: "/capscout.git",
		Env:  append(git.Env, "GIT_PROJECT_ROOT="+w.Path(".git"), "GIT_HTTP_EXPORT_ALL=1"),
	})
	w.t.Cleanup(server.Close)
	return server.URL + "/capscout.git"
}

// AddGo puts Go on PATH. It shares the developer's caches, since it can
// download nothing and a cold build takes minutes.
func (w *World) AddGo() {
	w.t.Helper()
	settings, err := exec.Command("go", "env", "-json", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	check(w.t, err)
	dirs := Decode[struct{ GOROOT, GOCACHE, GOMODCACHE string }](w.t, string(settings))
	w.Env["PATH"] = dirs.GOROOT + "/bin:" + w.Env["PATH"]
	w.Env["GOCACHE"], w.Env["GOMODCACHE"], w.Env["GOPROXY"] = dirs.GOCACHE, dirs.GOMODCACHE, "off"
}

// KeepOnly leaves nothing on PATH but programs.
func (w *World) KeepOnly(programs ...string) {
	w.t.Helper()
	dir, err := os.MkdirTemp(w.Root, "path")
	check(w.t, err)
	for _, program := range programs {
		check(w.t, os.Symlink(w.Command(program).Path, filepath.Join(dir, program)))
	}
	w.Env["PATH"] = dir
}

// Glob returns the absolute paths that match pattern.
func (w *World) Glob(pattern string) []string {
	w.t.Helper()
	paths, err := filepath.Glob(w.Path(pattern))
	check(w.t, err)
	return paths
}

// Inventory returns the only capabilities.json in the data folder, or nothing.
func (w *World) Inventory() string {
	w.t.Helper()
	if paths := w.Glob(w.Data + "/projects/*/capabilities.json"); len(paths) == 1 {
		return w.Read(paths[0])
	}
	return ""
}
