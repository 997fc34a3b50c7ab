// Command capscout reports what an agent can use, and adds pinned MCP servers
// with consent.
package main

import (
	"os"

	"capscout/src/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:]))
}
