package stack

import (
	"slices"
	"strings"

	"capscout/src/internal/catalog"
)

// readGems reads a Gemfile or a gemspec, without running it.
func readGems(m *manifest) error {
	blocks := []Strength{Strong}
	inComment := false
	for line := range codeLines(m.content) {
		if inComment = line == "=begin" || inComment && line != "=end"; inComment {
			continue
		}
		tokens := tokenize(line, hashComments)
		strength := min(blocks[len(blocks)-1], gemGroupStrength(tokens))
		m.addGem(tokens, strength)
		switch first := at(tokens, 0); {
		case first.is("end") && len(blocks) > 1:
			blocks = blocks[:len(blocks)-1]
		case at(tokens, len(tokens)-1).is("end"): // a block on one line
		case first.is("if"), first.is("unless"), first.is("case"), first.is("begin"), slices.ContainsFunc(tokens, func(t token) bool { return t.is("do") }):
			blocks = append(blocks, strength)
		}
	}
	return nil
}

// gemGroupStrength reads `group :test do`, and `gem "x", group: :test`.
func gemGroupStrength(tokens []token) Strength {
	start := slices.IndexFunc(tokens, func(t token) bool { return t.is("group") || t.is("groups") })
	if start < 0 {
		return Strong
	}
	has := func(word string) bool {
		return slices.ContainsFunc(tokens[start:], func(t token) bool { return t.text == word })
	}
	switch {
	case has("optional") && has("true"):
		return Weak
	case !has("production") && (has("development") || has("test")):
		return Medium
	}
	return Strong
}

func (m *manifest) addGem(tokens []token, strength Strength) {
	for i, t := range tokens {
		method := t.text[strings.LastIndexByte(t.text, '.')+1:]
		if t.quoted || !slices.Contains([]string{"gem", "add_dependency", "add_runtime_dependency", "add_development_dependency"}, method) {
			continue
		}
		if method == "add_development_dependency" {
			strength = Medium
		}
		rest := tokens[i+1:]
		if at(rest, 0).is("(") {
			rest = rest[1:]
		}
		switch {
		case at(rest, 0).quoted:
			m.add(catalog.Gem, rest[0].text, strength)
		case at(rest, 0).is("%"): // %q<name>, as generated gemspecs have it
			m.add(catalog.Gem, at(rest, 3).text, strength)
		}
	}
}
