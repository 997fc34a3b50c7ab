package cmdline

import (
	"path"
	"slices"
	"strings"

	"capscout/src/internal/text"
)

// run reads one simple command, and all that it starts.
func (p *parser) run(words []Word, in scope) {
	if in.depth++; in.depth > maxDepth {
		p.giveUp(in, tooDeep, words...)
		return
	}
	p.assign(words)
	start := slices.IndexFunc(words, func(w Word) bool { return w.Role != Assignment })
	if start < 0 {
		p.keep(in, "", words)
		return
	}
	assignments, words := words[:start:start], words[start:]
	c := readCall(words)
	if c == nil {
		p.runUnlisted(assignments, words, in)
		return
	}
	p.assign(c.words)
	for _, dir := range c.values(c.Directory) {
		defer func(before string) { p.dir = before }(p.dir)
		p.changeDir(dir.Text)
	}
	// A command comes before those that it starts, though its roles are settled after them.
	at := len(p.Commands)
	switch {
	case c.Operand == installOperand:
		p.runInstall(c)
	case c.doubt != "":
		p.runDoubtful(c, in)
	case c.Ecosystem != "":
		p.runRunner(c, in)
	default:
		p.runWrapper(c, in)
	}
	started := slices.Clone(p.Commands[at:])
	p.Commands = p.Commands[:at]
	p.keep(in, c.family.name, append(assignments, c.words...))
	p.Commands = append(p.Commands, started...)
}

// runUnlisted reads a command whose program has no table.
func (p *parser) runUnlisted(assignments, words []Word, in scope) {
	program, args := ProgramName(words[0].Text), words[1:]
	if text.Listed("cd pushd set-location", program) && len(args) > 0 {
		p.changeDir(args[len(args)-1].Text)
	}
	own, next := args, []Word(nil)
	onlyPrints := text.Listed("echo printf write-host write-output rem : true false test [ which type grep", program)
	if !onlyPrints {
		own, next = cutNextCommand(args)
	}
	p.keep(in, "", slices.Concat(assignments, []Word{words[0].as(Program)}, allAs(Argument, own)))
	if !onlyPrints {
		p.search(words[:1+len(own)], in)
		p.run(next, in)
	}
}

func (p *parser) changeDir(dir string) {
	if dir = strings.ReplaceAll(dir, `\`, "/"); path.IsAbs(dir) || strings.ContainsAny(dir, "$~:") {
		p.dir = ""
	}
	if len(p.dir) < maxPath {
		p.dir = path.Join(p.dir, dir)
	}
}

// runWrapper reads what a wrapper or a shell starts.
func (p *parser) runWrapper(c *call, in scope) {
	if c.ProjectPrograms {
		in.programs = fromProject
	}
	if c.BareInstalls && len(c.operands) == 0 {
		p.noteDownload(c.family.name)
	}
	for _, line := range c.values(c.ShellLine) {
		p.runLine(line, c.Language, in)
	}
	for _, line := range c.values(c.EncodedLine) {
		p.runLine(new(decode(*line)), c.Language, in)
	}
	own := min(c.OwnOperands, len(c.operands))
	c.words = append(c.words, allAs(Argument, c.operands[:own])...)
	switch operands := c.operands[own:]; {
	case c.Operand == toolsOperand:
		for i := 1; i < len(c.words); i++ {
			if c.words[i].Role == Argument {
				p.addExtras(c, &c.words[i], in)
			}
		}
		p.run(operands, in)
	case len(operands) == 0:
		p.readsPipe = p.readsPipe || c.Operand == scriptOperand && !c.has(c.ShellLine)
	case c.has(c.ShellOperand):
		p.runLine(&operands[0], c.Language, in)
		c.words = append(c.words, operands[0])
		p.passOn(c, operands[1:], in)
	case c.has(c.ShellMode):
		p.runJoined(c, operands, c.Language, in)
	case c.has(c.CommandRest), c.Operand == "" && !c.has(c.ShellRest):
		p.run(operands, in)
	case c.has(c.ShellRest), c.Operand == lineOperand && !c.has(c.Script):
		p.runJoined(c, operands, c.Language, in)
	default:
		p.passOn(c, operands, in)
	}
}

// passOn reads the arguments that a call hands to a program with no table.
func (p *parser) passOn(c *call, args []Word, in scope) {
	own, next := cutNextCommand(args)
	c.words = append(c.words, allAs(Argument, own)...)
	p.search(own, in)
	p.run(next, in)
}

// cutNextCommand finds a known command after --, where most wrappers take
// theirs, as in `doppler run -- npx x`.
func cutNextCommand(args []Word) (own, next []Word) {
	for i, w := range args {
		if w.Text != "--" {
			continue
		}
		start := i + 1
		for start < len(args) && args[start].isAssignment() {
			start++
		}
		if start < len(args) && familyOf(args[start].Text) != nil {
			return args[:i+1], append(allAs(Assignment, args[i+1:start]), args[start:]...)
		}
	}
	return args, nil
}

// search looks among the words of a program with no table for a command that
// it may start, as in `ssh host npx x` or `gateway --stdio "npx x"`.
func (p *parser) search(words []Word, in scope) {
	in.inner, in.guessed, in.elsewhere = true, true, true
	tried := 0
	for i, w := range words {
		if flag, _, joined := strings.Cut(w.Text, "="); joined && strings.HasPrefix(flag, "--") {
			w = w.from(len(flag) + 1)
		}
		first, _, spaced := strings.Cut(w.Text, " ")
		switch {
		case spaced && (first == "cd" || w.isAssignment() || familyOf(first) != nil || inModules(w.Text)):
			p.runLine(&w, posix, in)
		case i > 0 && words[i-1].Text == "--" && inModules(w.Text):
			p.addStarted(w, in)
		case tried < maxDepth && familyOf(w.Text) != nil:
			tried++
			if command := append([]Word{w.as(Program)}, words[i+1:]...); readCall(command) != nil {
				p.run(command, in)
				return
			}
		}
	}
}
