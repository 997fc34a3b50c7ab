package launch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"capscout/src/internal/secret"
)

// SecretSite says where in an entry a secret sits, and never what it is.
type SecretSite struct {
	Place         string // such as "env API_KEY" or "argument 3"
	Variable      string // the variable that holds it, or could
	OnCommandLine bool
}

// InlineSecrets finds the credentials that are written out in the entry.
func (s Spec) InlineSecrets() []SecretSite {
	d := s.definition()
	var sites []SecretSite
	check := func(name, value string, site SecretSite) {
		if d.Dialect.IsCredential(name, value) {
			sites = append(sites, site)
		}
	}
	check("", d.Command, SecretSite{Place: "the command", OnCommandLine: true})
	for i, arg := range d.Args {
		check(d.flagBefore(i), arg, argumentSite(i, ""))
	}
	for _, key := range slices.Sorted(maps.Keys(d.Env)) {
		check(key, d.Env[key], SecretSite{Place: "env " + maskKey(key), Variable: leadingName(maskKey(key))})
	}
	if d.Dialect.IsCredential("", d.URL) || secret.HasTokenInPath(s.url().Path) {
		sites = append(sites, SecretSite{Place: "the URL"})
	}
	for _, key := range slices.Sorted(maps.Keys(d.Headers)) {
		check(key, d.Headers[key], SecretSite{Place: "header " + maskKey(key)})
	}
	for _, key := range slices.Sorted(maps.Keys(d.Extra)) {
		check(key, strings.Trim(d.Extra[key], `"`), SecretSite{Place: "the key " + maskKey(key)})
	}
	return sites
}

// SecretsInArgs finds the placeholders that put a secret on the command line,
// where every user of the machine can read it.
func (s Spec) SecretsInArgs() []SecretSite {
	d := s.definition()
	var sites []SecretSite
	for i, arg := range d.Args {
		inSlot := d.variablesInSecretSlots(i)
		for _, r := range d.Dialect.references(arg) {
			if r.name == "PWD" || s.leftToBridge(r.name) { // PWD alone is the working folder
				continue
			}
			if secret.NamesSecret(r.name) || secret.NamesConnection(r.name) || inSlot[r.name] && !secret.NamesFact(r.name) {
				sites = append(sites, argumentSite(i, r.name))
			}
		}
	}
	return sites
}

// variablesInSecretSlots names the placeholders that end the place of a secret
// in argument i.
func (d *Definition) variablesInSecretSlots(i int) map[string]bool {
	marked := d.Dialect.replace(d.Args[i], func(r reference) string { return secret.Mark + r.name + secret.Mark })
	names := map[string]bool{}
	for _, slot := range secret.Slots(d.flagBefore(i), marked) {
		if rest, endsInOne := strings.CutSuffix(slot, secret.Mark); endsInOne {
			names[rest[strings.LastIndex(rest, secret.Mark)+1:]] = true
		}
	}
	return names
}

func argumentSite(i int, variable string) SecretSite {
	return SecretSite{Place: fmt.Sprintf("argument %d", i+1), Variable: variable, OnCommandLine: true}
}

// flagBefore returns the flag whose value argument i would be.
func (d *Definition) flagBefore(i int) string {
	if i == 0 || strings.HasPrefix(d.Args[i], "-") || !strings.HasPrefix(d.Args[i-1], "-") || strings.Contains(d.Args[i-1], "=") {
		return ""
	}
	return d.Args[i-1]
}

// IsCredential reports whether value, kept under name, holds a literal secret.
// A placeholder is none, but its default can be, as in ${API_KEY:-abc}.
func (d Dialect) IsCredential(name, value string) bool {
	marked := d.replace(value, func(r reference) string {
		if r.written == value && r.fallback != "" && secret.NamesSecret(r.name) {
			name = r.name
		}
		return cmp.Or(r.fallback, secret.Mark)
	})
	return secret.IsCredential(name, marked)
}
