package launch

import (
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
	case IsVariableName(b.Variable) && (!mixed || len(b.Variable) < secret.ShortestToken):
		d.Bindings = append(d.Bindings, b)
	case b.Header != "":
		d.Headers[b.Header] = b.Prefix + b.Variable
	}
}
