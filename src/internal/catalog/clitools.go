package catalog

import (
	_ "embed" // for go:embed

	"capscout/src/internal/diag"
	"capscout/src/internal/source"
)

//go:embed data/cli-tools.toml
var builtinCLITools string

// CLITools names the programs that an inventory looks for: the built-in ones,
// and the extras in the user's capabilities.toml.
func CLITools(userFile string) ([]string, diag.Problems) {
	var builtin, user struct {
		Names []string `toml:"cli_tools"`
	}
	var problems diag.Problems
	_, err := source.ParseTOML("cli-tools.toml", builtinCLITools, &builtin)
	problems.Note("cli-tools.toml", err)
	_, err = source.TOML(userFile, &user)
	problems.Note(userFile, err)
	return append(builtin.Names, user.Names...), problems
}
