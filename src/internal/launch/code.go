package launch

import (
	_ "embed" // for go:embed
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"capscout/src/internal/cmdline"
	"capscout/src/internal/secret"
	"capscout/src/internal/text"
)

//go:embed code.toml
var codeTOML string

// codeLists is code.toml. Each list is words between spaces.
type codeLists struct {
	Interpreters  string `toml:"interpreters"`
	ScriptEndings string `toml:"script_endings"`
	MainFlags     string `toml:"main_flags"`
	PreloadFlags  string `toml:"preload_flags"`
	RunnerFlags   string `toml:"runner_flags"`
	Variables     string `toml:"variables"`
}

var code = sync.OnceValue(func() (lists codeLists) {
	if _, err := toml.Decode(codeTOML, &lists); err != nil {
		panic(err) // embedded, and checked by the tests
	}
	return lists
})

func isInterpreter(program string) bool {
	return text.Listed(code().Interpreters, strings.TrimRight(cmdline.ProgramName(program), "0123456789."))
}

func isScript(path string) bool {
	return text.Listed(code().ScriptEndings, strings.ToLower(filepath.Ext(path)))
}

func choosesCode(variable string) bool {
	variable = strings.ToUpper(variable)
	return !secret.NamesSecret(variable) && slices.ContainsFunc(strings.Fields(code().Variables), func(listed string) bool {
		prefix, isPrefix := strings.CutSuffix(listed, "*")
		return variable == listed || isPrefix && strings.HasPrefix(variable, prefix)
	})
}

// codeSites finds the values that say what runs, as against those that a server
// is given to work with.
func (s Spec) codeSites() map[Site]bool {
	d, found, subcommands := s.definition(), map[Site]bool{{Part: Program}: true}, map[int]bool{}
	note := func(arg int, isCode bool) {
		if isCode && arg >= 0 {
			found[Site{Part: Argument, Index: arg}] = true
		}
	}
	for _, command := range s.line().Commands {
		for _, w := range command.Words {
			name, _, _ := strings.Cut(w.Text, "=")
			subcommands[w.Arg] = w.Role == cmdline.Subcommand
			note(w.Arg, slices.Contains([]cmdline.Role{cmdline.Program, cmdline.Package, cmdline.Version, cmdline.ShellLine}, w.Role) ||
				w.Role == cmdline.Assignment && choosesCode(name) || w.Role == cmdline.FlagValue && text.Listed(code().RunnerFlags, w.Flag))
		}
	}
	// Words are searched, not commands, since a wrapper with no table may start the interpreter.
	awaitsScript := isInterpreter(d.Command)
	for i, arg := range d.Args {
		flag := d.flagBefore(i)
		note(i, awaitsScript && !subcommands[i] || isScript(arg) && !secret.NamesSecret(flag))
		switch {
		case isInterpreter(arg):
			awaitsScript = true
		case subcommands[i], strings.HasPrefix(arg, "-"), text.Listed(code().PreloadFlags, flag):
		case flag == "", isScript(arg), text.Listed(code().MainFlags, flag):
			awaitsScript = false
		}
	}
	for key := range d.Env {
		found[Site{Part: Variable, Key: key}] = choosesCode(key)
	}
	return found
}

// shellArguments finds the arguments that a shell reads as a line.
func (s Spec) shellArguments() map[Site]bool {
	found := map[Site]bool{}
	for _, command := range s.line().Commands {
		for _, w := range command.Words {
			if w.Role == cmdline.ShellLine && w.Arg >= 0 {
				found[Site{Part: Argument, Index: w.Arg}] = true
			}
		}
	}
	return found
}

// Scripts returns the plain paths and module names that say what runs. Like a
// program's path, they may be shown.
func (s Spec) Scripts() (plain []string) {
	d, inShell := s.definition(), s.shellArguments()
	for site, isCode := range s.codeSites() {
		value := d.At(site)
		if isCode && !inShell[site] && !strings.ContainsAny(value, "@=") && !strings.Contains(value, "://") && (site.Part != Program || isFile(value)) && d.Dialect.isPlainArgument(d.flagAt(site), value) {
			plain = append(plain, value)
		}
	}
	return plain
}

// HidesCode reports whether a masked form of the entry leaves out some of what runs.
func (s Spec) HidesCode(masked Definition) bool {
	for key, value := range s.definition().Extra {
		if line, isCommand := commandUnder(key, value); isCommand && masked.Extra[key] != line {
			return true
		}
	}
	for site, isCode := range s.codeSites() {
		if isCode && masked.At(site) != s.definition().At(site) {
			return true
		}
	}
	return false
}
