package catalog

import (
	_ "embed" // for go:embed

	"github.com/BurntSushi/toml"
)

var (
	//go:embed data/install.toml
	installHints string
	//go:embed data/built-in.toml
	claudeBuiltIns string
)

// InstallHint completes "Install ..." for a well-known program, and is empty
// for any other.
func InstallHint(program string) string {
	var hints map[string]string
	_, _ = toml.Decode(installHints, &hints) // the scripts would fail on a faulty file
	return hints[program]
}

// BuiltIns are the agents and skills that are part of a host.
type BuiltIns struct{ Agents, Skills []string }

// ClaudeBuiltIns returns those of Claude Code.
func ClaudeBuiltIns() (builtIns BuiltIns) {
	_, _ = toml.Decode(claudeBuiltIns, &builtIns) // as above
	return builtIns
}
