//go:build e2e

package e2e

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
)

// approve makes an edit as a script would.
func approve(w *World, args ...string) {
	w.t.Helper()
	digest := Decode[struct{ Digest string }](w.t, w.Capscout(append(args, "--dry-run", "--json")...)).Digest
	w.Capscout(append(args, "--approve", digest)...)
}

func TestAServerAddedToAPrivateScopeConnects(t *testing.T) {
	t.Parallel()
	for _, scope := range []string{"user", "local"} {
		w := NewWorld(t)
		w.Write("sub/package.json", "{}")
		w.CommitAll()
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

func TestEditsRacedAgainstTheHostLoseNothing(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	ours := []string{"redis", "hunter", "playwright", "resend", "mongodb", "brave-search", "github", "sentry"}
	var writers sync.WaitGroup
	for _, id := range ours {
		writers.Go(func() { approve(w, "add", id, "--scope", "user") })
		writers.Go(func() { w.Must("claude", "mcp", "add-json", "-s", "user", "theirs-"+id, `{"command": "true"}`) })
	}
	writers.Wait()
	if got := Decode[struct{ MCPServers map[string]object }](t, w.Read("~/.claude.json")).MCPServers; len(got) != 2*len(ours) {
		t.Errorf("of %d servers the file has %v", 2*len(ours), slices.Sorted(maps.Keys(got)))
	}
}
