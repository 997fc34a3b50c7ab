package catalog

import (
	_ "embed"
	"sync"

	"github.com/BurntSushi/toml"
)

// Technology is something that a project can use and a server can serve.
type Technology struct {
	ID      string    `toml:"id"`
	Name    string    `toml:"name"`
	Signals Signals   `toml:"signals"`
	Implied []Implied `toml:"implied"`
}

// Implied is a library that uses a technology by default, unless the project
// names one of its other back ends.
type Implied struct {
	Kind   SignalKind `toml:"kind"`
	Names  string     `toml:"names"`
	Unless string     `toml:"unless"`
}

// Signals holds, for each kind of name, patterns between spaces. One string
// parses several times faster than an array. technologies.toml explains them.
type Signals map[SignalKind]string

// SignalKind is the namespace that a name belongs to.
type SignalKind string

// The package registries.
const (
	NPM      SignalKind = "npm"
	NuGet    SignalKind = "nuget"
	PyPI     SignalKind = "pypi"
	GoModule SignalKind = "go"
	Maven    SignalKind = "maven"
	Crate    SignalKind = "cargo"
	Gem      SignalKind = "gem"
	Composer SignalKind = "composer"
)

// The other kinds of name.
const (
	Word     SignalKind = "word"     // one word of a package's name, in any registry
	Feature  SignalKind = "feature"  // a Cargo feature or a Python extra
	Image    SignalKind = "image"    // a container image or a Helm chart
	System   SignalKind = "system"   // an operating system package or a PHP extension
	Provider SignalKind = "provider" // a Terraform provider, backend or resource type
	Action   SignalKind = "action"   // a CI action, orb or task
	Driver   SignalKind = "driver"   // a database that configuration names
	Resource SignalKind = "resource" // a Kubernetes API group, or a schema
	File     SignalKind = "file"     // a marker file
	Folder   SignalKind = "folder"   // a marker folder at the project root
)

//go:embed data/technologies.toml
var technologiesTOML string

type technologyFile struct {
	Neutral      Signals      `toml:"neutral"`
	Technologies []Technology `toml:"technology"`
}

var technologyData = sync.OnceValue(func() (data technologyFile) {
	if _, err := toml.Decode(technologiesTOML, &data); err != nil {
		panic(err) // the file is embedded, and every stack test parses it
	}
	return data
})

// Technologies returns every technology that can be detected.
func Technologies() []Technology { return technologyData().Technologies }

// NeutralSignals returns the names that show nothing, whatever words they hold.
func NeutralSignals() Signals { return technologyData().Neutral }
