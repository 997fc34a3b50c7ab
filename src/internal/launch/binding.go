package launch

import (
	"slices"
	"strings"

	"capscout/src/internal/secret"
)

// Binding hands a variable to a server without a placeholder, as Codex does:
// after Prefix in Header, or under its own name when there is no Header.
type Binding struct{ Variable, Header, Prefix string }

// Bind adds a binding to an entry that has its Env and Headers. People paste a
// token where its variable's name belongs; that is kept as the literal it is,
// so that it is never shown as a name.
func (d *Definition) Bind(b Binding) {
	mixed := b.Variable != strings.ToUpper(b.Variable) && strings.ContainsAny(b.Variable, "0123456789")
	switch {
	case IsVariableName(b.Variable) && !secret.Resembles(b.Variable) && (!mixed || len(b.Variable) < secret.ShortestToken):
		d.Bindings = append(d.Bindings, b)
	case b.Header != "":
		d.Headers[b.Header] = b.Prefix + b.Variable
		d.Pasted = append(d.Pasted, b)
	}
}

// apply fills in an expanded entry. An empty variable makes no header, and the
// entry's own env beats a variable of the same name.
func (b Binding) apply(d *Definition, lookup Lookup) {
	if b.Header != "" {
		if value, _ := lookup(Header, b.Variable); value != "" {
			d.Headers[b.Header] = b.Prefix + value
		}
	} else if _, given := d.Env[b.Variable]; !given {
		if value, set := lookup(Variable, b.Variable); set {
			d.Env[b.Variable] = value
		}
	}
}

// RebindPasted reads each pasted token of an expanded entry as the host does: as
// the name of a variable, which is most likely unset. So the token is not sent.
func (d *Definition) RebindPasted(env Environment) {
	for _, b := range d.Pasted {
		delete(d.Headers, b.Header)
		b.apply(d, func(_ Part, name string) (string, bool) { return env.LookupEnv(name) })
	}
}

// LacksToken reports a bearer token whose variable is unset or empty.
func (d *Definition) LacksToken(env Environment) bool {
	return slices.ContainsFunc(slices.Concat(d.Bindings, d.Pasted), func(b Binding) bool {
		value, _ := env.LookupEnv(b.Variable)
		return b.Prefix != "" && value == ""
	})
}
