//go:build unix

// Package launcher tests bin/capscout and lib/build.sh on a toy plugin, with a
// stand-in for go. The end-to-end suite uses the real sources and the real toolchain.
package launcher

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// fakeGo compiles a script that prints the sources, and notes how it was run.
// A file named hold in $RIG keeps the build half done; one named broken fails it.
const fakeGo = `#!/bin/sh
[ "$1" = env ] && echo host && exit
[ "$1" = build ] || exit 1
while [ "$1" != -o ]; do shift; done
sources=$(cat src/cmd/*/*.go src/internal/*/*.go src/internal/*/*/*.toml 2>/dev/null)
printf '#!/bin/sh\n' >"$2" && chmod +x "$2"
env >"$RIG/go-env"
echo started >>"$RIG/builds"
while [ -e "$RIG/hold" ]; do sleep 0.05; done
[ -e "$RIG/broken" ] && cat "$RIG/broken" >&2 && exit 1
echo "echo $(echo $sources); . '$RIG/report'" >>"$2"
`

// report ends each toy binary.
const report = `printf '%s\n' "$CAPSCOUT_LAUNCHER" "$PWD" "$@" >"$RIG/call"
if [ "$1" = hook ]; then
	{ echo "replay=$CAPSCOUT_REPLAY"; cat; } >"$RIG/partial.$$" && mv "$RIG/partial.$$" "$RIG/hook"
fi
exit "${TOY_EXIT:-0}"
`

const platform = runtime.GOOS + "-" + runtime.GOARCH

// rig is a home, a PATH and a plugin in a folder with an awkward name.
type rig struct {
	*testing.T
	dir, plugin string
	env         []string
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	r := &rig{T: t, dir: dir, plugin: dir + `/a b (é) 'x' "y" $z*/plugin`}
	r.check(err)
	r.env = []string{"RIG=" + dir, "HOME=" + dir + "/home", "TMPDIR=" + dir + "/tmp", "PATH=" + dir + "/path"}
	for _, name := range []string{"home", "tmp", "path", "cwd"} {
		r.check(os.Mkdir(filepath.Join(dir, name), 0o755))
	}
	// These are all the programs that the launcher may count on, and the stand-in's few.
	for name := range strings.FieldsSeq("sh cat chmod cksum cp cut dirname env grep head id mkdir mv od readlink rm sed sleep sync tr uname") {
		path, err := exec.LookPath(name)
		r.check(err)
		r.check(os.Symlink(path, filepath.Join(dir, "path", name)))
	}
	r.write(dir+"/path/go", fakeGo)
	r.write(dir+"/report", report)
	r.install(r.plugin, "one")
	return r
}

// install lays out the toy plugin's sources, all with one mtime.
func (r *rig) install(plugin, word string) {
	for _, name := range []string{"/bin/capscout", "/lib/build.sh"} {
		script, err := os.ReadFile("../.." + name)
		r.check(err)
		r.write(plugin+name, string(script))
	}
	r.check(os.Chmod(plugin+"/lib/build.sh", 0o644))
	r.write(plugin+"/go.mod", "module capscout\n")
	r.write(plugin+"/src/cmd/capscout/main.go", word+"\n")
}

// prebuild turns the plugin into a release whose binary prints word.
func (r *rig) prebuild(platform, word string) string {
	r.check(os.RemoveAll(r.plugin + "/go.mod"))
	path := r.plugin + "/libexec/" + platform
	binary := "#!/bin/sh\necho " + word + "; . \"$RIG/report\"\n"
	r.write(path, binary)
	offset := len(binary) - 16
	r.write(filepath.Dir(path)+"/ENDING", fmt.Sprintf("%d % x\n", offset, binary[offset:]))
	return path
}

func (r *rig) write(path, content string) {
	r.Helper()
	// A child forked while the file is open would make it too busy to run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	r.check(os.MkdirAll(filepath.Dir(path), 0o755))
	r.check(os.WriteFile(path, []byte(content), 0o755))
	r.check(os.Chtimes(path, time.Unix(1e9, 0), time.Unix(1e9, 0)))
}

// noted returns a file that the stand-ins keep in $RIG, or nothing.
func (r *rig) noted(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.dir, name))
	return string(content)
}

func (r *rig) builds() int { return strings.Count(r.noted("builds"), "\n") }

// cached lists what the cache in the home holds.
func (r *rig) cached(pattern string) []string {
	names, err := fs.Glob(os.DirFS(r.dir+"/home/.cache/capscout/builds"), pattern)
	r.check(err)
	return names
}

// call is one run of the launcher.
type call struct {
	*exec.Cmd
	stdout, stderr strings.Builder
}

// start runs sh with args, as a hook does, in a process group of its own.
func (r *rig) start(args ...string) *call {
	r.Helper()
	c := &call{Cmd: exec.Command("sh", args...)}
	c.Dir, c.Env, c.SysProcAttr = r.dir+"/cwd", r.env, &syscall.SysProcAttr{Setpgid: true}
	c.Stdin, c.Stdout, c.Stderr = strings.NewReader(`{"session_id":"s1"}`), &c.stdout, &c.stderr
	r.check(c.Start())
	r.Cleanup(c.kill)
	return c
}

func (c *call) kill() { _ = syscall.Kill(-c.Process.Pid, syscall.SIGKILL) }

// wait returns once the launcher has ended and nothing holds its pipes.
func (c *call) wait() *call {
	_ = c.Wait() // the tests read the exit code
	return c
}

func (r *rig) launcher() string { return r.plugin + "/bin/capscout" }

func (r *rig) run(args ...string) *call {
	r.Helper()
	return r.start(append([]string{r.launcher()}, args...)...).wait()
}

// ran checks that c reached a binary which printed want.
func (r *rig) ran(c *call, want string) {
	r.Helper()
	if got := strings.TrimSpace(c.stdout.String()); got != want || !c.ProcessState.Success() {
		r.Fatalf("got %q and %v, want %q; stderr:\n%s", got, c.ProcessState, want, &c.stderr)
	}
}

// refused checks that c failed as a command does, and said each of parts.
func (r *rig) refused(c *call, parts ...string) {
	r.Helper()
	r.equal("the exit code", c.ProcessState.ExitCode(), 2)
	r.equal("stdout", c.stdout.String(), "")
	r.contains(c.stderr.String(), parts...)
}

// told checks that the hook c succeeded with a one-line message for the user.
func (r *rig) told(c *call, parts ...string) {
	r.Helper()
	var answer struct{ SystemMessage string }
	r.check(json.Unmarshal([]byte(c.stdout.String()), &answer))
	r.equal("the exit code", c.ProcessState.ExitCode(), 0)
	r.equal("stderr", c.stderr.String(), "")
	r.equal("line breaks in the message", strings.Count(answer.SystemMessage, "\n"), 0)
	r.contains(answer.SystemMessage, parts...)
}

func (r *rig) await(what string, done func() bool) {
	r.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("gave up waiting for %s", what)
		}
	}
}

// hold keeps builds half done until release is called.
func (r *rig) hold() (release func()) {
	r.write(r.dir+"/hold", "")
	return func() { r.check(os.Remove(r.dir + "/hold")) }
}

func (r *rig) awaitBuild() {
	r.Helper()
	r.await("a build to start", func() bool { return r.builds() > 0 })
}

func (r *rig) contains(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func (r *rig) equal(what string, got, want any) {
	r.Helper()
	if got != want {
		r.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}
