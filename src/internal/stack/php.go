package stack

import "capscout/src/internal/catalog"

func readComposer(m *manifest) error {
	root, err := m.json()
	for _, required := range root.Get("require").Members() {
		m.add(catalog.Composer, required.Name, Strong)
	}
	for _, required := range root.Get("require-dev").Members() {
		m.add(catalog.Composer, required.Name, Medium)
	}
	return err
}
