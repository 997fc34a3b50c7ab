package cmdline

import (
	"slices"
	"strings"

	"capscout/src/internal/pkgref"
)

// What cannot be read is still searched for words that could be packages, so
// that an odd flag or a long line does not hide a malicious one.

// runDoubtful handles a call whose flags could not all be read.
func (p *parser) runDoubtful(c *call, in scope) {
	p.noteFetching(c)
	before := len(p.Uses)
	for _, w := range slices.Concat(c.values(c.Package), c.values(c.Extra)) {
		p.addExtras(c, w, in)
	}
	if c.Ecosystem != "" {
		p.suspectAll(c, c.unread)
	}
	rest := slices.Concat(c.operands, c.unread)
	for _, line := range c.values(c.ShellLine) {
		p.search([]Word{*line}, in)
	}
	p.search(rest, in)
	if c.ProjectPrograms {
		for _, w := range rest[:min(len(rest), maxDepth)] {
			p.addStarted(w, scope{programs: fromProject, guessed: true})
		}
	}
	c.words = append(c.words, allAs(Argument, rest)...)
	// A wrapper, or a runner of the project's own code, may have no package at all.
	if len(p.Uses) > before || c.Ecosystem != "" && c.Operand == "" {
		p.doubt(in, c.doubt)
	}
}

// suspectAll suspects each word, or the value that is joined to it. Where the
// operand is a command, only a flag can name a package.
func (p *parser) suspectAll(c *call, words []Word) {
	for i, w := range words {
		flag := words[max(i-1, 0)].Text
		if strings.HasPrefix(w.Text, "-") {
			flag, _, _ = strings.Cut(w.Text, "=")
			if short := w.Text[:min(2, len(w.Text))]; c.Extra.has(short) {
				flag = short
			}
			w = w.from(len(w.Text) - len(strings.TrimPrefix(w.Text[len(flag):], "=")))
		}
		if c.Operand != commandOperand || c.Extra.has(flag) {
			p.suspect(c, w)
		}
	}
}

// runInstall handles a command such as `npm install`, whose flags have no table.
func (p *parser) runInstall(c *call) {
	p.noteFetching(c)
	words := slices.Concat(c.operands, c.unread)
	p.suspectAll(c, words)
	c.words = append(c.words, allAs(Argument, words)...)
}

func (p *parser) suspect(c *call, w Word) {
	for _, item := range p.requirements(w) {
		if use, found := c.parseUse(item); found && use.Repository == nil {
			p.addSuspect(use)
		} else if found || pkgref.IsLocation(item.Text) {
			p.noteLocation(c, item, true)
		}
	}
}

// suspectValue suspects the value of a variable, which has no place in the line.
func (p *parser) suspectValue(c *call, value string) {
	var b builder
	b.standIn(value[:min(len(value), maxSpec)], Word{Arg: -1})
	p.suspect(c, b.word(Word{Arg: -1}))
}

func (p *parser) addSuspect(use Use) {
	if use.Repository == nil && p.suspects < maxSuspects {
		use.Package.Suspected, use.Indirect = true, true
		p.Uses = append(p.Uses, use)
		p.suspects++
	}
}

// giveUp handles text that cannot be parsed. If a runner is named in it, the
// package is in doubt, and each word after the runner is suspected.
func (p *parser) giveUp(in scope, reason string, words ...Word) {
	var runner *call
	for _, w := range words {
		for field := range strings.FieldsFuncSeq(w.Text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`;&|(){}\\", r) }) {
			if p.suspects == maxSuspects && p.Doubt != "" {
				return
			}
			if f := familyOf(field); f != nil && f.Commands[0].Ecosystem != "" {
				runner = &call{table: &f.Commands[0], family: f}
				p.noteFetching(runner)
				p.doubt(in, reason)
			} else if runner != nil && p.suspects < maxSuspects {
				var b builder
				b.standIn(field[:min(len(field), maxSpec)], w)
				p.suspectAll(runner, []Word{b.word(w)})
			}
		}
	}
}
