package toolset

import (
	"testing"

	"capscout/src/internal/host/hosts"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/store"
)

// afterProbes remembers each result in turn, and returns what a later call knows.
func afterProbes(t *testing.T, address string, results ...inventory.Toolset) (func() *Knowledge, inventory.Server) {
	m, err := machine.At(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	m.Home, m.Environ = t.TempDir(), nil
	spec := launch.New(launch.Definition{Transport: launch.SSE, URL: address, Dialect: launch.Braced})
	server := inventory.NewServer(inventory.Item{Name: "notes", State: inventory.Active}, 0, spec)
	recall := func() *Knowledge {
		return Recall(m, store.Folder(m.Home), hosts.Native(), inventory.Loadout{Servers: []inventory.Server{server}})
	}
	for _, result := range results {
		k := recall()
		k.AddProbed(map[string]inventory.Toolset{server.Name: result})
		if err := k.Remember(); err != nil {
			t.Fatal(err)
		}
	}
	return recall, server
}

func TestARememberedRepairKeepsTheRestOfTheAddress(t *testing.T) {
	for _, c := range []struct {
		address, want string
		repair        inventory.Repair
	}{
		{"${BASE}/sse?key=${KEY}", "${BASE}/mcp?key=${KEY}", inventory.Repair{Old: "/sse", New: "/mcp", AtEnd: true}},
		{"http://h:1/a/b?c=/d", "http://h:1/mcp?c=/d", inventory.Repair{New: "/mcp", AtEnd: true, Whole: true}},
		{"http://h:1/mcp", "https://h:1/mcp", inventory.Repair{Old: "http://", New: "https://"}},
		{"${URL}", "${URL}", inventory.Repair{AtEnd: true}},
		{"${URL}", "", inventory.Repair{New: "/mcp", AtEnd: true}},
		{"http://h/${TEAM}/b", "", inventory.Repair{New: "/mcp", AtEnd: true, Whole: true}},
	} {
		c.repair.Transport = launch.HTTP
		recall, server := afterProbes(t, c.address, inventory.Toolset{Connection: inventory.Failed, Failure: inventory.Failure{Cause: "elsewhere", Repair: c.repair}})
		var got launch.Definition
		if flaw, found := recall().Repair(server); found {
			mended, _ := flaw.Mend(server.Launch)
			got = mended.Unseal()
		}
		if got.URL != c.want || c.want != "" && got.Transport != launch.HTTP {
			t.Errorf("%s became %s %s, want %s", c.address, got.Transport, got.URL, c.want)
		}
	}
}

func TestAcceptingEndsAChange(t *testing.T) {
	listing := func(description string) inventory.Toolset {
		return inventory.Toolset{Origin: inventory.FromProbe, Connection: inventory.Connected, Definitions: map[string]inventory.Definition{"a": {Description: description}}}
	}
	recall, server := afterProbes(t, "http://h/", listing("old"), listing("new"), listing("new"))
	if got := recall().Changes(server); got != "changed the description of a" {
		t.Fatalf("before: %q", got)
	}
	if err := recall().Accept(server); err != nil || recall().Changes(server) != "" {
		t.Errorf("after: %q, %v", recall().Changes(server), err)
	}
}
