package diag

import (
	"slices"
	"strings"

	"capscout/src/internal/text"
)

// Remedy is what to do about a problem: advice, a command, or advice that leads
// up to a command.
type Remedy struct {
	Advice  string
	Command Command
}

func (r Remedy) String() string {
	if r.Advice == "" || r.Command.IsZero() {
		return text.Printable(r.Advice) + r.Command.String()
	}
	return text.Printable(r.Advice) + ": " + r.Command.String()
}

// MarshalText writes the remedy as one phrase.
func (r Remedy) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// Caller is whoever ran capscout, and will paste the commands that it prints.
type Caller struct {
	Program   string // how they start capscout
	Host      string // what a command of theirs is about, unless it names a host
	Folder    string // the start folder, when they are not in it
	InSession bool   // slash commands work
}

// Run returns a capscout command for the caller.
func (c Caller) Run(args ...string) Command {
	return Command{Program: c.Program, Args: args, Folder: c.Folder, caller: c}
}

// InFolder has another program's command run in the folder that capscout examined.
func (c Caller) InFolder(command Command) Command {
	command.Folder = c.Folder
	return command
}

// Command is a line for the reader to run. The zero Command is none.
type Command struct {
	Program string
	Args    []string // our own words
	Names   []string // operands from config files, which must not pass for flags
	Flags   []string
	Host    string // the host that it is about, when that is not the caller's
	Folder  string // the folder that it acts on, when the caller is elsewhere

	caller Caller   // empty for another program's command
	slash  []string // what stands for Program and Args in a session
}

// Line returns another program's command.
func Line(program string, args ...string) Command { return Command{Program: program, Args: args} }

// On adds operands.
func (c Command) On(names ...string) Command {
	c.Names = slices.Concat(c.Names, names)
	return c
}

// With adds flags.
func (c Command) With(flags ...string) Command {
	c.Flags = slices.Concat(c.Flags, flags)
	return c
}

// For makes a capscout command one about this host.
func (c Command) For(host string) Command {
	if host != c.caller.Host {
		c.Host = host
	}
	return c
}

// Or gives the slash command that does the same in a session. It is not used
// for another host or folder, which it would not reach.
func (c Command) Or(slash ...string) Command {
	c.slash = slash
	return c
}

// IsZero reports that there is no command.
func (c Command) IsZero() bool { return c.Program == "" }

// String spells the command for a POSIX shell.
func (c Command) String() string {
	head, flags, prefix := append([]string{c.Program}, c.Args...), slices.Clone(c.Flags), ""
	if c.Host != "" {
		flags = slices.Insert(flags, 0, "--host", c.Host)
	}
	switch {
	case c.IsZero():
		return ""
	case c.Folder != "" && c.caller == Caller{}:
		prefix = text.Shell("cd", c.Folder) + " && "
	case c.Folder != "":
		flags = append(flags, "-C", c.Folder)
	case c.Host == "" && c.caller.InSession && c.slash != nil:
		head = c.slash
	}
	if slices.ContainsFunc(c.Names, func(name string) bool { return strings.HasPrefix(text.Plain(name), "-") }) {
		return prefix + text.Shell(slices.Concat(head, flags, []string{"--"}, c.Names)...)
	}
	return prefix + text.Shell(slices.Concat(head, c.Names, flags)...)
}

// MarshalText writes the command as it is typed.
func (c Command) MarshalText() ([]byte, error) { return []byte(c.String()), nil }
