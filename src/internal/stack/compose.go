package stack

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"capscout/src/internal/catalog"
)

func readCompose(m *manifest) error {
	return m.visitYAML(func(key string, value *yaml.Node) {
		if key == "image" {
			m.addImage(scalar(value, ""), nil, Strong)
		}
	})
}

// readPipeline reads the CI systems alike: they differ in layout, but hardly in keys.
func readPipeline(m *manifest) error {
	return m.visitYAML(func(key string, value *yaml.Node) {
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
}

func (m *manifest) addAction(reference string) {
	if action, _, versioned := strings.Cut(reference, "@"); versioned {
		m.add(catalog.Action, action, Medium)
	}
}
