// Package startup finds what keeps a well-formed entry from starting, without
// starting it: in its launch line, the file that it launches, and their surroundings.
package startup

import (
	"fmt"
	"slices"
	"strings"

	"capscout/src/internal/cmdline"
	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
)

// The ids of the rules.
const (
	MissingLauncher     = "missing-launcher"
	MissingEnv          = "missing-env"
	MachinePath         = "machine-path"
	UnfilledPlaceholder = "unfilled-placeholder"
	LaunchLine          = "launch-line"
	UnexpandedTilde     = "unexpanded-tilde"
	MalformedRequest    = "malformed-request"
	ContainerFlags      = "container-flags"
	BrokenProgram       = "broken-program"
	ProxiedLoopback     = "proxied-loopback"
)

// Check returns a server's flaws in a host. A Mend takes the entry as it is in its
// own file. With anyMachine it keeps to the flaws that hold wherever the file is read.
func Check(m machine.Machine, h *host.Host, server inventory.Server, anyMachine bool) []diag.Flaw[launch.Spec] {
	c := &check{m: m, host: h, server: server, anyMachine: anyMachine, d: server.Written().Launch.Unseal(), blamed: map[launch.Site]bool{}}
	c.readValues()
	c.unfilled()
	c.machinePaths()
	if !anyMachine {
		c.given = h.Variables().Hand(m, server)
	}
	// What else is wrong with a line cannot be told until it has its shape.
	if c.d.Transport != launch.Stdio || c.hasShape() {
		c.placeholders()
		if c.d.Transport == launch.Stdio {
			c.tildes()
			c.padding()
			c.httpFlags()
			c.container()
			c.files()
		} else {
			c.request()
			c.padding()
		}
	}
	c.variables()
	flaws := make([]diag.Flaw[launch.Spec], len(c.flaws))
	for i, f := range c.flaws {
		flaws[i] = f.Flaw
	}
	return flaws
}

// check is one entry being checked. Its values may be secrets, so a flaw names
// their places.
type check struct {
	m          machine.Machine
	host       *host.Host
	server     inventory.Server
	anyMachine bool

	d      launch.Definition // as it is written
	values []value
	given  host.Handover // empty with anyMachine

	flaws    []*flaw
	blamed   map[launch.Site]bool  // values with a flaw, which later checks pass over
	personal map[launch.Site]*flaw // paths from one machine, whose absence here is the same flaw
}

// value is one string of an entry.
type value struct {
	launch.Site
	text   string
	name   string // its key, or the flag before it
	isCode bool   // a shell or an interpreter reads it
}

// folder is the place of an entry's cwd, which has no Site of its own.
const folder launch.Part = "cwd"

var commandSite, folderSite = launch.Site{Part: launch.Program}, launch.Site{Part: folder}

func argument(i int) launch.Site { return launch.Site{Part: launch.Argument, Index: i} }

func place(site launch.Site) string {
	if site == folderSite {
		return "cwd"
	}
	return strings.TrimPrefix(site.String(), "the ")
}

func (c *check) readValues() {
	k, program := known().Line, cmdline.ProgramName(c.d.Command)
	inLine, interpreted := k.LineReaders.has(program), launch.IsInterpreter(program)
	for _, site := range c.d.Sites() {
		v := value{Site: site, text: c.d.At(site), name: site.Key}
		if site.Part == launch.Argument {
			v.name = c.d.FlagAt(site)
			v.isCode = inLine || k.LineFlags.has(v.name) || interpreted && k.CodeFlags.has(v.name) || v.name == "-c" && k.Launchers.has(program)
			next := cmdline.ProgramName(v.text)
			inLine = inLine || k.LineReaders.has(next) || k.Shells.has(program) && strings.HasPrefix(v.text, "-")
			if !strings.ContainsAny(next, "-@") && (launch.IsInterpreter(next) || k.Shells.has(next)) {
				program, interpreted = next, true
			}
		}
		c.values = append(c.values, v)
	}
	if c.d.Cwd != "" {
		c.values = append(c.values, value{Site: folderSite, text: c.d.Cwd})
	}
	for _, command := range c.server.Written().Launch.Commands() {
		for _, w := range command.Words {
			if w.Role == cmdline.ShellLine && w.Arg >= 0 && c.d.Transport == launch.Stdio {
				c.values[1+w.Arg].isCode = true
			}
		}
	}
}

// args returns the values of a local server's arguments.
func (c *check) args() []value { return c.values[1 : 1+len(c.d.Args)] }

// runs reports whether the command or an argument is one of these programs.
func (c *check) runs(programs list) bool {
	return slices.ContainsFunc(c.values, func(v value) bool {
		return (v.Part == launch.Program || v.Part == launch.Argument) && slices.ContainsFunc(strings.Fields(v.text), func(w string) bool { return programs.has(cmdline.ProgramName(w)) })
	})
}

type flaw struct{ diag.Flaw[launch.Spec] }

func (c *check) report(rule, cause string, args ...any) *flaw {
	f := &flaw{diag.Flaw[launch.Spec]{Rule: rule, Server: c.server.Name, Cause: fmt.Sprintf(cause, args...)}}
	c.flaws = append(c.flaws, f)
	return f
}

// blame reports a flaw in one value. Its cause follows the value's place.
func (c *check) blame(site launch.Site, rule, cause string, args ...any) *flaw {
	c.blamed[site] = true
	return c.report(rule, "Its %s %s", place(site), fmt.Sprintf(cause, args...))
}

func (f *flaw) advise(advice string) *flaw {
	f.Advice = advice
	return f
}

func (f *flaw) stops() *flaw {
	f.Stops = true
	return f
}

func (f *flaw) mend(mended string, change func(*launch.Definition)) {
	f.Mended, f.Mend = mended, func(s launch.Spec) (launch.Spec, error) {
		d := s.Unseal()
		change(&d)
		return launch.New(d), nil
	}
}

// rewrite mends a flaw by giving one value another text.
func (f *flaw) rewrite(mended string, site launch.Site, text string) {
	f.mend(mended, func(d *launch.Definition) {
		if d.Put(site, text); site == folderSite {
			d.Cwd = text
		}
	})
}
