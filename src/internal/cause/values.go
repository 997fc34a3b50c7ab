package cause

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"capscout/src/internal/host"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/secret"
	"capscout/src/internal/source"
)

// grammar is what a capture of each name must look like. Any other is not shown.
func grammar(capture string) string {
	return map[string]string{
		"module":   `(@[a-z][\w.-]{0,40}/)?[a-zA-Z_][\w.+-]{0,60}`,
		"path":     `(~|\.\.?|[A-Z]:)?([/\\][\w@.+-]{1,60}){1,16}`,
		"variable": `[A-Z][A-Z0-9_]{1,60}`,
		"flag":     `--?[a-zA-Z][a-z-]{0,30}`,
		"version":  `[<>=^~]{0,2}\d{1,3}(\.\d{1,3}){0,2}`,
		"port":     `\d{1,5}`,
		"status":   `\d{3}`,
	}[capture]
}

// shortestSecret spares the likes of "true" and "8080".
const shortestSecret = 6

// shown returns a capture if it passes its grammar and holds nothing that the
// server was given, any of which may be a secret.
func (s Scene) shown(capture, value string, given host.Handover) string {
	secrets := slices.Concat(slices.Collect(maps.Values(given.Entry.Env)), slices.Collect(maps.Values(given.Entry.Headers)))
	if capture == "module" || capture == "path" {
		secrets = append(secrets, given.Entry.Args...)
	}
	for _, pair := range given.Environ() {
		if name, own, _ := strings.Cut(pair, "="); secret.IsCredential(name, own) {
			secrets = append(secrets, own)
		}
	}
	for piece := range strings.FieldsFuncSeq(strings.Join(secrets, " "), func(r rune) bool { return strings.ContainsRune(` =:@?&,;"'`, r) }) {
		if len(piece) >= shortestSecret && strings.Contains(value, piece) {
			return ""
		}
	}
	if capture == "path" && filepath.IsAbs(value) {
		if inside, within := machine.Within(s.Machine.Home, value); within {
			value = "~/" + filepath.ToSlash(inside)
		}
	}
	// npx names its folders by a hash, which would pass for a token.
	plain := regexp.MustCompile(`_npx[/\\][0-9a-f]{16}\b`).ReplaceAllString(value, "_npx")
	if !regexp.MustCompile(`^(?:`+grammar(capture)+`)$`).MatchString(value) || secret.Resembles(plain) {
		return ""
	}
	return value
}

// credentials reports whether a hosted entry sends one, and the variables that it is from.
func (s Scene) credentials(expanded launch.Definition) (variables []string, sends bool) {
	for _, p := range s.Server.Launch.Placeholders() {
		if p.Part == launch.Header && secret.NamesSecret(p.Key) || secret.NamesSecret(p.Name) {
			variables = append(variables, p.Name)
		}
	}
	for _, b := range s.Server.Launch.Unseal().Bindings {
		if secret.NamesSecret(b.Header) || secret.NamesSecret(b.Variable) {
			variables = append(variables, b.Variable)
		}
	}
	sends = len(variables) > 0 || len(secret.Slots("url", expanded.URL)) > 0 || slices.ContainsFunc(slices.Collect(maps.Keys(expanded.Headers)), secret.NamesSecret) ||
		s.Host.FurtherKey(s.Machine, s.Server, s.Host.Client.HelperKey) != ""
	return s.Server.Launch.Shown(variables), sends
}

// node returns the version of Node.js that ran, and the major version that the
// package asks for. Either may be unknown.
func (s Scene) node(words string, entry launch.Definition) (have string, wanted int) {
	find := func(in, sign string) string {
		return append(regexp.MustCompile(sign).FindStringSubmatch(in), "", "")[1]
	}
	const lowest = `(?:>=|\^|~)? ?v?(\d{1,3})`
	asked := find(words, `required: \{ ?"?node"?: ?['"]`+lowest)
	for _, word := range append([]string{entry.Command}, entry.Args...) {
		if asked != "" || !slices.Contains([]string{".js", ".mjs", ".cjs", ".ts"}, filepath.Ext(word)) {
			continue
		}
		for _, dir := range machine.Ancestors(filepath.Dir(s.Machine.Abs(word))) {
			if manifest, err := source.JSON(filepath.Join(dir, "package.json"), source.Strict); err == nil && manifest.Exists() {
				asked = find(manifest.Get("engines", "node").Text(), "^"+lowest)
				break
			}
		}
	}
	wanted, _ = strconv.Atoi(asked)
	const version = `v(\d{1,3}\.\d{1,3}\.\d{1,3})`
	have = find(words, `(?:Node\.js |current: \{ ?"?node"?: ?['"])`+version)
	if have == "" && s.NodeVersion != nil && (wanted > 0 || strings.Contains(words, "Error")) {
		have = find(s.NodeVersion(), "^"+version)
	}
	return have, wanted
}
