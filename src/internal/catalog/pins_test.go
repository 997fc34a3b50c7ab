package catalog

import (
	"testing"

	"capscout/src/internal/launch"
)

func TestPinsOfOneEntryAgreeWithTheWholeCatalog(t *testing.T) {
	servers, _ := LoadServers("")
	runners := map[string][]string{"npm": {"npx", "-y"}, "pypi": {"uvx"}, "image": {"docker", "run", "-i"}}
	checked := 0
	for _, server := range servers {
		entries := []launch.Spec{server.Entry.Spec()}
		for _, pin := range server.Pins() {
			if runner, known := runners[string(pin.Ecosystem)]; known {
				entries = append(entries, launch.New(launch.Definition{Transport: launch.Stdio, Command: runner[0], Args: append(runner[1:len(runner):len(runner)], pin.Name)}))
			}
		}
		for _, entry := range entries {
			pkg, _ := entry.Package()
			known, _ := servers.Pinning(server.ID, entry)
			want, _ := known.Pin(pkg)
			pins, _ := LoadPins("", []launch.Spec{entry})
			if got := pins.Version(server.ID, entry); got != want.Version {
				t.Errorf("%s, %s: version %q, want %q", server.ID, pkg.ID(), got, want.Version)
			}
			if want.Version != "" {
				checked++
			}
		}
	}
	if checked == 0 {
		t.Error("no entry has a pin")
	}
}
