package cli

import (
	"io"
	"slices"

	"github.com/alecthomas/kong"

	"capscout/src/internal/edit"
)

// Intent is what a command line would do. The gate learns it from the parser
// that would run the line, so that the two cannot read it differently.
type Intent struct {
	// Harmless means that it starts nothing and writes only in the data folder.
	Harmless bool
	// Edit is the change that it would make, with the digest that it offers.
	Edit    *edit.Request
	Approve string
	Dir     string
}

// Inspect parses args and runs nothing. A line that is neither harmless nor an
// edit has the zero Intent.
func Inspect(args []string) Intent {
	var flags grammar
	helped := false
	parser, err := newParser(&flags, kong.Writers(io.Discard, io.Discard), kong.Exit(func(int) { helped = true }))
	if err != nil {
		return Intent{}
	}
	parsed, err := parser.Parse(args)
	if helped || len(args) == 0 {
		return Intent{Harmless: true}
	}
	if err != nil || slices.ContainsFunc(parsed.Path, needsTheHostsOwnPrompt) {
		return Intent{}
	}
	command, edits := parsed.Selected().Target.Interface().(editCommand)
	if !edits {
		return Intent{Harmless: true}
	}
	request, consent := command.request()
	if consent.DryRun {
		return Intent{Harmless: true}
	}
	return Intent{Edit: &request, Approve: consent.Approve, Dir: flags.Dir}
}

// needsTheHostsOwnPrompt picks the flags that start servers or write elsewhere,
// and a ticket, which only the gate may add.
func needsTheHostsOwnPrompt(step *kong.Path) bool {
	return step.Flag != nil && slices.Contains([]string{"probe", "out", "config", "ticket"}, step.Flag.Name)
}
