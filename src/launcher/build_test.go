//go:build unix

package launcher

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestBuildsOnceAndThenNeedsNoGo(t *testing.T) {
	r := newRig(t)
	first := r.run()
	r.ran(first, "one")
	r.contains(first.stderr.String(), "building")

	r.check(os.Remove(r.dir + "/path/go"))
	second := r.run()
	r.ran(second, "one")
	r.equal("stderr", second.stderr.String(), "")
}

func TestAChangeWithEqualSizesAndTimesIsBuilt(t *testing.T) {
	r := newRig(t)
	added, data := r.plugin+"/src/internal/cli/a.go", r.plugin+"/src/internal/catalog/data/servers.toml"
	for i, step := range []struct {
		change func()
		want   string
	}{
		{func() {}, "one"},
		{func() { r.write(r.plugin+"/src/cmd/capscout/main.go", "two\n") }, "two"},
		{func() { r.write(added, "added\n") }, "two added"},
		{func() { r.write(data, "pin1\n") }, "two added pin1"},
		{func() { r.write(data, "pin2\n") }, "two added pin2"},
		{func() { r.check(os.Rename(added, added+"_linux.go")) }, "two added pin2"},
		{func() { r.check(os.Remove(added + "_linux.go")) }, "two pin2"},
	} {
		step.change()
		r.ran(r.run(), step.want)
		r.equal("builds so far", r.builds(), i+1)
		r.equal("builds kept", len(r.cached("*")), 1)
	}
}

// The launcher finds the sources by globs, which a new kind or depth of file could escape.
func TestTheFingerprintCoversEveryFileInTheRealBinary(t *testing.T) {
	r := newRig(t)
	list := exec.Command("go", "list", "-deps", "-f",
		`{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`, "../cmd/capscout")
	paths, err := list.Output()
	r.check(err)
	checkout, err := filepath.Abs("../..")
	r.check(err)
	names := []string{"go.mod", "go.sum",
		"src/internal/p/a.toml", "src/internal/p/data/a.toml", "src/internal/p/data/d/a.toml", "src/internal/host/host/a.toml"}
	for path := range strings.Lines(string(paths)) {
		names = append(names, strings.TrimPrefix(strings.TrimSpace(path), checkout+"/"))
	}
	for _, name := range names {
		r.write(filepath.Join(r.plugin, name), "")
	}
	r.check(os.Remove(r.dir + "/path/cksum"))
	r.write(r.dir+"/path/cksum", "#!/bin/sh\nprintf '%s\\n' \"$@\" >>\"$RIG/summed\"; echo 1 1\n")
	r.run("hook", "gate")

	summed := strings.Split(r.noted("summed"), "\n")
	for _, name := range names {
		if !slices.Contains(summed, name) {
			t.Errorf("a change to %s would not be built; widen fingerprint in bin/capscout", name)
		}
	}
}

func TestAChangeDuringTheBuildIsBuiltToo(t *testing.T) {
	r := newRig(t)
	release := r.hold()
	waiting := r.start(r.launcher())
	r.awaitBuild()
	r.install(r.plugin+"2", "two")
	r.check(os.Rename(r.plugin+"2/src/cmd/capscout/main.go", r.plugin+"/src/cmd/capscout/main.go"))
	release()
	r.ran(waiting.wait(), "two")
	r.equal("builds kept", len(r.cached("*")), 1)
}

func TestOnlyTheBuildsOfLivePluginsAreKept(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"live", "superseded", "deleted"} {
		r.install(r.plugin+name, name)
		r.ran(r.start(r.plugin+name+"/bin/capscout").wait(), name)
	}
	r.write(r.plugin+"superseded/.orphaned_at", "1")
	r.check(os.RemoveAll(r.plugin + "deleted"))

	r.ran(r.run(), "one")
	r.equal("builds kept", len(r.cached("*")), 2)
	r.ran(r.start(r.plugin+"live/bin/capscout").wait(), "live")
	r.equal("builds", r.builds(), 4)
}

