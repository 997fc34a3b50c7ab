package launch

import (
	"iter"
	"slices"
	"strings"

	"capscout/src/internal/text"
)

// word is one word of a command line. arg is its place in Definition.Args, or
// -1 for the command; a line given to a shell puts many words in one argument.
type word struct {
	text string
	arg  int
}

// words is the command line, without the wrappers around the real program.
func (d *Definition) words() []word {
	words := []word{{d.Dialect.withDefaults(d.Command), -1}}
	for i, arg := range d.Args {
		words = append(words, word{d.Dialect.withDefaults(arg), i})
	}
	return unwrap(words)
}

// commands yields the command line, and then each command that may start
// further along it, as in `cd app && npx x` or `op run -- npx x`.
func (d *Definition) commands() iter.Seq[[]word] {
	return func(yield func([]word) bool) {
		for words := d.words(); len(words) > 0 && yield(words); {
			end := slices.IndexFunc(words, func(w word) bool { return w.text == "&&" || w.text == ";" || w.text == "--" })
			if end < 0 {
				return
			}
			words = unwrap(skipWhile(words[end+1:], isAssignment))
		}
	}
}

func unwrap(words []word) []word {
	for len(words) > 1 {
		wrapper, rest := bareProgram(words[0].text), words[1:]
		switch wrapper {
		case "cmd":
			words = skipWhile(rest, func(s string) bool { return len(s) == 2 && s[0] == '/' })
		case "env", "exec", "wsl":
			words = skipWhile(rest, func(s string) bool { return isFlag(s) || isAssignment(s) })
		case "sh", "bash", "zsh":
			words = skipWhile(rest, isFlag)
		case "powershell", "pwsh":
			words = skipWhile(skipWhile(rest, func(s string) bool { return !text.Listed("-c -command", strings.ToLower(s)) }), isFlag)
		default:
			return words
		}
		if len(words) == 1 {
			words = splitLine(words[0])
		}
	}
	return words
}

func splitLine(line word) []word {
	var words []word
	for s := range strings.FieldsSeq(strings.NewReplacer(";", " ; ", "&&", " && ").Replace(line.text)) {
		words = append(words, word{strings.Trim(s, `"'`), line.arg})
	}
	return skipWhile(words, isAssignment)
}

func isFlag(s string) bool { return strings.HasPrefix(s, "-") }

func isAssignment(s string) bool { return strings.Contains(s, "=") }

func skipWhile(words []word, skip func(string) bool) []word {
	for len(words) > 0 && skip(words[0].text) {
		words = words[1:]
	}
	return words
}

// bareProgram makes npx of `C:\Program Files\nodejs\npx.cmd`.
func bareProgram(command string) string {
	name := strings.ToLower(command[strings.LastIndexAny(command, `/\`)+1:])
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}
