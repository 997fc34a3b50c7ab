package stack

import (
	"cmp"
	"os"
	"strings"

	"capscout/src/internal/catalog"
)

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
