package config

import (
	"cmp"
	"slices"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/diag"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// The file may be another plugin's, so an unknown key is legal. It is a mistake
// only when it nearly spells one of ours, and would change an answer.

// mistaken is a choice that cannot be followed. Nothing is picked in its place.
func mistaken(problem diag.Problem) Choice { return Choice{Mistake: problem} }

func misspelt(member source.Member, right string) diag.Problem {
	return member.Problemf("the key %s is not read", text.Quote(member.Name)).Advise("rename it to %s, or remove it", text.Quote(right))
}

// nearKeys returns the members whose names nearly spell right.
func nearKeys(object source.Node, right string, mistakes int) []source.Member {
	return slices.DeleteFunc(object.Members(), func(m source.Member) bool {
		return m.Name == right || m.IsNull() || !text.Resembles(m.Name, right, mistakes)
	})
}

func isChoice(node source.Node) bool { return node.Get("via").Exists() }

// misplacedChoices finds choices under a misspelling of their key.
func misplacedChoices(root source.Node) error {
	for _, member := range nearKeys(root, choicesKey, 3) {
		holdsChoice := slices.ContainsFunc(member.Members(), func(m source.Member) bool { return isChoice(m.Node) || m.Text() == string(None) })
		if holdsChoice {
			return member.Problemf("the key %s is not read", text.Quote(member.Name)).Advise("put its choices under %q", choicesKey)
		}
	}
	return nil
}

// textMistake finds the first of an object's keys that is misspelt or holds no string.
func textMistake(object source.Node, keys ...string) (diag.Problem, bool) {
	for _, key := range keys {
		if value := object.Get(key); !value.IsNull() && !value.IsString() {
			return value.Problemf("%q must be a string", key).Advise("write one name, in quotes"), true
		} else if near := nearKeys(object, key, 1); value.IsNull() && len(near) > 0 {
			return misspelt(near[0], key), true
		}
	}
	return diag.Problem{}, false
}

// choiceMistake finds what is wrong with a choice, whatever its capability.
func choiceMistake(node source.Node) (diag.Problem, bool) {
	const advice = "write existing-mcp, companion-plugin, add-mcp, builtin-markdown or none"
	keys := map[Via][]string{ExistingServer: {"alias", "tool"}, CompanionPlugin: {"plugin"}, AddServer: {"server"}, Markdown: nil, None: nil}
	via := node.Get("via")
	own, known := keys[Via(via.Text())]
	switch problem, found := textMistake(node, append(own, "via")...); {
	case found:
		return problem, true
	case !node.IsObject():
		return node.Problemf("a choice must be an object").Advise(`write it as {"via": "none"}, or choose again`), true
	case via.IsNull():
		return node.Problemf(`this choice has no "via"`).Advise("add one, or choose again"), true
	case !known:
		hint := text.DidYouMean(via.Text(), []string{string(ExistingServer), string(CompanionPlugin), string(AddServer), string(Markdown), string(None)})
		return via.Problemf("%s is not a via%s", text.Quote(via.Text()), hint).Advise(advice), true
	}
	return diag.Problem{}, false
}

// Vet finds the mistakes that only the definitions show. One that hides a choice
// takes that choice's place. The others are returned.
func (c Config) Vet(defined catalog.Capabilities) (warnings diag.Problems) {
	saved, isDefined := c.root.Get(choicesKey), map[string]bool{}
	for _, name := range defined.Names() {
		isDefined[name] = true
	}
	foreign := slices.DeleteFunc(saved.Members(), func(m source.Member) bool { return isDefined[m.Name] || m.IsNull() })
	outside := slices.DeleteFunc(c.root.Members(), func(m source.Member) bool { return !isChoice(m.Node) })
	for _, capability := range defined.All {
		choice, chosen := c.Choices[capability.Name]
		problem, found := strayChoice(capability.Name, foreign, outside)
		switch {
		case found && chosen:
			warnings = append(warnings, problem)
			fallthrough
		case chosen:
			problem, found = roleMistake(saved.Get(capability.Name), choice, capability.Roles)
		case !found:
			problem, found = c.adapterMistake(capability)
		}
		if found {
			c.Choices[capability.Name] = mistaken(problem)
		}
	}
	if problem, found := c.aggregatorMistake(); found {
		warnings = append(warnings, problem)
	}
	return warnings
}

// strayChoice finds a capability's choice under a wrong name, or outside "capabilities".
func strayChoice(name string, foreign, outside []source.Member) (diag.Problem, bool) {
	for _, member := range foreign {
		// Another first letter makes another word, as in gmail-send, which some
		// other project may define.
		opensAlike := strings.HasPrefix(text.Letters(member.Name), strings.ToLower(name[:1])) || len(member.Name) != len(name)
		if text.Resembles(member.Name, name, 0) || opensAlike && text.Resembles(member.Name, name, 1) || sortedLetters(member.Name) == sortedLetters(name) {
			return misspelt(member, name), true
		}
	}
	for _, member := range outside {
		if text.Resembles(member.Name, name, 0) {
			return member.Problemf("the choice %s is not read here", text.Quote(member.Name)).Advise("move it under %q", choicesKey), true
		}
	}
	return diag.Problem{}, false
}

// sortedLetters is the same for swapped letters, and for swapped words.
func sortedLetters(name string) string {
	return string(slices.Sorted(slices.Values([]rune(text.Letters(name)))))
}

// roleMistake finds a role whose tool is saved in a way that is not read, so that
// the best match would be called instead.
func roleMistake(node source.Node, choice Choice, roles []string) (diag.Problem, bool) {
	if choice.Via != ExistingServer || len(roles) == 1 && choice.Pick("").Tool != "" {
		return diag.Problem{}, false
	}
	for _, role := range roles {
		if choice.Pick(role).Tool != "" {
			continue
		}
		if problem, found := textMistake(node, role+"-tool"); found {
			return problem, true
		}
		if problem, found := textMistake(node.Get(role), "alias", "tool"); found {
			return problem, true
		}
		if own := node.Get(role); !own.IsNull() && !own.Get("alias").IsString() {
			return own.Problemf("the role %s names no server", text.Quote(role)).Advise(`write it as {"alias": "SERVER", "tool": "TOOL"}`), true
		}
		for _, member := range nearKeys(node, role, 1) {
			if member.IsObject() && !slices.Contains(roles, member.Name) {
				return misspelt(member, role), true
			}
		}
	}
	return diag.Problem{}, false
}

// adapterMistake leaves alone a value that is nothing like our servers', since the
// file's owner may have adapters of its own.
func (c Config) adapterMistake(capability catalog.Capability) (diag.Problem, bool) {
	key := capability.AdapterSetting
	if key == "" {
		return diag.Problem{}, false
	}
	meant := func(value source.Node) string {
		if i := slices.IndexFunc(capability.Servers, func(id string) bool { return text.Resembles(value.Text(), id, 1+len(id)/8) }); i >= 0 {
			return capability.Servers[i]
		}
		return ""
	}
	switch value := c.root.Get(key); {
	case value.IsNull():
		for _, member := range nearKeys(c.root, key, 1) {
			if meant(member.Node) != "" {
				return misspelt(member, key), true
			}
		}
	case !value.IsString():
		return value.Problemf("%s must be a string", text.Quote(key)).Advise("write one of %s in quotes, or remove it", cmp.Or(text.Some(capability.Servers, 5), "its servers")), true
	case meant(value) != "" && !slices.Contains(capability.Servers, c.Adapter(key)):
		return value.Problemf("%s is %s, which is no adapter", text.Quote(key), text.Quote(value.Text())).Advise("write %s", text.Quote(meant(value))), true
	}
	return diag.Problem{}, false
}

func (c Config) aggregatorMistake() (diag.Problem, bool) {
	node := c.root.Get(aggregatorKey)
	if near := nearKeys(c.root, aggregatorKey, 2); node.IsNull() && len(near) > 0 {
		return misspelt(near[0], aggregatorKey), true
	}
	if !node.IsNull() && !node.IsObject() {
		return node.Problemf("%q must be an object", aggregatorKey).Advise(`write it as {"alias": "SERVER"}`), true
	}
	return textMistake(node, "alias")
}
