package cmdline

import (
	"fmt"
	"slices"
	"strings"

	"capscout/src/internal/secret"
	"capscout/src/internal/text"
)

// call is one command, with its flags read by its table.
type call struct {
	*table
	family *family
	title  string // the program with its subcommand

	subcommand []string // the words of it that are still to come
	words      []Word   // the program, its flags and its assignments
	flags      []flag
	operands   []Word
	// unread holds the words from the first whose meaning is not sure, and
	// doubt says why it is not.
	unread []Word
	doubt  string
}

// flag is a flag as its table lists it. value is an index in the call's words, or 0.
type flag struct {
	name  string
	value int
}

type flagKind int

const (
	unknownFlag flagKind = iota
	switchFlag
	optionFlag
	optionalFlag
	greedyFlag
)

// readCall is nil when no table fits the program and its subcommand.
func readCall(words []Word) *call {
	f := familyOf(words[0].Text)
	if f == nil {
		return nil
	}
	program := ProgramName(words[0].Text)
	for i := range f.Commands {
		for _, title := range f.Commands[i].Calls {
			if first, subcommand, _ := strings.Cut(title, " "); first == program {
				c := &call{table: &f.Commands[i], family: f, title: title, subcommand: strings.Fields(subcommand), words: []Word{words[0].as(Program)}}
				if c.read(words[1:]) {
					return c
				}
			}
		}
	}
	return nil
}

// read sorts the words into flags and operands, and reports whether the
// subcommand was there.
func (c *call) read(words []Word) bool {
	skipped := false // npx's first pass takes the next word for a flag's value
	for len(words) > 0 && c.doubt == "" && !c.endsFlags() {
		w, pending := words[0], len(c.subcommand) > 0
		switch {
		case pending && w.Text == c.subcommand[0]:
			c.words, c.subcommand, words = append(c.words, w.as(Subcommand)), c.subcommand[1:], words[1:]
		case w.Text == "--" && !pending:
			if c.Operand == toolsOperand {
				c.words, c.operands = append(c.words, c.operands...), nil
			}
			c.words, c.operands = append(c.words, w.as(Flag)), append(c.operands, words[1:]...)
			return true
		case c.looksLikeFlag(w.Text):
			before := len(c.flags)
			words = c.takeFlag(words)
			skipped = c.TwoPass && (len(c.flags) > before+1 || w.Text == "--local" || strings.HasPrefix(w.Text, "--no") && w.Text != "--no-install")
		case pending:
			return false
		case c.Assignments && w.isAssignment():
			c.words, words = append(c.words, w.as(Assignment)), words[1:]
		case c.AfterOperand, skipped:
			c.operands, words, skipped = append(c.operands, w), words[1:], false
		default:
			c.operands = append(c.operands, words...)
			return true
		}
	}
	c.operands = append(c.operands, words...)
	return len(c.subcommand) == 0 || slices.ContainsFunc(c.unread, func(w Word) bool { return w.Text == c.subcommand[0] })
}

// endsFlags reports that the last flag takes all the words after it.
func (c *call) endsFlags() bool {
	if len(c.flags) == 0 {
		return false
	}
	last := c.flags[len(c.flags)-1].name
	return c.ShellRest.has(last) || c.CommandRest.has(last) || c.Script.has(last)
}

func (c *call) looksLikeFlag(s string) bool {
	if len(s) < 2 {
		return c.Switches.has(s)
	}
	syntax := c.family.Syntax
	return s[0] == '-' || s[0] == '+' && syntax.PlusFlags || s[0] == '/' && syntax.SlashFlags && !strings.Contains(s[1:], "/")
}

// takeFlag reads the flag that words start with, and returns the words after it.
func (c *call) takeFlag(words []Word) []Word {
	keptWords, keptFlags := len(c.words), len(c.flags)
	rest, sure := c.readFlag(words[0], words[1:])
	if sure {
		return rest
	}
	c.words, c.flags = c.words[:keptWords], c.flags[:keptFlags]
	if len(c.operands) > 0 && c.Operand == "" { // the package is already named
		c.operands = append(c.operands, words[0])
		return words[1:]
	}
	// Only a plain long name is quoted, since a flag such as -pSECRET holds its value.
	which := fmt.Sprintf("a flag in argument %d", words[0].Arg+1)
	if name, _, _ := strings.Cut(words[0].Text, "="); strings.HasPrefix(name, "--") && len(name) <= 40 && !secret.Resembles(name) && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz-") == "" {
		which = name
	}
	c.unread, c.doubt = words, fmt.Sprintf("capscout does not know how %s reads %s", c.title, which)
	return nil
}

func (c *call) readFlag(w Word, rest []Word) (_ []Word, sure bool) {
	joiners := "="
	if c.family.Syntax.ColonJoins {
		joiners = "=:"
	}
	end := strings.IndexAny(w.Text+"=", joiners)
	name, kind := c.lookUp(w.Text[:end])
	if kind == unknownFlag {
		return c.readCluster(w, rest)
	}
	c.words = append(c.words, w.slice(0, end).as(Flag))
	if end == len(w.Text) {
		return c.readValue(name, kind, rest)
	}
	value := w.from(end + 1)
	return c.setFlag(name, value, rest), kind != switchFlag || text.Listed("true false always auto never", value.Text)
}

