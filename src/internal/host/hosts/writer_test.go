package hosts

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/splice"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can still set another
	os.Exit(m.Run())
}

// sample is an entry that every host can say.
func sample(h *host.Host, transport launch.Transport) launch.Definition {
	if transport == launch.Stdio {
		return launch.Definition{Dialect: h.Dialect, Transport: transport, Command: "npx", Args: []string{"-y", "notes@1.0.0", `a "b" \ é <&>`}, Env: map[string]string{"MODE": "safe"}}
	}
	return launch.Definition{Dialect: h.Dialect, Transport: transport, URL: "https://mcp.example.test/a?b=c&d", Headers: map[string]string{"X-Team": "core"}}
}

// eachLocation runs a test for every scope that a Writer writes.
func eachLocation(t *testing.T, test func(*testing.T, *host.Host, machine.Machine, host.Location)) {
	for _, h := range All() {
		if h.Writer == nil {
			continue
		}
		for _, scope := range []inventory.Scope{inventory.Project, inventory.Local, inventory.User, inventory.Managed, inventory.FromPlugin} {
			m := scratchMachine(t)
			locations, err := h.Writer.Locate(m, scope)
			locations = slices.DeleteFunc(locations, func(at host.Location) bool { return !at.ForNew })
			switch writable := scope != inventory.Managed && scope != inventory.FromPlugin; {
			case err != nil && scope == inventory.Project, err == nil && (!writable || len(locations) != 1):
				t.Errorf("%s locates its %s scope at %v (%v)", h.ID, scope, locations, err)
			case err == nil:
				// A file that several hosts read is written by its owner.
				t.Run(h.ID+"/"+string(scope), func(t *testing.T) { test(t, cmp.Or(Find(locations[0].Owner), h), m, locations[0]) })
			}
		}
	}
}

