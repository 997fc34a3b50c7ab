package cmdline

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Role is what a word is to its command.
type Role int

// The roles.
const (
	Argument    Role = iota // also any word whose role is not known
	Program                 // not always a valid name: people paste whole lines there
	Subcommand              // such as the dlx of pnpm
	Flag                    // one that is in its program's table, without its value
	FlagValue               // its Flag says whose
	Package                 // a package or a repository; show only its Use's Package
	Version                 // a package's, given by a flag
	Assignment              // NAME=value, or for a flag such as docker's -e a bare NAME
	ShellLine               // text whose own commands are in the Line too
	Redirection             // a file or a here-document; it makes a Command by itself
)

// Word is a word as its program gets it: without quotes, and with the defaults
// of placeholders. Any other expansion stays as it is written. A flag and its
// joined value are two words.
type Word struct {
	Text string
	Role Role
	Flag string // the flag that it is the value of, if any

	// Arg is the index of the argument that holds it, or -1 for the command.
	// Start and End are the bytes there from its first character to its last.
	Arg, Start, End int

	// origins has an item for each byte of Text. It is nil when Text is just the
	// bytes from Start to End.
	origins []origin
}

// origin is the bytes of an argument that one byte of a word comes from. It is
// written out unless it comes from a placeholder, an expansion or an encoding.
type origin struct {
	arg, start, end int32
	writtenOut      bool
}

func (e Entry) word(arg int, value string) Word {
	whole := Word{Text: value, Arg: arg, End: len(value)}
	if e.Defaults == nil || len(value) > maxShellText {
		return whole
	}
	defaults := e.Defaults(value)
	if len(defaults) == 0 {
		return whole
	}
	var b builder
	done := 0
	for _, d := range defaults {
		b.add(whole.slice(done, d.Start))
		b.standIn(d.Text, whole.slice(d.Start, d.End))
		done = d.End
	}
	b.add(whole.from(done))
	return b.word(whole)
}

func (w Word) origin(i int) origin {
	if w.origins != nil {
		return w.origins[i]
	}
	return origin{int32(w.Arg), int32(w.Start + i), int32(w.Start + i + 1), true}
}

func (w Word) slice(start, end int) Word {
	part := Word{Text: w.Text[start:end], Arg: w.Arg, Start: w.Start + start, End: w.Start + end}
	switch {
	case w.origins == nil:
	case start < end:
		part.place(w.origins[start:end])
	case start > 0:
		before := w.origins[start-1]
		part.Arg, part.Start, part.End = int(before.arg), int(before.end), int(before.end)
	}
	return part
}

func (w Word) from(start int) Word { return w.slice(start, len(w.Text)) }

// trim drops the spaces around a word.
func (w Word) trim() Word {
	w = w.slice(0, len(strings.TrimRight(w.Text, " ")))
	return w.from(len(w.Text) - len(strings.TrimLeft(w.Text, " ")))
}

// place sets the word's origins. One that runs on into a further argument is
// placed by its part in the first.
func (w *Word) place(origins []origin) {
	last := len(origins) - 1
	for origins[last].arg != origins[0].arg {
		last--
	}
	w.origins, w.Arg, w.Start, w.End = origins, int(origins[0].arg), int(origins[0].start), int(origins[last].end)
}

// isWrittenOut reports whether the word is one unbroken stretch of one argument.
func (w Word) isWrittenOut() bool {
	for i, o := range w.origins {
		if !o.writtenOut || i > 0 && (o.arg != w.origins[i-1].arg || o.start != w.origins[i-1].end) {
			return false
		}
	}
	return true
}

func (w Word) as(role Role) Word {
	w.Role = role
	return w
}

func allAs(role Role, words []Word) []Word {
	words = slices.Clone(words)
	for i := range words {
		words[i].Role = role
	}
	return words
}

func (w Word) isAssignment() bool {
	name, _, found := strings.Cut(w.Text, "=")
	return found && syntax.ValidName(name)
}

// builder makes one word of parts of others.
type builder struct {
	text    []byte
	origins []origin
}

func (b *builder) add(w Word) {
	b.text = append(b.text, w.Text...)
	for i := range len(w.Text) {
		b.origins = append(b.origins, w.origin(i))
	}
}

// addEscaped adds the character that a backslash and that character stand for.
func (b *builder) addEscaped(pair Word) {
	b.add(pair.from(1))
	if pair.isWrittenOut() {
		b.origins[len(b.origins)-1].start = int32(pair.Start)
	}
}

// standIn adds text that is not written where source is, but comes from it.
func (b *builder) standIn(text string, source Word) {
	b.text = append(b.text, text...)
	for range len(text) {
		b.origins = append(b.origins, origin{int32(source.Arg), int32(source.Start), int32(source.End), false})
	}
}

// word returns what was built. If that is nothing, it lies at the start of source.
func (b *builder) word(source Word) Word {
	w := Word{Text: string(b.text), Arg: source.Arg, Start: source.Start, End: source.Start}
	if len(b.origins) > 0 {
		w.place(b.origins)
	}
	return w
}

// ProgramName makes npx of `C:\Program Files\nodejs\npx.cmd`, or of `$(which npx)`.
func ProgramName(command string) string {
	for _, lookUp := range []string{"$(which ", "$(command -v "} {
		if rest, found := strings.CutPrefix(command, lookUp); found {
			command = strings.TrimSuffix(rest, ")")
		}
	}
	name := strings.ToLower(command[strings.LastIndexAny(command, `/\`)+1:])
	for _, ending := range []string{".exe", ".cmd", ".ps1"} {
		name = strings.TrimSuffix(name, ending)
	}
	return name
}