// readCluster reads one-letter flags that share a dash, as in -it or -eTOKEN.
func (c *call) readCluster(w Word, rest []Word) (_ []Word, sure bool) {
	syntax := c.family.Syntax
	if !syntax.Clusters || strings.HasPrefix(w.Text, "--") || len(w.Text) < 2 {
		return nil, false
	}
	at := len(c.words)
	c.words = append(c.words, w.as(Flag))
	for i := 1; i < len(w.Text); i++ {
		name := "-" + w.Text[i:i+1]
		kind, tail := c.kind(name), w.from(i+1)
		joined := strings.HasPrefix(tail.Text, "=")
		switch {
		case kind == unknownFlag, i > maxCluster, kind != switchFlag && c.TwoPass: // npx gives -p another meaning in a cluster
			return nil, false
		case joined && syntax.Attached, tail.Text != "" && syntax.Attached && (kind == optionFlag || kind == greedyFlag):
			c.words[at] = w.slice(0, i+1).as(Flag)
			if joined {
				tail = tail.from(1)
			}
			return c.setFlag(name, tail, rest), true
		}
		if rest, sure = c.readValue(name, kind, rest); !sure {
			return nil, false
		}
	}
	return rest, true
}

// readValue gives a flag the next word, if it takes one. Programs and their
// versions differ on a flag in a value's place, and on true after a switch.
func (c *call) readValue(name string, kind flagKind, rest []Word) (_ []Word, sure bool) {
	if len(rest) > 0 && (kind == optionFlag || kind == greedyFlag && !strings.HasPrefix(rest[0].Text, "-")) {
		next, _, _ := strings.Cut(rest[0].Text, "=")
		return c.setFlag(name, rest[0], rest[1:]), c.kind(next) == unknownFlag || !strings.HasPrefix(next, "-")
	}
	c.flags = append(c.flags, flag{name: name})
	return rest, len(rest) == 0 || !c.SwitchValues.has(rest[0].Text)
}

// setFlag notes a flag with its value, and returns the words that are left to read.
func (c *call) setFlag(name string, value Word, rest []Word) []Word {
	value.Role, value.Flag = FlagValue, name
	if c.Env.has(name) {
		value.Role = Assignment
	}
	// Only one value is split, so that a value cannot go on yielding others.
	if c.Split.has(name) && !c.has(c.Split) && len(value.Text) <= maxShellText {
		value.Role, rest = ShellLine, append(slices.Concat(splitCommands(value, fish)...), rest...)
	}
	c.flags, c.words = append(c.flags, flag{name, len(c.words)}), append(c.words, value)
	return rest
}

// lookUp returns a flag's name as its table lists it.
func (c *call) lookUp(written string) (string, flagKind) {
	syntax := c.family.Syntax
	if syntax.IgnoreCase {
		written = strings.ToLower(written)
	}
	spellings := []string{written}
	if bare := strings.TrimLeft(written, "-/"); syntax.AnyDashes && bare != "" {
		spellings = append(spellings, "--"+bare, "-"+bare)
	}
	for _, name := range spellings {
		if kind := c.kind(name); kind != unknownFlag {
			return name, kind
		}
	}
	if key, negated := strings.CutPrefix(written, "--no-"); negated && syntax.Negation && c.kind("--"+key) == switchFlag {
		return written, switchFlag
	}
	if syntax.OpenPrefix != "" && strings.HasPrefix(written, syntax.OpenPrefix) {
		return written, optionalFlag
	}
	return written, unknownFlag
}

func (c *call) kind(name string) flagKind {
	own := &c.flagSet
	if len(c.subcommand) > 0 {
		own = &c.family.Leading
	}
	for _, set := range []*flagSet{own, &c.family.Global} {
		switch {
		case set.Switches.has(name):
			return switchFlag
		case set.Options.has(name):
			return optionFlag
		case set.Optional.has(name):
			return optionalFlag
		case set.Greedy.has(name):
			return greedyFlag
		}
	}
	return unknownFlag
}

// has reports whether one of the listed flags is in force. An item such as
// --pull=never counts only with that value.
func (c *call) has(flags list) bool {
	for _, f := range slices.Backward(c.flags) {
		value := ""
		if f.value > 0 {
			value = c.words[f.value].Text
		}
		switch {
		case flags.has(f.name), flags.has(f.name + "=" + value):
			return value != "false"
		case flags.has("--" + strings.TrimPrefix(f.name, "--no-")):
			return false
		}
	}
	return false
}

// values returns the values of the listed flags, as pointers into the call's words.
func (c *call) values(flags list) (values []*Word) {
	for _, f := range c.flags {
		if f.value > 0 && flags.has(f.name) {
			values = append(values, &c.words[f.value])
		}
	}
	return values
}
