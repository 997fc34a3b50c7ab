package startup

import (
	"testing"

	"capscout/src/internal/host/hosts"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
)

func BenchmarkCheckOnAnyMachine(b *testing.B) {
	server := inventory.NewServer(inventory.Item{Scope: inventory.Project}, 1, launch.New(launch.Definition{
		Transport: launch.Stdio, Command: "npx", Args: []string{"-y", "@a/notes@1.0.0", "--dir", "./data"}, Env: map[string]string{"API_KEY": "${KEY}"},
	}))
	for b.Loop() {
		Check(machine.Machine{}, hosts.Native(), server, true)
	}
}
