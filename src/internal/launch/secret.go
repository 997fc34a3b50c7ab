package launch

import (
	"fmt"
	"maps"
	"slices"
	"strings"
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
	if d.Dialect.IsCredential("", d.URL) || hasTokenInPath(s.url().Path) {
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
			if r.name == "PWD" || d.leftToBridge(r.name) { // PWD alone is the working folder
				continue
			}
			words := nameWords(r.name)
			aboutSecret := len(words) > 0 && listed(aboutWords, words[len(words)-1])
			if namesSecret(r.name) || namesConnection(r.name) || inSlot[r.name] && !aboutSecret {
				sites = append(sites, argumentSite(i, r.name))
			}
		}
	}
	return sites
}

// variablesInSecretSlots names the placeholders that end the place of a secret
// in argument i.
func (d *Definition) variablesInSecretSlots(i int) map[string]bool {
	marked := d.Dialect.replace(d.Args[i], func(r reference) string { return variableMark + r.name + variableMark })
	names := map[string]bool{}
	for _, slot := range secretSlots(d.flagBefore(i), marked) {
		if rest, endsInOne := strings.CutSuffix(slot, variableMark); endsInOne {
			names[rest[strings.LastIndex(rest, variableMark)+1:]] = true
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

// hasTokenInPath spots the long random segment by which some hosted servers
// know their user. A UUID or a slug lacks its mix of cases and digits.
func hasTokenInPath(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(segment string) bool {
		return len(segment) >= 32 && consistsOf(segment, "_-=") && strings.Count(segment, "-") < 3 &&
			strings.ContainsAny(segment, "0123456789") && segment != strings.ToLower(segment) && segment != strings.ToUpper(segment)
	})
}
