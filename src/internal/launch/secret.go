package launch

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// SecretSite says where in an entry a secret sits, and never what it is.
type SecretSite struct {
	Place    string // such as "env API_KEY" or "argument 3"
	Variable string // the variable that holds it, or could
}

// InlineSecrets finds the credentials that are written out in the entry.
func (s Spec) InlineSecrets() []SecretSite {
	d := s.definition()
	var sites []SecretSite
	check := func(place, name, value string) {
		if d.Dialect.IsCredential(name, value) {
			sites = append(sites, SecretSite{Place: place})
		}
	}
	check("the command", "", d.Command)
	for i, arg := range d.Args {
		check(fmt.Sprintf("argument %d", i+1), d.flagBefore(i), arg)
	}
	for _, key := range slices.Sorted(maps.Keys(d.Env)) {
		if d.Dialect.IsCredential(key, d.Env[key]) {
			sites = append(sites, SecretSite{Place: "env " + maskKey(key), Variable: leadingName(maskKey(key))})
		}
	}
	if d.Dialect.IsCredential("", d.URL) || hasTokenInPath(s.url().Path) {
		sites = append(sites, SecretSite{Place: "the URL"})
	}
	for _, key := range slices.Sorted(maps.Keys(d.Headers)) {
		check("header "+maskKey(key), key, d.Headers[key])
	}
	return sites
}

// SecretsInArgs finds the placeholders that put a secret on the command line,
// where every user of the machine can read it.
func (s Spec) SecretsInArgs() []SecretSite {
	d := s.definition()
	var sites []SecretSite
	for i, arg := range d.Args {
		for _, r := range d.Dialect.references(arg) {
			marked := strings.Replace(arg, r.written, variableMark, 1)
			inSlot := slices.ContainsFunc(secretSlots(d.flagBefore(i), marked), func(slot string) bool { return strings.HasSuffix(slot, variableMark) })
			words := nameWords(r.name)
			aboutSecret := len(words) > 0 && listed(aboutWords, words[len(words)-1])
			if namesSecret(r.name) || namesConnection(r.name) || inSlot && !aboutSecret {
				sites = append(sites, SecretSite{Place: fmt.Sprintf("argument %d", i+1), Variable: r.name})
			}
		}
	}
	return sites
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
