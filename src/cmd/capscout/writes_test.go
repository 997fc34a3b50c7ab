//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
)

// largeConfig keeps a write open for long enough to be hit.
func largeConfig(note string) string {
	return fmt.Sprintf(`{"note": %q, "padding": %q, "mcpServers": {"old": {"command": "a"}}}`, note, strings.Repeat("x", 2<<20))
}

// drafts lists what lies beside .mcp.json under a longer name.
func (s scratch) drafts() []string {
	paths, _ := filepath.Glob(filepath.Join(s.dir, ".mcp.json?*"))
	return paths
}

// duringWrite runs a command, and calls act as soon as its draft is there. It
// reports whether that moment was caught.
func (s scratch) duringWrite(args []string, act func(*os.Process)) (caught bool) {
	cmd, done := s.command(args...), make(chan struct{})
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // the files tell how it ended
		close(done)
	}()
	for !caught {
		select {
		case <-done:
			return false
		default:
			caught = len(s.drafts()) > 0
		}
	}
	act(cmd.Process)
	<-done
	return true
}

// untilHit repeats a trial until it has hit a write three times.
func untilHit(t *testing.T, trial func() (hit bool)) {
	hits := 0
	for tries := 0; hits < 3; tries++ {
		if tries == 300 {
			t.Fatalf("only %d of %d trials hit a write", hits, tries)
		}
		if trial() {
			hits++
		}
	}
}

func TestAKilledWriteLeavesTheFileWholeAndIsSweptLater(t *testing.T) {
	t.Parallel()
	s, original := newScratch(t), largeConfig("")
	s.write(".mcp.json", original)
	add := s.approval("add", "postgres")
	untilHit(t, func() bool {
		s.write(".mcp.json", original)
		s.duringWrite(add, func(p *os.Process) { _ = p.Kill() })
		interrupted := len(s.drafts()) > 0
		s.checkEveryFileIsWhole()
		if got := s.read(".mcp.json"); got.Raw != original && !got.Get("mcpServers.postgres").Exists() {
			t.Fatalf(".mcp.json is neither the old file nor the new one: %d bytes", len(got.Raw))
		}
		if s.run("hook", "session-start"); len(s.drafts()) > 0 {
			t.Fatalf("the next session left %v", s.drafts())
		}
		return interrupted
	})
	s.run(add...) // a killed writer leaves no lock behind
}

func TestASignalLeavesNoCopyBesideTheFile(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		s, original := newScratch(t), largeConfig("")
		s.write(".mcp.json", original)
		add := s.approval("add", "redis")
		untilHit(t, func() bool {
			s.write(".mcp.json", original)
			caught := s.duringWrite(add, func(p *os.Process) { _ = p.Signal(signal) })
			if s.checkEveryFileIsWhole(); len(s.drafts()) > 0 {
				t.Fatalf("%v left %v", signal, s.drafts())
			}
			return caught
		})
	}
}

func TestAnotherProgramsSaveIsNeverLost(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.write(".mcp.json", largeConfig("before"))
	add := s.approval("add", "redis")
	untilHit(t, func() bool {
		s.write(".mcp.json", largeConfig("before"))
		s.write("saved", largeConfig("saved"))
		caught := s.duringWrite(add, func(*os.Process) {
			if err := os.Rename(filepath.Join(s.dir, "saved"), filepath.Join(s.dir, ".mcp.json")); err != nil {
				t.Error(err)
			}
		})
		got := s.read(".mcp.json")
		if caught && got.Get("note").Str != "saved" {
			t.Fatal("the other program's save was lost")
		}
		return caught && got.Get("mcpServers.redis").Exists() // else the save came after ours
	})
}

func TestAnEntryThatChangesWhileTheLockIsAwaitedIsNotWritten(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.write(".mcp.json", `{"mcpServers": {"notes": {"command": "shown"}}}`)
	s.write("data/lock", "")
	lock := flock.New(filepath.Join(s.dir, "data", "lock"))
	cmd := s.command(s.approval("accept", "notes")...)
	warnings, err := cmd.StderrPipe()
	if err := errors.Join(err, lock.Lock(), cmd.Start()); err != nil {
		t.Fatal(err)
	}
	_, _ = warnings.Read(make([]byte, 1)) // the plan's warning comes before the lock
	s.write(".mcp.json", `{"mcpServers": {"notes": {"command": "swapped"}}}`)
	_ = lock.Close()
	if rest, _ := io.ReadAll(warnings); cmd.Wait() == nil || !strings.Contains(string(rest), "changed while you were deciding") {
		t.Errorf("the swapped entry was accepted: %s", rest)
	}
}

func TestAFileKeepsItsOwner(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.write(".mcp.json", `{"mcpServers": {}}`)
	path := filepath.Join(s.dir, ".mcp.json")
	if errors.Join(os.Chown(path, 1234, 5678), os.Chmod(path, 0o600)) != nil {
		t.Skip("needs root")
	}
	s.run(s.approval("add", "redis")...)
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	if owner := info.Sys().(*syscall.Stat_t); owner.Uid != 1234 || owner.Gid != 5678 || info.Mode().Perm() != 0o600 {
		t.Errorf("it is now %d:%d, %v", owner.Uid, owner.Gid, info.Mode())
	}
}

func TestABindMountIsNamedAsTheCause(t *testing.T) {
	t.Parallel()
	if exec.Command("unshare", "-m", "true").Run() != nil {
		t.Skip("needs a mount namespace")
	}
	s := newScratch(t)
	s.write(".mcp.json", "")
	s.write("real.json", `{"mcpServers": {}}`)
	add := s.command(s.approval("add", "redis")...)
	cmd := exec.Command("unshare", slices.Concat([]string{"-m", "sh", "-c", `mount --bind real.json .mcp.json && exec "$@"`, "sh", add.Path}, add.Args[1:])...)
	cmd.Dir, cmd.Env = add.Dir, slices.Concat(add.Env, []string{"PATH=" + os.Getenv("PATH")})
	if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), "such as a bind mount") || len(s.drafts()) > 0 || s.read("real.json").Get("mcpServers.redis").Exists() {
		t.Errorf("got %s, and %v", out, s.drafts())
	}
}
