package stack

import (
	"strings"

	"capscout/src/internal/catalog"
)

// pom is a project or one of its profiles. dependencyManagement is left out: it
// sets versions, often of packages that only others depend on.
type pom struct {
	Dependencies []artifact `xml:"dependencies>dependency"`
	Plugins      []artifact `xml:"build>plugins>plugin"`
	Profiles     []pom      `xml:"profiles>profile"`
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
	m.addPOM(project, Strong)
	return err
}

func (m *manifest) addPOM(project pom, limit Strength) {
	m.addArtifacts(project.Dependencies, limit)
	m.addArtifacts(project.Plugins, Medium)
	for _, profile := range project.Profiles {
		m.addPOM(profile, Medium)
	}
}

func (m *manifest) addArtifacts(artifacts []artifact, limit Strength) {
	for _, a := range artifacts {
		strength := limit
		if strings.TrimSpace(a.Optional) == "true" {
			strength = Weak
		} else if strings.TrimSpace(a.Scope) == "test" {
			strength = Medium
		}
		m.add(catalog.Maven, strings.TrimSpace(a.Group)+":"+strings.TrimSpace(a.ID), strength)
		m.addArtifacts(a.Dependencies, Medium)
	}
}
