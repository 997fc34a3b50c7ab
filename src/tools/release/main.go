// Command release builds a release of the plugin, and commits it to a branch.
// Run it at the top of the repository:
//
//	go run ./src/tools/release build
//	go run ./src/tools/release commit
package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/alecthomas/kong"
)

// treeName is the plugin tree's folder, in the output and inside each archive.
const treeName = "capscout"

func main() {
	var commands struct {
		Build  buildCmd  `cmd:"" help:"Build the plugin tree, an archive for each platform, and checksums."`
		Commit commitCmd `cmd:"" help:"Make the built tree the only commit of a branch."`
	}
	command := kong.Parse(&commands, kong.Name("release"), kong.Vars{
		"platforms": "linux-amd64,linux-arm64,darwin-amd64,darwin-arm64,windows-amd64,windows-arm64",
	})
	if _, err := os.Stat(".claude-plugin/plugin.json"); err != nil {
		command.Fatalf("run this at the top of the repository")
	}
	command.FatalIfErrorf(command.Run())
}

// run returns what a program printed, with env added to its environment.
func run(env []string, program string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(string(output)), nil
}
