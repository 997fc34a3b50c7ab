package cli

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"capscout/src/internal/host/scan"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// longestValue is above any key file, and below what a system lets a variable hold.
const longestValue = 64 << 10

func (a *app) valuesFromStdin(names []string) (launch.Values, error) {
	raw, err := io.ReadAll(io.LimitReader(a.stdin, longestValue+1))
	if err != nil || len(raw) > longestValue {
		return nil, fmt.Errorf("stdin cannot be read, or holds more than %d KiB; give the value alone", longestValue>>10)
	}
	return parseValues(source.Decode(raw), names)
}

// parseValues reads a .env file, or else one value whole, or a line for each of several.
func parseValues(given string, names []string) (launch.Values, error) {
	given = strings.TrimSpace(given)
	values, settings := launch.Values{}, scan.ParseEnvFile(given)
	lines := strings.FieldsFunc(given, func(r rune) bool { return r == '\n' })
	if len(names) == 1 {
		lines = []string{given}
	}
	isEnvFile := false
	for name, value := range settings { // Base64 can look like a name and its padding
		isEnvFile = isEnvFile || slices.Contains(names, name) || strings.Contains(name, "_") && name == strings.ToUpper(name) && strings.Trim(value, "=") != ""
	}
	for i, name := range names {
		switch {
		case isEnvFile && settings[name] == "":
			return nil, fmt.Errorf("the input sets variables, but not %s; give that too, or name one variable", name)
		case isEnvFile:
			values[name] = settings[name]
		case len(lines) != len(names):
			return nil, fmt.Errorf("the input has %s, for %s; give a line for each, or name one variable", text.Count(len(lines), "line"), strings.Join(names, ", "))
		default:
			values[name] = strings.TrimSpace(lines[i])
		}
	}
	return values, nil
}

// valuesFromPrompt asks for each value without an echo. A paste of several lines is
// taken whole, so that none of it is left for the shell to run.
func (a *app) valuesFromPrompt(names []string) (launch.Values, error) {
	// Raw mode takes a line of any length, and hands over Ctrl-C, so the echo always comes back.
	state, err := term.MakeRaw(int(a.stdin.Fd()))
	if err != nil {
		return nil, err
	}
	defer term.Restore(int(a.stdin.Fd()), state) //nolint:errcheck // there is nothing more to try
	keys := make(chan rune)
	go func() {
		defer close(keys)
		for in := bufio.NewReader(a.stdin); ; {
			key, _, err := in.ReadRune()
			if err != nil {
				return
			}
			keys <- key
		}
	}()
	values := launch.Values{}
	for i, name := range names {
		if values[name] != "" {
			continue
		}
		fmt.Fprint(a.stderr, name+" (hidden): ")
		typed, entered := readHidden(keys)
		if fmt.Fprint(a.stderr, "\r\n"); !entered {
			return nil, refusal("nothing was written")
		}
		given, err := parseValues(typed, names[i:]) // one paste may answer all
		if err != nil {
			given, err = parseValues(typed, names[i:i+1])
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(values, given)
	}
	return values, nil
}

// readHidden reads up to a line break after which nothing more comes at once.
func readHidden(keys <-chan rune) (typed string, entered bool) {
	const pasteGap, controlC, controlD, controlU, backspace = 200 * time.Millisecond, 3, 4, 21, 127
	var runes []rune
	var pause <-chan time.Time
	for last := rune(0); len(runes) <= longestValue; {
		select {
		case <-pause:
			return string(runes), true
		case key, open := <-keys:
			switch pause = nil; {
			case !open, key == controlC, key == controlD:
				return string(runes), !open && (last == '\r' || last == '\n')
			case key == '\r', key == '\n':
				if pause = time.After(pasteGap); key != '\n' || last != '\r' {
					runes = append(runes, '\n')
				}
			case key == backspace, key == '\b':
				runes = runes[:max(len(runes)-1, 0)]
			case key == controlU:
				runes = nil
			default:
				runes = append(runes, key)
			}
			last = key
		}
	}
	return "", false
}
