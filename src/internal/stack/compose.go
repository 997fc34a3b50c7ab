package stack

import (
	"cmp"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"

	"capscout/src/internal/catalog"
)

func readCompose(m *manifest) error {
	var document yaml.Node
	err := m.yaml(&document)
	visitKeys(&document, func(key string, value *yaml.Node) {
		if key == "image" {
			m.addImage(scalar(value, ""), nil, Strong)
		}
	})
	return err
}

// readPipeline reads the CI systems alike: they differ in layout, but hardly in keys.
func readPipeline(m *manifest) error {
	var document yaml.Node
	err := m.yaml(&document)
	visitKeys(&document, func(key string, value *yaml.Node) {
		switch key {
		case "image", "container":
			m.addImage(scalar(value, "name"), nil, Medium)
		case "uses", "task":
			m.addAction(value.Value)
		case "orbs":
			visitKeys(value, func(_ string, orb *yaml.Node) { m.addAction(orb.Value) })
		case "services":
			for i := 0; value.Kind == yaml.SequenceNode && i < len(value.Content); i++ {
				m.addImage(scalar(value.Content[i], "name"), nil, Medium)
			}
		}
	})
	return err
}

func (m *manifest) addAction(reference string) {
	if action, _, versioned := strings.Cut(reference, "@"); versioned {
		m.add(catalog.Action, action, Medium)
	}
}

// addImage takes the repository out of a reference such as
// ${REGISTRY:-docker.io}/library/postgres:16@sha256:...
func (m *manifest) addImage(reference string, variables map[string]string, strength Strength) {
	if strings.Contains(reference, "://") {
		return
	}
	expanded := expand(reference, variables)
	if expanded == "" || expanded[0] == ':' {
		// The image is named in .env, which is never read, but ${POSTGRES_IMAGE} says enough.
		expanded = os.Expand(reference, func(variable string) string { return variable })
	}
	reference, _, _ = strings.Cut(expanded, "@")
	start := strings.LastIndexByte(reference, '/') + 1
	last, _, _ := strings.Cut(reference[start:], ":")
	if image := strings.TrimLeft(reference[:start]+last, "/"); !strings.ContainsAny(image, " {") {
		m.add(catalog.Image, image, strength)
	}
}

// expand fills in each variable with its given value, else its default.
func expand(s string, variables map[string]string) string {
	return os.Expand(s, func(expression string) string {
		variable, fallback, _ := strings.Cut(expression, "-")
		return cmp.Or(variables[strings.TrimSuffix(variable, ":")], fallback)
	})
}
