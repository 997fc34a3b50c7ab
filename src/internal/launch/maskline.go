package launch

import (
	"cmp"
	"slices"
	"strings"

	"capscout/src/internal/cmdline"
	"capscout/src/internal/secret"
	"capscout/src/internal/text"
)

// stretch is a word of the line, with what is shown in its place.
type stretch struct {
	cmdline.Word
	shown string
}

// maskArgs shows each argument by the words that the parser found in it.
func (s Spec) maskArgs(public []string) (masked []string) {
	d, line := s.definition(), s.line()
	stretches, inShell := map[int][]stretch{}, map[int]bool{}
	shown := func(w cmdline.Word, masked string) string {
		if written := d.Args[w.Arg][w.Start:w.End]; slices.Contains(public, w.Text) && (written == w.Text || !strings.ContainsAny(written, "${")) {
			return written
		}
		return masked
	}
	for _, command := range line.Commands {
		for i, w := range command.Words {
			switch {
			case w.Arg < 0:
			case w.Role == cmdline.ShellLine: // it comes before the commands in it
				inShell[w.Arg] = true
			default:
				stretches[w.Arg] = append(stretches[w.Arg], stretch{w, shown(w, d.maskWord(command.Words, i, inShell[w.Arg], line.Main))})
			}
		}
	}
	for _, use := range line.Uses {
		if !use.Package.Suspected && use.Word.Arg >= 0 {
			stretches[use.Word.Arg] = append(stretches[use.Word.Arg], stretch{use.Word, shown(use.Word, d.maskUse(use))})
		}
	}
	for i, arg := range d.Args {
		switch whole := d.Dialect.maskValue(arg); {
		case slices.Contains(public, arg):
		case whole == arg, len(stretches[i]) == 0:
			arg = whole
		default:
			arg = maskStretches(arg, stretches[i])
		}
		masked = append(masked, arg)
	}
	return masked
}

// spelled returns a word with the placeholders whose defaults make up its text.
func (d *Definition) spelled(w cmdline.Word) string {
	written := d.Args[w.Arg][w.Start:w.End]
	if d.Dialect.withDefaults(written) != w.Text || slices.ContainsFunc(d.Dialect.references(written), func(r reference) bool { return r.hidden }) {
		return w.Text
	}
	return written
}

func (d *Definition) maskUse(use cmdline.Use) string {
	switch spec := use.Word.Text; {
	case use.Package.Garbled:
		return use.Package.Stem + "@" + mask
	case use.Repository == nil, text.ConsistsOf(spec, "._-/:#") && !strings.Contains(spec, "://") && !secret.Resembles(secret.WithoutHashes(spec)):
		return d.spelled(use.Word)
	}
	return maskURL(use.Word.Text)
}

// maskWord shows word i of a command by its role.
func (d *Definition) maskWord(words []cmdline.Word, i int, inShell bool, main *cmdline.Use) string {
	w, dialect := words[i], d.Dialect
	flag, written := w.Flag, d.Args[w.Arg][w.Start:w.End]
	if i > 0 && flag == "" {
		flag = flagOf(words[i-1].Text, "")
	}
	if inShell && dialect != Tagged {
		dialect = Dollar
	}
	// Text has a placeholder's default in its place, and that may be a secret.
	if len(dialect.defaults(written)) == 0 {
		written = w.Text
	}
	name, value, assigns := strings.Cut(written, "=")
	_, inEnv := d.Env[name]
	switch {
	case w.Role == cmdline.Program:
		return dialect.maskPath(d.spelled(w))
	case w.Role == cmdline.Subcommand, w.Role == cmdline.Flag && !secret.Resembles(written) && text.ConsistsOf(written, "-+/."),
		w.Role == cmdline.Version && main != nil && written == main.Package.Version,
		w.Role == cmdline.Redirection && (written == "/dev/null" || len(written) == 1):
		return written
	case (w.Role == cmdline.Assignment || flag == "-e") && IsVariableName(strings.TrimPrefix(name, "$env:")) && !secret.Resembles(name):
		if assigns && value != "" && strings.Trim(value, "=") != "" { // not the padding of Base64
			return name + "=" + dialect.maskAssigned(name, value, inShell)
		} else if inEnv || name == strings.ToUpper(name) {
			return written
		}
	case text.Listed("curl wget", cmdline.ProgramName(words[0].Text)) && !strings.Contains(written, ":") && !secret.NamesSecret(flag):
		if host, _, hasPath := strings.Cut(written, "/"); hasPath && strings.Index(host, ".") > 0 { // these need no scheme
			return strings.TrimPrefix(maskURL("http://"+written), "http://")
		}
	}
	return dialect.maskArgument(flag, written)
}

// maskAssigned shows a URL's host only in a shell line, which may go on to call it.
func (d Dialect) maskAssigned(name, value string, inShell bool) string {
	if inShell && strings.Contains(value, "://") {
		return d.maskArgument(name, value)
	}
	return d.maskValue(value)
}

// maskStretches puts an argument together again. A word that has others inside
// it, such as "$(curl x)", gives way to those.
func maskStretches(arg string, stretches []stretch) string {
	slices.SortStableFunc(stretches, func(a, b stretch) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	var out strings.Builder
	done := 0
	for i := 0; i < len(stretches); i++ {
		s := stretches[i]
		// Words share a place when one has two roles, or when they come from an encoded line.
		texts, shown := []string{s.Text}, []string{s.shown}
		for ; i+1 < len(stretches) && stretches[i+1].Start == s.Start && stretches[i+1].End == s.End; i++ {
			next := stretches[i+1]
			if same := slices.Index(texts, next.Text); same < 0 || next.Role == cmdline.Program && same > 0 {
				texts, shown = append(texts, next.Text), append(shown, next.shown)
			} else if next.shown != mask {
				shown[same] = next.shown
			}
		}
		if s.Start < done || i+1 < len(stretches) && stretches[i+1].Start < s.End {
			continue
		}
		out.WriteString(maskSyntax(arg[done:s.Start]) + strings.Join(shown, " "))
		done = s.End
		for _, quote := range []string{`"`, `'`} { // as in KEY="value", whose first quote lies inside the word
			if strings.Count(arg[s.Start:s.End], quote)%2 == 1 && strings.HasPrefix(arg[done:], quote) {
				done++
			}
		}
	}
	return out.String() + maskSyntax(arg[done:])
}

// maskSyntax shows what lies between words: operators, quotes and keywords.
func maskSyntax(between string) string {
	const marks, keywords = " \t\r\n|&;()<>{}\"'`$=,:\\", "if then elif else fi for in while until do done case esac ! # 1 2 npm jsr"
	var out strings.Builder
	for between != "" {
		word := between[:len(between)-len(strings.TrimLeftFunc(between, func(r rune) bool { return !strings.ContainsRune(marks, r) }))]
		switch {
		case word == "":
			word = between[:1]
			out.WriteString(word)
		case text.Listed(keywords, word):
			out.WriteString(word)
		default:
			out.WriteString(mask)
		}
		between = between[len(word):]
	}
	return out.String()
}