func TestColdStartsAtOnceShareOneBuild(t *testing.T) {
	r := newRig(t)
	release := r.hold()
	var calls []*call
	for range 8 {
		calls = append(calls, r.start(r.launcher()))
	}
	r.awaitBuild()
	release()
	for _, c := range calls {
		r.ran(c.wait(), "one")
	}
	r.equal("builds", r.builds(), 1)
}

func TestABuildKilledHalfWayIsNeverRunAndIsCleanedUp(t *testing.T) {
	r := newRig(t)
	release := r.hold()
	killed := r.start(r.launcher())
	r.awaitBuild()
	killed.kill()
	killed.wait()
	release()

	r.ran(r.run(), "one")
	r.equal("leftovers", len(r.cached("*/work.*"))+len(r.cached("*/lock")), 0)
}

func TestAFailedBuildShowsItsOutputAndNeverFallsBack(t *testing.T) {
	r := newRig(t)
	r.ran(r.run(), "one")
	r.install(r.plugin, "two")
	r.write(r.dir+"/broken", "main.go:1: syntax error\n")
	r.refused(r.run(), "main.go:1: syntax error", "the build failed")

	r.check(os.Remove(r.dir + "/broken"))
	r.ran(r.run(), "two")
}

func TestTheUsersGoSettingsDoNotReachTheBuild(t *testing.T) {
	r := newRig(t)
	r.env = append(r.env, "GOOS=plan9", "GOARCH=386", "GOFLAGS=-mod=mod", "GOWORK=/elsewhere/go.work", "GO111MODULE=off", "GOPROXY=the-users")
	r.ran(r.run(), "one")
	r.contains(r.noted("go-env"), "GOOS=host\n", "GOARCH=host\n", "GOFLAGS=-mod=readonly\n", "GOWORK=off\n", "GO111MODULE=on\n", "GOPROXY=the-users\n")
}

func TestNothingIsWrittenInThePluginOrTheWorkingFolder(t *testing.T) {
	r := newRig(t)
	// Listing the files holds for root too, whom a read-only folder does not stop.
	files := func() (list string) {
		for _, dir := range []string{r.plugin, r.dir + "/cwd"} {
			r.check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
				info, err := entry.Info()
				list += path + fs.FormatFileInfo(info) + info.ModTime().String()
				return err
			}))
		}
		return list
	}
	r.check(exec.Command("chmod", "-R", "a-w", r.plugin).Run())
	t.Cleanup(func() { r.check(exec.Command("chmod", "-R", "u+w", r.plugin).Run()) })
	before := files()
	r.ran(r.run(), "one")
	r.equal("the files", files(), before)
}

func TestWithNoUsableHomeTheBuildGoesToAPrivateFolder(t *testing.T) {
	for name, home := range map[string]string{"blank": "", "unwritable": "/dev/null", "relative": "home"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.env = append(r.env, "HOME="+home)
			r.ran(r.run(), "one")
			r.ran(r.run(), "one")
			r.equal("builds", r.builds(), 1)
			r.contains(r.noted("go-env"), "GOCACHE="+r.dir+"/tmp/capscout-", "GOMODCACHE="+r.dir+"/tmp/capscout-")

			spares, _ := filepath.Glob(r.dir + "/tmp/capscout-*")
			info, err := os.Stat(spares[0])
			r.check(err)
			r.equal("the mode", info.Mode().Perm(), fs.FileMode(0o700))

			// Anyone can plant a link under that name.
			r.check(os.Rename(spares[0], r.dir+"/planted"))
			r.check(os.Symlink(r.dir+"/planted", spares[0]))
			r.refused(r.run(), "XDG_CACHE_HOME")
		})
	}
}

func TestACacheFolderOfTheUsersChoiceServesGoTooWhenThereIsNoHome(t *testing.T) {
	r := newRig(t)
	r.env = append(r.env, "HOME=", "XDG_CACHE_HOME="+r.dir+"/chosen")
	r.ran(r.run(), "one")
	r.contains(r.noted("go-env"), "GOMODCACHE="+r.dir+"/chosen/capscout/")
}
