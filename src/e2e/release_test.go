//go:build e2e

package e2e

import (
	"archive/zip"
	"debug/buildinfo"
	"io/fs"
	"runtime"
	"strings"
	"testing"

	manifest "capscout/.claude-plugin"
)

const thisPlatform = runtime.GOOS + "-" + runtime.GOARCH

func release(repo *World, args ...string) Result {
	return repo.Run("go", append([]string{"run", "-trimpath", "./src/tools/release"}, args...)...)
}

func mustRelease(repo *World, args ...string) {
	repo.t.Helper()
	if result := release(repo, args...); result.Code != 0 {
		repo.t.Fatalf("release %q: %s", args, result.Stderr)
	}
}

func TestAReleaseCoversSixPlatformsAndIsReproducible(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.AddGo()
	repo := w.Checkout(w.Root + "/one")
	mustRelease(repo, "build")
	dist := repo.In("dist")
	if verified := strings.Count(dist.Must("sha256sum", "--check", "SHA256SUMS"), ": OK"); verified != 6 {
		t.Errorf("%d archives have a checksum, want 6", verified)
	}
	for _, goos := range []string{"linux", "darwin", "windows"} {
		for _, goarch := range []string{"amd64", "arm64"} {
			info, err := buildinfo.ReadFile(dist.Glob("capscout/libexec/" + goos + "-" + goarch + "/capscout*")[0])
			check(t, err)
			Contains(t, "the build settings", info.String(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0")
		}
	}

	prefix := dist.Path("capscout-" + manifest.Version() + "-")
	w.Must("tar", "xzf", prefix+thisPlatform+".tar.gz")
	Contains(t, "--version", w.Must("capscout/bin/capscout", "--version"), "capscout "+manifest.Version())
	zipped, err := zip.OpenReader(prefix + "windows-arm64.zip")
	check(t, err)
	defer zipped.Close()
	if binaries, _ := fs.Glob(zipped, "capscout/libexec/*/capscout*"); strings.Join(binaries, " ") != "capscout/libexec/windows-arm64/capscout.exe" {
		t.Errorf("the Windows archive holds the binaries %q", binaries)
	}

	// Another folder, time, time zone, set of modes and Go settings, and a stray ignored file.
	other := w.Checkout(w.Root + "/" + awkward)
	other.Env["TZ"], other.Env["GOAMD64"], other.Env["GOFLAGS"] = "Asia/Tokyo", "v2", "-tags=stray"
	other.Write("bin/stray.prof", "ignored")
	other.Must("chmod", "-R", "go=", ".")
	mustRelease(other, "build")
	if first, second := dist.Read("SHA256SUMS"), other.Read("dist/SHA256SUMS"); first != second {
		t.Errorf("two builds differ:\n%s\n%s", first, second)
	}
}

func TestTheReleaseBranchInstallsAndUpdatesWithNoGo(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	repo := w.Checkout(w.Root + "/origin")
	repo.AddGo()
	publish := func() {
		mustRelease(repo, "build", "--platform", thisPlatform)
		mustRelease(repo, "commit")
	}
	publish()
	w.InstallFrom(repo.Serve() + "#release")
	Contains(t, "the installed version", versionInSession(w), "capscout "+manifest.Version())

	setVersion(repo, "99.0.0")
	publish()
	updatePlugin(w)
	Contains(t, "the updated version", versionInSession(w), "capscout 99.0.0")

	if log := repo.Must("git", "log", "--format=%s", "release"); log != "Release capscout 99.0.0\n" {
		t.Errorf("the release branch has this history:\n%s", log)
	}
	if status := repo.Must("git", "status", "--porcelain", "--branch"); status != "## main\n" {
		t.Errorf("the release changed the checkout:\n%s", status)
	}
	if w.Exists("~/.cache/capscout") {
		t.Error("the prebuilt binary was not run in place")
	}
	Contains(t, "a second release of one version", release(repo, "commit").Stderr, "the last release was 99.0.0 too")
}

func TestAReleaseDestroysNoOtherWork(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.AddGo()
	repo := w.Checkout(w.Root + "/capscout")
	Contains(t, "a commit before any build", release(repo, "commit").Stderr, "holds no release")
	Contains(t, "a build over the checkout", release(repo, "build", "--out", "..").Stderr, "not an earlier release")

	repo.Must("git", "branch", "work")
	mustRelease(repo, "build", "--platform", thisPlatform)
	Contains(t, "a commit over a branch", release(repo, "commit", "--branch", "work").Stderr, "holds other work")
	Contains(t, "that branch", repo.Must("git", "ls-tree", "--name-only", "work"), "go.mod")
}
