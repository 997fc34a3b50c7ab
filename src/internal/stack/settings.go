package stack

import (
	"strings"

	"capscout/src/internal/catalog"
)

// These files name a database where no package does: SQLite ships with Python,
// and PHP's drivers with PHP. Only the engine's name is taken from them.

func readPrisma(m *manifest) error {
	tokens := tokenize(m.content, slashComments)
	for i, t := range tokens {
		if t.is("provider") { // a generator has one too, which is no database
			m.addDriver(assigned(tokens, i), Strong)
		}
	}
	return nil
}

func readDjangoSettings(m *manifest) error {
	if !strings.Contains(m.content, ".db.backends.") {
		return nil
	}
	for _, t := range tokenize(m.content, hashComments) {
		if _, engine, found := strings.Cut(t.text, ".db.backends."); found && t.quoted {
			m.addDriver(engine, Medium)
		}
	}
	return nil
}

// readLaravelDatabase takes only the default connection, because the stock file
// describes every database.
func readLaravelDatabase(m *manifest) error {
	tokens := tokenize(m.content, hashComments|slashComments)
	for i, t := range tokens {
		if t.text == "DB_CONNECTION" && at(tokens, i+1).is(",") {
			m.addDriver(at(tokens, i+2).text, Medium)
		}
	}
	return nil
}

func readPHPUnit(m *manifest) error {
	type setting struct {
		Name  string `xml:"name,attr"`
		Value string `xml:"value,attr"`
	}
	var config struct {
		Env    []setting `xml:"php>env"`
		Server []setting `xml:"php>server"`
	}
	err := m.xml(&config)
	for _, s := range append(config.Env, config.Server...) {
		if s.Name == "DB_CONNECTION" {
			m.addDriver(s.Value, Medium)
		}
	}
	return err
}

// readDatabaseSettings reads by line, because Rails' file is a template.
func readDatabaseSettings(m *manifest) error {
	for key, value := range yamlLines(m.content) {
		if key == "adapter" || key == "driver" || key == "engine" {
			m.addDriver(value, Strong)
		}
	}
	return nil
}

// addDriver refuses anything longer than a name: an address may hold a password.
func (m *manifest) addDriver(engine string, strength Strength) {
	if strings.TrimLeftFunc(engine, isNameRune) == "" {
		m.add(catalog.Driver, engine, strength)
	}
}
