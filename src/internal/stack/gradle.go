package stack

import (
	"strings"

	"capscout/src/internal/catalog"
)

// readGradle reads Groovy and Kotlin alike, without running either: it takes
// coordinates and catalog accessors wherever they are not being excluded or
// merely constrained.
func readGradle(m *manifest) error {
	tokens := tokenize(m.content, slashComments)
	var statement token // its first word, such as testImplementation
	depth, mutedAt := 0, 0
	for i, t := range tokens {
		previous := at(tokens, i-1)
		if previous.is("{") || previous.is(";") || t.line > previous.line && !previous.is(",") && !previous.is("(") && !previous.is("[") {
			statement = t
		}
		switch {
		case t.is("{"):
			if depth++; mutedAt == 0 && onlyConstrains(statement.text) {
				mutedAt = depth
			}
		case t.is("}"):
			if depth--; depth < mutedAt {
				mutedAt = 0
			}
		case mutedAt == 0 && !onlyConstrains(statement.text):
			m.addGradleDependency(tokens, i, gradleStrength(statement.text))
		}
	}
	return nil
}

func onlyConstrains(word string) bool {
	switch word[strings.LastIndexByte(word, '.')+1:] {
	case "exclude", "force", "constraints", "resolutionStrategy", "eachDependency", "dependencySubstitution", "dependencyManagement", "mavenBom":
		return true
	}
	return false
}

func gradleStrength(configuration string) Strength {
	switch lower := strings.ToLower(configuration); {
	case strings.Contains(lower, "test"), lower == "developmentonly", lower == "classpath", lower == "id", lower == "alias":
		return Medium
	case lower == "compileonly", lower == "optional":
		return Weak
	}
	return Strong
}

func (m *manifest) addGradleDependency(tokens []token, i int, strength Strength) {
	t, argument := tokens[i], at(tokens, i+1)
	if argument.is("(") {
		argument = at(tokens, i+2)
	}
	switch holder, accessor, _ := strings.Cut(strings.TrimPrefix(t.text, "rootProject."), "."); {
	case t.quoted && at(tokens, i+1).is(",") && at(tokens, i+2).quoted && at(tokens, i-1).is("(") && strings.Contains(t.text, ".") && !strings.Contains(t.text, ":"):
		m.add(catalog.Maven, coordinate(t.text+":"+tokens[i+2].text), strength)
	case t.quoted:
		m.add(catalog.Maven, coordinate(t.text), strength)
	case t.is("group") && at(tokens, i+4).is("name"):
		m.add(catalog.Maven, coordinate(assigned(tokens, i)+":"+assigned(tokens, i+4)), strength)
	case t.is("id") && argument.quoted:
		m.add(catalog.Maven, "plugin:"+argument.text, strength)
	case strings.HasSuffix(t.text, "findLibrary"):
		m.refer(catalog.Maven, gradleAlias(argument.text), "", strength)
	case strings.HasSuffix(t.text, "findBundle"):
		m.refer(catalog.Maven, gradleAlias("bundles."+argument.text), "", strength)
	case accessor != "" && holder != "projects":
		// A catalog can have any name, so every dotted word is tried.
		m.refer(catalog.Maven, gradleAlias(strings.TrimSuffix(strings.TrimSuffix(accessor, ".get"), ".asProvider")), "", strength)
	}
}

// coordinate returns the group:artifact of a string, if it is a dependency.
func coordinate(s string) string {
	group, rest, _ := strings.Cut(s, ":")
	artifact, _, _ := strings.Cut(rest, ":")
	artifact, _, _ = strings.Cut(artifact, "$") // a Scala version
	if group == "" || artifact == "" || strings.TrimLeftFunc(group+artifact, isNameRune) != "" || !strings.Contains(group, ".") && group != "mysql" {
		return ""
	}
	return group + ":" + artifact
}

// gradleAlias makes db-pg, db_pg and db.pg the same, as Gradle does.
func gradleAlias(alias string) string { return strings.Join(splitWords(alias), ".") }

func readVersionCatalog(m *manifest) error {
	var file struct {
		Libraries, Plugins map[string]any // a string, or a table
		Bundles            map[string][]string
	}
	err := m.toml(&file)
	for alias, entry := range file.Libraries {
		spec := tableText(entry, "module")
		if spec == "" {
			spec = tableText(entry, "group") + ":" + tableText(entry, "name")
		}
		m.share(catalog.Maven, gradleAlias(alias), strongUse(catalog.Maven, coordinate(spec)))
	}
	for alias, entry := range file.Plugins {
		id, _, _ := strings.Cut(tableText(entry, "id"), ":")
		m.share(catalog.Maven, gradleAlias("plugins."+alias), strongUse(catalog.Maven, "plugin:"+id))
	}
	for bundle, aliases := range file.Bundles {
		for _, alias := range aliases {
			if !strings.HasPrefix(gradleAlias(alias), "bundles.") { // Gradle reserves the word
				m.share(catalog.Maven, gradleAlias("bundles."+bundle), m.shared[name{catalog.Maven, gradleAlias(alias)}]...)
			}
		}
	}
	return err
}

// tableText returns a table's string at key, or the entry itself in its short form.
func tableText(entry any, key string) string {
	if table, ok := entry.(map[string]any); ok {
		entry = table[key]
	}
	s, _ := entry.(string)
	return s
}
