package launch

import (
	"cmp"
	"net/netip"
	"os"
	"slices"
	"strings"

	"capscout/src/internal/cmdline"
	"capscout/src/internal/diag"
	"capscout/src/internal/machine"
	"capscout/src/internal/text"
)

// Unencrypted reports whether the entry reaches another machine in plain text,
// by its own URL or through a bridge.
func (s Spec) Unencrypted(env Environment) bool {
	u := New(s.Unbridged().Expand(env)).url()
	return (u.Scheme == "http" || u.Scheme == "ws") && u.Host != "" && !isLoopback(strings.ToLower(u.Hostname()))
}

func isLoopback(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsUnspecified()
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// CommandIsPath reports whether the command names a file, so that PATH has no say.
func (s Spec) CommandIsPath() bool {
	first, _, _ := strings.Cut(s.definition().Command, " ")
	return strings.ContainsAny(first, `/\`)
}

// CommandIsLine reports whether arguments were written into the command, which
// hosts take whole for the program's name.
func (s Spec) CommandIsLine() bool {
	command := s.definition().Command
	return strings.Contains(command, " -") || strings.Contains(command, " ") && !s.CommandIsPath()
}

// CanStart reports whether a stdio entry's program is there, on the PATH that
// the server would be given.
func (s Spec) CanStart(m machine.Machine) bool {
	d := s.Expand(m)
	return d.place(m).HasTool(d.Command) || s.NeedsEditor() && strings.Contains(d.Command+d.Cwd, "${") // the editor may know where
}

// place is the machine as a server sees it: with its own PATH and folder.
func (d *Definition) place(m machine.Machine) machine.Machine {
	if path := cmp.Or(d.Env["PATH"], d.Supplied["PATH"]); path != "" {
		m.Environ = append([]string{"PATH=" + path}, m.Environ...)
	}
	m.Dir = cmp.Or(m.Abs(d.Cwd), m.Dir)
	return m
}

// MissingTarget says what the entry's command would run and is not there: "program"
// behind a wrapper, or "script" for an interpreter. It is empty unless the line is
// plain enough to be sure, since anything else in it could change the folder or PATH.
func (s Spec) MissingTarget(m machine.Machine) string {
	d := s.Expand(m)
	commands := New(d).line().Commands
	if len(commands) == 0 {
		return ""
	}
	m = d.place(m)
	last := len(commands) - 1
	if slices.ContainsFunc(commands[:last], func(c cmdline.Command) bool { return !isPlainWrapper(c) }) || slices.ContainsFunc(commands[last].Words, movesSearch) {
		return ""
	}
	words := commands[last].Call()
	isLiteral := func(w cmdline.Word) bool { return text.ConsistsOf(w.Text, "/._-@") && w.Text[0] != '-' }
	switch {
	case len(words) == 0 || words[0].Role != cmdline.Program:
	case last > 0 && isLiteral(words[0]) && !text.Listed(shellWords, words[0].Text) && !m.HasTool(words[0].Text):
		return "program"
	case len(words) > 1 && isLiteral(words[1]) && isInterpreter(words[0].Text) && isScript(words[1].Text):
		if _, err := os.Stat(m.Abs(words[1].Text)); diag.Absent(err) {
			return "script"
		}
	}
	return ""
}

// shellWords are commands that a shell runs without looking on PATH.
const shellWords = ". source eval exec command cd echo printf exit true false test read set export unset trap wait"

func isPlainWrapper(c cmdline.Command) bool {
	return !slices.ContainsFunc(c.Words, func(w cmdline.Word) bool {
		return movesSearch(w) || w.Role == cmdline.Flag && w.Text != "-c" || w.Role == cmdline.Redirection ||
			w.Role == cmdline.Program && !text.Listed("env nice nohup timeout exec sh dash bash", cmdline.ProgramName(w.Text))
	})
}

func movesSearch(w cmdline.Word) bool {
	return w.Role == cmdline.Assignment && strings.HasPrefix(w.Text, "PATH=")
}
