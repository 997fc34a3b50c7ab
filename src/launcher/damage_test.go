//go:build unix

package launcher

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// damages are what a power cut or a full disk can leave of a file.
var damages = map[string]func(whole string) string{
	"empty":          func(string) string { return "" },
	"one byte":       func(whole string) string { return whole[:1] },
	"the first line": func(whole string) string { return whole[:strings.Index(whole, "\n")+1] },
	"half":           func(whole string) string { return whole[:len(whole)/2] },
	"one byte short": func(whole string) string { return whole[:len(whole)-1] },
	"zeros":          func(whole string) string { return strings.Repeat("\x00", len(whole)) },
	"zeros at the end": func(whole string) string {
		return whole[:len(whole)-20] + strings.Repeat("\x00", 20)
	},
}

// forEachDamage runs test with a function that damages a file and keeps its mode and mtime.
func forEachDamage(t *testing.T, test func(r *rig, damage func(path string))) {
	for name, change := range damages {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			test(r, func(path string) {
				before, err := os.Stat(path)
				r.check(err)
				whole, err := os.ReadFile(path)
				r.check(err)
				r.write(path, change(string(whole)))
				r.check(os.Chtimes(path, before.ModTime(), before.ModTime()))
			})
		})
	}
}

// builtFile is the path of a file of the only build, in the home or the spare cache.
func (r *rig) builtFile(name string) string {
	r.Helper()
	inHome, _ := filepath.Glob(r.dir + "/home/.cache/capscout/builds/*")
	inSpare, _ := filepath.Glob(r.dir + "/tmp/capscout-*/builds/*")
	r.equal("builds kept", len(inHome)+len(inSpare), 1)
	return append(inHome, inSpare...)[0] + "/" + name
}

func TestACommandRebuildsADamagedBuild(t *testing.T) {
	forEachDamage(t, func(r *rig, damage func(string)) {
		r.ran(r.run(), "one")
		damage(r.builtFile("capscout"))
		r.ran(r.run(), "one")
		r.ran(r.run(), "one")
		r.equal("builds", r.builds(), 2)
	})
}

func TestADamagedBuildInTheSpareCacheIsRebuilt(t *testing.T) {
	forEachDamage(t, func(r *rig, damage func(string)) {
		r.env = append(r.env, "HOME=")
		r.ran(r.run(), "one")
		damage(r.builtFile("capscout"))
		r.ran(r.run(), "one")
		r.equal("builds", r.builds(), 2)
	})
}

func TestSessionStartRebuildsADamagedBuild(t *testing.T) {
	forEachDamage(t, func(r *rig, damage func(string)) {
		r.ran(r.run(), "one")
		damage(r.builtFile("capscout"))
		for _, event := range quietHooks {
			r.ran(r.run("hook", event), "")
		}
		r.told(r.run("hook", "session-start"), "building")
		r.await("the replay", func() bool { return r.noted("hook") != "" })
		r.ran(r.run("hook", "gate"), "one")
	})
}

func TestADamagedBuildThatCannotBeRebuiltIsNeverRun(t *testing.T) {
	forEachDamage(t, func(r *rig, damage func(string)) {
		r.ran(r.run(), "one")
		damage(r.builtFile("capscout"))
		r.write(r.dir+"/broken", "no space left on device\n")
		r.refused(r.run(), "no space left on device", "the build failed")
		r.check(os.Remove(r.dir + "/path/go"))
		r.refused(r.run(), "install Go")
	})
}

func TestABuildWhoseRecordIsLostIsRebuilt(t *testing.T) {
	r := newRig(t)
	r.ran(r.run(), "one")
	for i, record := range []string{"", "12", "12 00\n", "\x00\x00\x00"} {
		r.write(r.builtFile("ENDING"), record)
		r.ran(r.run(), "one")
		r.equal("builds", r.builds(), i+2)
	}
	r.check(os.Remove(r.builtFile("ENDING")))
	r.write(r.builtFile("capscout"), "#!/bin/sh\n")
	r.ran(r.run(), "one")
}

func TestABuildIsFlushedBeforeItGetsItsName(t *testing.T) {
	r := newRig(t)
	r.check(os.Remove(r.dir + "/path/sync"))
	r.write(r.dir+"/path/sync", "#!/bin/sh\n[ -s \"$1\" ] && echo \"$1\" >\"$RIG/flushed\"\n")
	r.ran(r.run(), "one")
	r.contains(r.noted("flushed"), r.builtFile("work."), "/capscout\n")
}

func TestADamagedCopyOfAPrebuiltBinaryIsCopiedAgain(t *testing.T) {
	forEachDamage(t, func(r *rig, damage func(string)) {
		r.check(os.Chmod(r.prebuild(platform+"/capscout", "prebuilt"), 0o644))
		r.ran(r.run(), "prebuilt")
		damage(r.builtFile("capscout"))
		r.ran(r.run("hook", "gate"), "prebuilt")
	})
}

func TestADamagedPrebuiltBinaryFailsCommandsAndNoHook(t *testing.T) {
	forEachDamage(t, func(r *rig, damage func(string)) {
		r.env = append(r.env, "CLAUDE_PLUGIN_ROOT="+r.plugin)
		path := r.prebuild(platform+"/capscout", "")
		damage(path)
		for _, mode := range []os.FileMode{0o755, 0o644} {
			r.check(os.Chmod(path, mode))
			r.refused(r.run("list"), "libexec/"+platform+"/capscout is cut short", "install the plugin again")
			for _, command := range r.hookCommands() {
				r.equal("the exit code of "+command, r.start("-c", command).wait().ProcessState.ExitCode(), 0)
			}
		}
		r.told(r.run("hook", "session-start"), "cut short")
		r.equal("copies", len(r.cached("*")), 0)
	})
}

func TestSessionStartReportsAnEmptyPrebuiltBinary(t *testing.T) {
	r := newRig(t)
	r.write(r.prebuild(platform+"/capscout", ""), "")
	r.told(r.run("hook", "session-start"), "cut short", "install the plugin again")
}
