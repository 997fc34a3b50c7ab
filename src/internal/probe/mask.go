package probe

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"capscout/src/internal/launch"
	"capscout/src/internal/secret"
)

// shortestMasked spares the likes of "true" and "8080".
const shortestMasked = 6

// masker hides what a server repeats from its entry in a description, as some
// do with their connection string. Any value could be the secret, so all go.
// So do the credentials in environ, which a server inherits.
func masker(entry launch.Definition, environ []string) *strings.Replacer {
	values := slices.Concat(slices.Collect(maps.Values(entry.Env)), slices.Collect(maps.Values(entry.Headers)), entry.Args, []string{entry.URL})
	for _, variable := range environ {
		if name, value, _ := strings.Cut(variable, "="); secret.IsCredential(name, value) {
			values = append(values, value)
		}
	}
	var pieces []string
	for _, value := range values {
		decoded, _ := url.PathUnescape(value) // empty when there is nothing to decode to
		pieces = append(pieces, value)
		pieces = append(pieces, strings.FieldsFunc(value+" "+decoded, func(r rune) bool { return strings.ContainsRune(` =:/@?&,;"'`, r) })...)
	}
	// The replacer prefers earlier pairs, and a whole value must beat its parts.
	slices.SortFunc(pieces, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, piece := range pieces {
		if len(piece) >= shortestMasked {
			pairs = append(pairs, piece, "***")
		}
	}
	return strings.NewReplacer(pairs...)
}
