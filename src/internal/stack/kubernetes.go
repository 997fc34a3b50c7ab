package stack

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/catalog"
)

func (m *manifest) addKubernetesObjects() {
	for document := range strings.SplitSeq(m.content, "\n---") {
		if version, kind := topValue(document, "apiVersion"), topValue(document, "kind"); version != "" && kind != "" {
			m.add(catalog.Resource, version+":"+kind, Strong)
		}
	}
}

// topValue returns the first word after a key that starts a line.
func topValue(document, key string) string {
	_, rest, _ := strings.Cut("\n"+document, "\n"+key+":")
	line, _, _ := strings.Cut(rest, "\n")
	word, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	return unquote(word)
}

func (m *manifest) addImageLines(strength Strength, keys ...string) {
	for key, value := range yamlLines(m.content) {
		if slices.Contains(keys, key) {
			// A template's tag does not hide the name before it.
			value, _, _ = strings.Cut(value, ":{{")
			m.addImage(value, nil, strength)
		}
	}
}

func readChart(m *manifest) error {
	var chart struct {
		Name, Version string
		Dependencies  []struct{ Name, Condition string }
	}
	err := m.yaml(&chart)
	if chart.Name != "" || chart.Version != "" || hasTopKey(m.content, "apiVersion") {
		m.add(catalog.Resource, "helm:chart", Strong)
	}
	for _, dependency := range chart.Dependencies {
		strength := Strong
		if dependency.Condition != "" {
			strength = Medium
		}
		m.addImage(dependency.Name, nil, strength)
	}
	return err
}

// readHelmValues counts for less than a manifest, since a value may be switched off.
func readHelmValues(m *manifest) error {
	if exists(filepath.Join(filepath.Dir(m.path), "Chart.yaml")) {
		m.addImageLines(Medium, "image", "repository")
	}
	return nil
}

func readKustomization(m *manifest) error {
	var kustomization struct {
		Images []struct {
			Name    string
			NewName string `yaml:"newName"`
		}
		Charts []struct{ Name string } `yaml:"helmCharts"`
	}
	err := m.yaml(&kustomization)
	for _, image := range kustomization.Images {
		m.addImage(cmp.Or(image.NewName, image.Name), nil, Strong)
	}
	for _, chart := range kustomization.Charts {
		m.addImage(chart.Name, nil, Strong)
	}
	return err
}
