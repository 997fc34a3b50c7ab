package stack

import (
	"path"
	"slices"
	"strings"
)

func isRequirements(dir, base string) bool {
	return (strings.Contains(base, "requirements") || strings.HasSuffix(dir, "requirements/") || base == "reqs.txt") && !strings.Contains(base, "constraints")
}

// pin is a line of a requirements file, with the comments up to the next.
type pin struct {
	requirement string
	comments    []string
}

// transitive reads the "via" notes of pip-compile and uv, which name a file
// for what was asked for and only packages for what came along.
func (p pin) transitive() bool {
	via := slices.Index(p.comments, "via")
	return via == 0 && !slices.ContainsFunc(p.comments, func(word string) bool { return word == "-r" || word[0] == '(' })
}

func readRequirements(m *manifest) error {
	var pins []pin
	for line := range strings.Lines(m.content) {
		code, comment, _ := strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
		if code = strings.TrimSpace(code); code != "" && !strings.HasPrefix(code, "--hash") {
			pins = append(pins, pin{requirement: code})
		}
		if last := len(pins) - 1; last >= 0 {
			pins[last].comments = append(pins[last].comments, strings.Fields(comment)...)
		}
	}
	strength := Strong
	if slices.ContainsFunc(splitWords(strings.ToLower(path.Base(m.file))), isDevelopmentWord) {
		strength = Medium
	}
	for _, p := range pins {
		if !p.transitive() {
			m.addRequirements(strength, p.requirement)
		}
	}
	return nil
}

// readSetupPy cannot run the script, so it takes the strings inside whatever is
// assigned to a name such as install_requires or extras_require.
func readSetupPy(m *manifest) error {
	var strength Strength
	var previous token
	depth, start := 0, 0
	tokens := tokenize(m.content, hashComments)
	for i, t := range tokens {
		switch {
		case t.is("=") && strength == 0:
			strength, start = setupStrength(previous.text), depth
		case t.is("("), t.is("["), t.is("{"):
			depth++
		case t.is(")"), t.is("]"), t.is("}"):
			if depth--; depth <= start {
				strength = 0
			}
		case depth == start && (t.is(",") || t.line > previous.line):
			strength = 0
		case t.quoted && strength != 0 && depth > start && !at(tokens, i+1).is(":"):
			m.addRequirements(strength, t.text)
		}
		previous = t
	}
	return nil
}

// setupStrength is 0 for a setting that lists no requirements.
func setupStrength(setting string) Strength {
	switch setting = strings.ToLower(setting); {
	case strings.Contains(setting, "extras"):
		return Weak
	case !strings.Contains(setting, "require") && !strings.Contains(setting, "dependencies"):
		return 0
	case slices.ContainsFunc(splitWords(setting), isDevelopmentWord):
		return Medium
	}
	return Strong
}

func readSetupCfg(m *manifest) error {
	var section string
	var strength Strength
	for line := range strings.Lines(m.content) {
		line, _, _ = strings.Cut(line, "#")
		key, value, isSetting := strings.Cut(line, "=")
		switch {
		case strings.HasPrefix(line, "["):
			section, strength = strings.Trim(line, "[] \n"), 0
			continue
		case !isSetting || line[0] == ' ' || line[0] == '\t':
			value = line
		case section == "options":
			strength = setupStrength(key)
		case section == "options.extras_require":
			strength = Weak
		}
		if strength != 0 {
			m.addRequirements(strength, value)
		}
	}
	return nil
}
