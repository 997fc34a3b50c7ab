//go:build unix

package launcher

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var quietHooks = []string{"file-changed", "tool-failed", "init", "gate", "agent"}

func TestTheBinaryGetsTheCallAsItWasMade(t *testing.T) {
	r := newRig(t)
	r.env = append(r.env, "TOY_EXIT=1", "CAPSCOUT_LAUNCHER=/another/plugin")
	for _, state := range []string{"cold", "warm"} {
		c := r.run("list", "a b", "", "*")
		r.equal(state+" exit code", c.ProcessState.ExitCode(), 1)
		r.equal(state+" call", r.noted("call"), r.launcher()+"\n"+r.dir+"/cwd\nlist\na b\n\n*\n")
	}
	r.run("hook", "gate")
	r.equal("the hook's input", r.noted("hook"), "replay=\n"+`{"session_id":"s1"}`)
}

func TestItFindsItsPluginByAnyPath(t *testing.T) {
	r := newRig(t)
	relative, err := filepath.Rel(r.dir+"/cwd", r.launcher())
	r.check(err)
	r.check(os.MkdirAll(r.plugin+"/skills/x", 0o755))
	r.check(os.Symlink(r.launcher(), r.dir+"/cwd/absolute-link"))
	r.check(os.Symlink(relative, r.dir+"/cwd/relative-link"))
	r.check(os.Symlink("../cwd/relative-link", r.dir+"/path/link-to-link"))
	r.check(os.Symlink(r.plugin+"/bin", r.dir+"/cwd/linked-folder"))
	r.env = append(r.env, "CDPATH="+r.dir)

	for _, path := range []string{relative, r.plugin + "/skills/x/../../bin/capscout", "absolute-link", "relative-link", r.dir + "/path/link-to-link", "linked-folder/capscout"} {
		r.ran(r.start(path).wait(), "one")
		r.equal("CAPSCOUT_LAUNCHER by way of "+path, strings.Split(r.noted("call"), "\n")[0], r.launcher())
	}
	r.ran(r.start(r.dir+"/cwd/linked-folder/capscout").wait(), "one")
	r.equal("builds", r.builds(), 1)
}

func TestSessionStartLeavesTheBuildRunningAndIsReplayed(t *testing.T) {
	r := newRig(t)
	release := r.hold()
	r.told(r.run("hook", "session-start"), "building", "background")
	r.awaitBuild()
	r.equal("the hook's input before the build is done", r.noted("hook"), "")

	release()
	r.await("the replay", func() bool { return r.noted("hook") != "" })
	r.equal("the replay", r.noted("hook"), "replay=1\n"+`{"session_id":"s1"}`+"\n")
	r.ran(r.run("hook", "session-start"), "one")
}

func TestTheNextSessionStartSaysWhyTheBuildFailedAndTriesAgain(t *testing.T) {
	r := newRig(t)
	r.write(r.dir+"/broken", "go: downloading x\n# capscout\na.go:1:\t\"quoted\" \\ \x1b é\nmore\n")
	r.told(r.run("hook", "session-start"), "building")
	r.await("the failure", func() bool { return len(r.cached("*/failed")) == 1 && len(r.cached("*/lock")) == 0 })

	r.check(os.Remove(r.dir + "/broken"))
	r.told(r.run("hook", "session-start"), `the last build failed (a.go:1:"quoted" \  é)`, "/failed")
	r.await("the replay", func() bool { return r.noted("hook") != "" })
	r.equal("failures on record", len(r.cached("*/failed")), 0)
}

func TestTheOtherHooksNeitherBuildNorSpeak(t *testing.T) {
	r := newRig(t)
	silent := func() {
		for _, event := range quietHooks {
			c := r.run("hook", event)
			r.ran(c, "")
			r.equal(event+"'s stderr", c.stderr.String(), "")
		}
	}
	silent()
	r.equal("builds", r.builds()+len(r.cached("*")), 0)
	r.check(os.Remove(r.dir + "/path/go"))
	silent()
}

func TestWithNoBinaryAndNoGoItNamesTheFix(t *testing.T) {
	r := newRig(t)
	r.check(os.Remove(r.dir + "/path/go"))
	r.told(r.run("hook", "session-start"), "install Go", "release")
	r.refused(r.run("discover"), "install Go", "release")
}

func TestAPrebuiltBinaryNeedsNoOtherProgramAndNoHome(t *testing.T) {
	r := newRig(t)
	r.prebuild(platform+"/capscout", "prebuilt")
	r.check(os.Mkdir(r.dir+"/bare", 0o755))
	if _, err := os.Stat("/proc/sys/kernel/arch"); err != nil {
		r.check(os.Rename(r.dir+"/path/uname", r.dir+"/bare/uname"))
	}
	r.env = append(r.env, "PATH="+r.dir+"/bare", "HOME=")
	c := r.run()
	r.ran(c, "prebuilt")
	r.equal("stderr", c.stderr.String(), "")
}

func TestAPrebuiltBinaryWithoutItsExecBitRunsFromACopy(t *testing.T) {
	r := newRig(t)
	r.check(os.Chmod(r.launcher(), 0o644))
	for _, word := range []string{"old", "new"} {
		path := r.prebuild(platform+"/capscout", word)
		r.check(os.Chmod(path, 0o644))
		r.ran(r.run("hook", "session-start"), word)
		info, err := os.Stat(path)
		r.check(err)
		r.equal("the mode in the plugin", info.Mode().Perm(), os.FileMode(0o644))
		r.equal("copies kept", len(r.cached("*")), 1)
	}
	r.equal("builds", r.builds(), 0)
}

func TestEachSystemGetsItsOwnBinary(t *testing.T) {
	r := newRig(t)
	launcher, err := os.ReadFile(r.launcher())
	r.check(err)
	r.write(r.launcher(), strings.ReplaceAll(string(launcher), "/proc/", "/no-proc/"))
	r.check(os.Remove(r.dir + "/path/uname"))
	uname := func(answer string) { r.write(r.dir+"/path/uname", "#!/bin/sh\necho "+answer) }

	systems := map[string]string{
		"Linux x86_64":                       "linux-amd64/capscout",
		"Linux aarch64":                      "linux-arm64/capscout",
		"Darwin x86_64":                      "darwin-amd64/capscout",
		"Darwin arm64":                       "darwin-arm64/capscout",
		"MINGW64_NT-10.0-26100 x86_64":       "windows-amd64/capscout.exe",
		"MSYS_NT-10.0-26100 x86_64":          "windows-amd64/capscout.exe",
		"MINGW64_NT-10.0-26100-ARM64 x86_64": "windows-arm64/capscout.exe",
	}
	for system, binary := range systems {
		r.prebuild(binary, binary)
		uname(system)
		r.ran(r.run(), binary)
	}
	uname("FreeBSD amd64")
	r.refused(r.run(), "no binary for FreeBSD-amd64", "from source")
}
