package catalog

import (
	_ "embed" // for go:embed

	"github.com/BurntSushi/toml"
)

//go:embed data/install.toml
var installHints string

// InstallHint completes "Install ..." for a well-known program, and is empty
// for any other.
func InstallHint(program string) string {
	var hints map[string]string
	_, _ = toml.Decode(installHints, &hints) // the scripts would fail on a faulty file
	return hints[program]
}
