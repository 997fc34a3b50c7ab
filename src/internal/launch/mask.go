package launch

import (
	"cmp"
	"slices"
	"strings"

	"capscout/src/internal/cmdline"
	"capscout/src/internal/text"
)

const mask = "***"

// Masked returns a copy that may be shown. It keeps what cannot be a secret:
// the program, the package, flag names, placeholders, the URL's host, and any
// value that is among the public ones. All else becomes ***.
func (s Spec) Masked(public ...string) Definition {
	d := s.definition()
	shown := func(value string) string {
		if slices.Contains(public, value) {
			return value
		}
		return d.Dialect.maskValue(value)
	}
	masked := Definition{Transport: d.Transport, Env: maskMap(d.Env, shown), Headers: maskMap(d.Headers, shown)}
	masked.Extra = maskMap(d.Extra, func(string) string { return mask })
	if d.Transport != Stdio {
		masked.URL = shown(d.URL)
		if u := s.url(); masked.URL == mask && u.Host != "" {
			masked.URL = u.Scheme + "://" + u.Hostname() + "/" + mask
		}
		return masked
	}
	masked.Command = maskCommand(d.Command, s.Summary().Program)
	readable := s.readableArgs()
	for i, arg := range d.Args {
		flag, value, joined := strings.Cut(arg, "=")
		switch {
		case readable[i] != "":
			arg = readable[i]
		case isFlagName(arg), d.flagBefore(i) == "-e" && IsVariableName(arg):
		case joined && (isFlagName(flag) || d.flagBefore(i) == "-e" && IsVariableName(flag)):
			arg = flag + "=" + shown(value)
		default:
			arg = shown(arg)
		}
		masked.Args = append(masked.Args, arg)
	}
	return masked
}

// readableArgs says how to show the arguments that hold a package, or are a
// word from a program's table.
func (s Spec) readableArgs() map[int]string {
	line, args, readable := s.line(), s.definition().Args, map[int]string{}
	for _, command := range line.Commands {
		for _, w := range command.Words {
			listed := w.Role == cmdline.Subcommand || w.Role == cmdline.Flag && w.Text[0] == '/' ||
				w.Role == cmdline.Program && command.Family != "" && w.Text == cmdline.ProgramName(w.Text)
			if w.Arg >= 0 && w.Text == args[w.Arg] && (listed || w.Role == cmdline.Version && line.Main != nil && w.Text == line.Main.Package.Version) {
				readable[w.Arg] = w.Text
			}
		}
	}
	for _, use := range line.Uses {
		if use.Indirect || use.Repository != nil || use.Word.Arg < 0 {
			continue
		}
		i, spelled := use.Word.Arg, use.Word.Text
		if use.Package.Garbled {
			spelled = use.Package.Name
		}
		if spelled != args[i] {
			spelled = cmp.Or(readable[i], mask) + " " + spelled + " " + mask
		}
		readable[i] = spelled
	}
	return readable
}

// maskCommand shows that there is more than the program's name, so that
// /tmp/npx never passes for npx.
func maskCommand(command, program string) string {
	switch {
	case command == program:
		return command
	case program == "":
		return mask
	case strings.HasPrefix(command, program+" "):
		return program + " " + mask
	case strings.HasSuffix(command, program):
		return mask + "/" + program
	}
	return mask + "/" + program + " " + mask
}

// maskValue keeps a value that is one placeholder, with or without "Bearer".
func (d Dialect) maskValue(value string) string {
	bare := strings.TrimPrefix(value, "Bearer ")
	r, isReference := d.referenceAt(bare)
	switch {
	case value == "", isReference && r.written == bare && r.fallback == "":
		return value
	case isReference && r.written == bare:
		return strings.TrimSuffix(value, r.fallback+"}") + mask + "}"
	}
	return mask
}

func maskMap(values map[string]string, shown func(string) string) map[string]string {
	masked := make(map[string]string, len(values))
	for key, value := range values {
		masked[maskKey(key)] = shown(value)
	}
	return masked
}

// maskKey hides a key into which a whole assignment or header was pasted.
func maskKey(key string) string {
	if text.ConsistsOf(key, "_-.") {
		return key
	}
	return mask
}

// isFlagName is strict, because some programs take -pSECRET.
func isFlagName(arg string) bool {
	if long, isLong := strings.CutPrefix(arg, "--"); isLong {
		return long == "" || text.ConsistsOf(long, "-") && !strings.ContainsAny(long, "0123456789")
	}
	return len(arg) <= 3 && strings.HasPrefix(arg, "-")
}
