//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// approve makes an edit as a script would.
func approve(w *World, args ...string) {
	w.t.Helper()
	w.Capscout(withFlags(args, "--approve", digestOf(w, args...))...)
}

func digestOf(w *World, args ...string) string {
	w.t.Helper()
	return Decode[struct{ Digest string }](w.t, w.Capscout(withFlags(args, "--dry-run", "--json")...)).Digest
}

// withFlags puts flags straight after the command's name, and so before any --.
func withFlags(args []string, flags ...string) []string {
	return slices.Concat(args[:1], flags, args[1:])
}

func TestAServerAddedToAPrivateScopeConnects(t *testing.T) {
	t.Parallel()
	for _, scope := range []string{"user", "local"} {
		w := NewWorld(t)
		w.Write("sub/package.json", "{}")
		w.CommitAll()
		w.Trust()
		w.Env["RESEND_API_KEY"] = "re_dummy"
		approve(w.In("sub"), "add", "resend", "--scope", scope)
		Contains(t, "claude mcp get", strings.ToLower(w.Must("claude", "mcp", "get", "resend")), "scope: "+scope, "connected")
		wroteNothing(w)
		approve(w, "remove", "resend", "--scope", scope)
		if listed := w.Must("claude", "mcp", "list"); strings.Contains(listed, "resend") {
			t.Errorf("after the removal the host lists: %s", listed)
		}
	}
}

// Claude Code rewrites the whole file, with the user's login in it, at each of its own edits.
func TestEditsRacedAgainstTheHostLoseNothing(t *testing.T) {
	t.Parallel()
	const ours, writers = 200, 4
	w := NewWorld(t)
	w.Merge("~/.claude.json", `{"kept": "the-login"}`)
	scopes := []string{"user", "local"}
	var editing, racing sync.WaitGroup
	var done atomic.Bool
	var theirs atomic.Int64
	for writer := range writers {
		editing.Go(func() {
			for i := writer; i < ours; i += writers {
				approve(w, "add", fmt.Sprint("ours-", i), "-s", scopes[i/writers%2], "--", "true")
				time.Sleep(500 * time.Millisecond) // so that the host's far slower edits fall between ours
			}
		})
		racing.Go(func() {
			for !done.Load() {
				i := theirs.Add(1)
				w.Must("claude", "mcp", "add-json", "-s", scopes[i%2], fmt.Sprint("theirs-", i), `{"command": "true"}`)
			}
		})
	}
	editing.Wait()
	done.Store(true)
	racing.Wait()
	state := w.Read("~/.claude.json")
	t.Logf("%d edits of ours raced %d of the host's", ours, theirs.Load())
	if a, b := strings.Count(state, `"ours-`), strings.Count(state, `"theirs-`); a != ours || int64(b) != theirs.Load() || gjson.Get(state, "kept").Str != "the-login" {
		t.Errorf("the file has %d of our %d servers, and %d of the host's %d", a, ours, b, theirs.Load())
	}
}