// put returns a document with one more entry, written as an edit would.
func put(t rapid.TB, h *host.Host, at host.Location, document []byte, name string, d launch.Definition) []byte {
	t.Helper()
	value, err := h.Writer.Encode(d)
	if err == nil {
		document, err = at.Syntax.Set(document, value, at.Path(name)...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return document
}

// parsed returns the fingerprint of each valid entry in a document, by name.
func parsed(t rapid.TB, h *host.Host, at host.Location, document []byte) map[string]string {
	t.Helper()
	servers, err := h.Writer.Parse(at, document)
	if err != nil {
		t.Fatal(err)
	}
	fingerprints := map[string]string{}
	for _, server := range servers {
		if server.State != inventory.Active || server.Scope != at.Scope || server.Source != at.File {
			t.Errorf("%s was parsed as %+v", server.Name, server.Item)
		}
		fingerprints[server.Name] = server.Launch.Fingerprint()
	}
	return fingerprints
}

func TestWhatAWriterEncodesIsWhatItsHostLoads(t *testing.T) {
	eachLocation(t, func(t *testing.T, h *host.Host, m machine.Machine, at host.Location) {
		if found := parsed(t, h, at, nil); len(found) > 0 {
			t.Errorf("an absent file holds %v", found)
		}
		var document []byte
		want := map[string]string{}
		for name, transport := range map[string]launch.Transport{"local": launch.Stdio, "hosted-1": launch.HTTP} {
			document, want[name] = put(t, h, at, document, name, sample(h, transport)), launch.New(sample(h, transport)).Fingerprint()
		}
		write(t, at.File, string(document))
		loaded := map[string]string{}
		for _, server := range h.Read(m).UsableServers() {
			if server.Source == at.File && server.Scope == at.Scope {
				loaded[server.Name] = server.Launch.Fingerprint()
			}
		}
		if got := parsed(t, h, at, document); !maps.Equal(got, want) || !maps.Equal(loaded, want) {
			t.Errorf("wrote %v, parsed %v and loaded %v from %s", want, got, loaded, document)
		}
	})
}

// styled draws a file with two entries, in each of the styles that its host takes.
func styled(t *rapid.T, h *host.Host, at host.Location) []byte {
	document := put(t, h, at, put(t, h, at, nil, "first", sample(h, launch.Stdio)), "last", sample(h, launch.HTTP))
	want, comment := parsed(t, h, at, document), "//"
	if at.Syntax == splice.TOML {
		comment = "#"
	}
	eachLine := func(change func(line string, i int) string) func(string) string {
		return func(content string) string {
			lines := strings.Split(content, "\n")
			for i, line := range lines {
				if line != "" && rapid.Bool().Draw(t, "this line") {
					lines[i] = change(line, i)
				}
			}
			return strings.Join(lines, "\n")
		}
	}
	for _, style := range []func(string) string{
		strings.NewReplacer("}\n  }", "},\n  }", "\"\n      }", "\",\n      }", `"]`, `",]`).Replace,
		eachLine(func(line string, i int) string { return fmt.Sprint(line, " ", comment, " after ", i) }),
		eachLine(func(line string, i int) string { return fmt.Sprint(comment, " above ", i, "\n", line) }),
		strings.NewReplacer("  ", "\t").Replace,
		strings.TrimSpace,
		strings.NewReplacer("\n", "\r\n").Replace,
		func(content string) string { return "\ufeff" + content },
	} {
		if changed := []byte(style(string(document))); rapid.Bool().Draw(t, "this style") {
			if _, err := h.Writer.Parse(at, changed); err == nil {
				document = changed
			}
		}
	}
	if got := parsed(t, h, at, document); !maps.Equal(got, want) {
		t.Fatalf("the style of %q changed a fingerprint", document)
	}
	return document
}

func TestAddingThenRemovingGivesTheFileBack(t *testing.T) {
	eachLocation(t, func(t *testing.T, h *host.Host, _ machine.Machine, at host.Location) {
		rapid.Check(t, func(t *rapid.T) {
			before, d := styled(t, h, at), sample(h, rapid.SampledFrom([]launch.Transport{launch.Stdio, launch.HTTP}).Draw(t, "transport"))
			added, want := put(t, h, at, before, "new.one", d), parsed(t, h, at, before)
			want["new.one"] = launch.New(d).Fingerprint()
			after, err := at.Syntax.Delete(added, at.Path("new.one")...)
			if err != nil || !bytes.Equal(before, after) || !maps.Equal(parsed(t, h, at, added), want) {
				t.Fatalf("%q became %q, and then %q (%v)", before, added, after, err)
			}
		})
	})
}

func TestAChangedOrRemovedEntryIsPutBack(t *testing.T) {
	eachLocation(t, func(t *testing.T, h *host.Host, _ machine.Machine, at host.Location) {
		rapid.Check(t, func(t *rapid.T) {
			before, entry := styled(t, h, at), at.Path("first")
			raw, _ := at.Syntax.Get(before, entry...)
			pinned := bytes.Replace(before, []byte("1.0.0"), []byte("2.0.0"), 1)
			undone, _ := at.Syntax.Set(pinned, raw, entry...)
			if bytes.Equal(pinned, before) || !bytes.Equal(undone, before) {
				t.Fatalf("%q was pinned as %q, and came back as %q", before, pinned, undone)
			}
			removed, _ := at.Syntax.Delete(before, entry...)
			restored, _ := at.Syntax.Set(removed, raw, entry...)
			want := parsed(t, h, at, before)
			if !maps.Equal(parsed(t, h, at, restored), want) || !maps.Equal(parsed(t, h, at, removed), map[string]string{"last": want["last"]}) {
				t.Fatalf("%q became %q, and came back as %q", before, removed, restored)
			}
		})
	})
}

func TestASharedFileHasOneFingerprintWhoeverIsAsked(t *testing.T) {
	eachLocation(t, func(t *testing.T, owner *host.Host, m machine.Machine, at host.Location) {
		d := sample(owner, launch.Stdio)
		d.Extra = map[string]string{"timeout": "5"}
		document := put(t, owner, at, nil, "a", d)
		for _, h := range All() {
			if h.Writer == nil {
				continue
			}
			locations, _ := h.Writer.Locate(m, at.Scope)
			for _, theirs := range locations {
				if theirs.File == at.File && (cmp.Or(theirs.Owner, h.ID) != owner.ID || parsed(t, h, theirs, document)["a"] != launch.New(d).Fingerprint()) {
					t.Errorf("%s reads %s in its own way", h.ID, at.File)
				}
			}
		}
	})
}

func TestAWriterKeepsAllOfAnEntryOrRefusesIt(t *testing.T) {
	eachLocation(t, func(t *testing.T, h *host.Host, _ machine.Machine, at host.Location) {
		folder, bound, extra := sample(h, launch.Stdio), sample(h, launch.Stdio), sample(h, launch.Stdio)
		folder.Cwd, bound.Bindings, extra.Extra = "/work", []launch.Binding{{Variable: "TOKEN"}}, map[string]string{"timeout": "5"}
		for _, d := range []launch.Definition{folder, bound, extra, sample(h, launch.SSE), sample(h, launch.WebSocket)} {
			if _, refusal := h.Writer.Encode(d); refusal == nil && parsed(t, h, at, put(t, h, at, nil, "a", d))["a"] != launch.New(d).Fingerprint() {
				t.Errorf("a part of %+v was dropped", d)
			}
		}
	})
}

func TestAFileThatTheHostRejectsIsAnErrorWithItsPlace(t *testing.T) {
	eachLocation(t, func(t *testing.T, h *host.Host, _ machine.Machine, at host.Location) {
		whole := put(t, h, at, nil, "a", sample(h, launch.Stdio))
		torn, _, _ := bytes.Cut(whole, []byte("1.0.0"))
		_, err := h.Writer.Parse(at, torn)
		if problem, _ := errors.AsType[diag.Problem](err); problem.Source != at.File || problem.Line == 0 || problem.Fault.Advice == "" {
			t.Errorf("got %v", err)
		}
	})
}
