package hosts

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"testing"

	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/splice"
)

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
				t.Run(h.ID+"/"+string(scope), func(t *testing.T) { test(t, h, m, locations[0]) })
			}
		}
	}
}

// put returns a document with one more entry, written as an edit would.
func put(t *testing.T, h *host.Host, at host.Location, document []byte, name string, d launch.Definition) []byte {
	t.Helper()
	value, err := h.Writer.Encode(d)
	if err == nil {
		document, err = splice.Set(document, value, at.Path(name)...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return document
}

// parsed returns the fingerprint of each valid entry in a document, by name.
func parsed(t *testing.T, h *host.Host, at host.Location, document []byte) map[string]string {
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

func TestAddingThenRemovingGivesTheFileBack(t *testing.T) {
	eachLocation(t, func(t *testing.T, h *host.Host, _ machine.Machine, at host.Location) {
		before := put(t, h, at, nil, "kept", sample(h, launch.HTTP))
		after, err := splice.Delete(put(t, h, at, before, "new", sample(h, launch.Stdio)), at.Path("new")...)
		if err != nil || !bytes.Equal(before, after) {
			t.Errorf("%s became %s (%v)", before, after, err)
		}
	})
}

func TestAFieldLeadsToThatValueAlone(t *testing.T) {
	const value = "https://other.example.test/"
	eachLocation(t, func(t *testing.T, h *host.Host, _ machine.Machine, at host.Location) {
		for site, change := range map[launch.Site]func(*launch.Definition){
			{Part: launch.Program}:               func(d *launch.Definition) { d.Command = value },
			{Part: launch.Argument, Index: 1}:    func(d *launch.Definition) { d.Args[1] = value },
			{Part: launch.Variable, Key: "MODE"}: func(d *launch.Definition) { d.Env["MODE"] = value },
			{Part: launch.Address}:               func(d *launch.Definition) { d.URL = value },
			{Part: launch.Header, Key: "X-Team"}: func(d *launch.Definition) { d.Headers["X-Team"] = value },
		} {
			d := sample(h, launch.Stdio)
			if site.Part == launch.Address || site.Part == launch.Header {
				d = sample(h, launch.HTTP)
			}
			document, err := splice.Set(put(t, h, at, nil, "a", d), value, at.Path("a", h.Writer.Field(site)...)...)
			if change(&d); err != nil || parsed(t, h, at, document)["a"] != launch.New(d).Fingerprint() {
				t.Errorf("setting %+v gave %s (%v)", site, document, err)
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
