package stack

import (
	"cmp"
	"encoding/xml"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"capscout/src/internal/catalog"
)

// pom is a project or one of its profiles. dependencyManagement is left out: it
// sets versions, often of packages that only others depend on.
type pom struct {
	Dependencies []artifact `xml:"dependencies>dependency"`
	Plugins      []artifact `xml:"build>plugins>plugin"`
	Profiles     []pom      `xml:"profiles>profile"`
	Properties   struct {
		All []struct {
			XMLName xml.Name
			Value   string `xml:",chardata"`
		} `xml:",any"`
	} `xml:"properties"`
}

// properties are a POM's, by name.
type properties map[string]string

// with adds a POM's own, which win.
func (p properties) with(project pom) properties {
	all := properties{}
	maps.Copy(all, p)
	for _, property := range project.Properties.All {
		all[property.XMLName.Local] = strings.TrimSpace(property.Value)
	}
	return all
}

// fill replaces each ${name}, and those in its value, as far as a name could be long.
func (p properties) fill(value string) string {
	const mostRounds, longestName = 4, 256
	for round := 0; round < mostRounds && strings.Contains(value, "${") && len(value) < longestName; round++ {
		value = os.Expand(value, func(name string) string { return cmp.Or(p[name], "${"+name+"}") })
	}
	return strings.TrimSpace(value)
}

// inheritedProperties reads the POMs in the folders above, up to the project's root.
func (m *manifest) inheritedProperties() (found properties) {
	for up := strings.Count(m.file, "/"); up > 0 && strings.Contains(m.content, "<parent>"); up-- {
		parent := manifest{path: filepath.Join(m.path, strings.Repeat("../", up+1), "pom.xml")}
		var project pom
		if parent.content, _ = readText(parent.path); parent.xml(&project) == nil { // its own reading reports a fault
			found = found.with(project)
		}
	}
	return found
}

type artifact struct {
	Group        string     `xml:"groupId"`
	ID           string     `xml:"artifactId"`
	Scope        string     `xml:"scope"`
	Optional     string     `xml:"optional"`
	Dependencies []artifact `xml:"dependencies>dependency"` // of a plugin
}

func readPOM(m *manifest) error {
	var project pom
	err := m.xml(&project)
	var inherited properties
	if strings.Contains(m.content, "Id>${") || strings.Contains(m.content, "scope>${") || strings.Contains(m.content, "}</artifactId>") {
		inherited = m.inheritedProperties()
	}
	m.addPOM(project, inherited, Strong)
	return err
}

func (m *manifest) addPOM(project pom, known properties, limit Strength) {
	known = known.with(project)
	m.addArtifacts(project.Dependencies, known, limit)
	m.addArtifacts(project.Plugins, known, Medium)
	for _, profile := range project.Profiles {
		m.addPOM(profile, known, Medium)
	}
}

func (m *manifest) addArtifacts(artifacts []artifact, known properties, limit Strength) {
	for _, a := range artifacts {
		strength := limit
		if known.fill(a.Optional) == "true" {
			strength = Weak
		} else if known.fill(a.Scope) == "test" {
			strength = Medium
		}
		m.add(catalog.Maven, known.fill(a.Group)+":"+known.fill(a.ID), strength)
		m.addArtifacts(a.Dependencies, known, Medium)
	}
}
