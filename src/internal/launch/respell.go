package launch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Respelled returns the entry with its placeholders in another dialect. It fails
// on a placeholder that the other cannot say, and on plain text that the other
// would take for one. No placeholder is ever filled in.
func (s Spec) Respelled(to Dialect) (Spec, error) {
	d, fault := s.definition().leaving(to)
	out := d.Rewrite(func(value string) string {
		var names []string
		respelled := d.Dialect.replace(value, func(r reference) string {
			names = append(names, r.name)
			written, err := to.spell(r)
			fault = cmp.Or(fault, err)
			return written
		})
		if !slices.EqualFunc(to.references(respelled), names, func(r reference, name string) bool { return r.name == name }) {
			fault = cmp.Or(fault, errors.New("a value in it holds text that would be taken for a variable there"))
		}
		return respelled
	})
	out.Dialect = to
	return New(out), fault
}

// spell writes another dialect's placeholder in this one.
func (d Dialect) spell(r reference) (string, error) {
	name := maskKey(r.name)
	switch {
	case r.hidden:
		return "", errors.New("a value in it holds a $ that may or may not name a variable")
	case r.file != "":
		return "", errors.New("it takes a value from a file, which only OpenCode can")
	case d == Literal:
		return "", fmt.Errorf("it uses the variable %s where no variable is filled in", name)
	case !r.hasDefault, d.blanksUnset() && r.fallback == "": // there an unset variable is empty
		return d.Placeholder(r.name), nil
	case d == Braced, d == Dollar:
		return "${" + r.name + ":-" + r.fallback + "}", nil
	}
	return "", fmt.Errorf("it gives %s a default value, which cannot be said there", name)
}
