package scan

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// Types is the text of a host's types.toml, or of one table in it: the values that
// the host refuses a file for. It is searched and not parsed, since a file uses few
// of its rows and the session hook must be quick. A row is one line:
//
//	"path" = "words"
//
// A path's keys are joined by dots, with * for any other key and [] for a list's
// items. The words are what may stand there: string, number, integer, count (a whole
// number above 0), boolean, array, object, null, any, or a 'literal'. A +key must be
// in the object, or one of +this|that. A value with no row is not looked into.
type Types string

// Table returns the rows under [name].
func (t Types) Table(name string) Types {
	_, rows, _ := strings.Cut(string(t), "\n["+name+"]")
	rows, _, _ = strings.Cut(rows, "\n[")
	return Types(rows)
}

// Row returns the words for a path.
func (t Types) Row(path string) (words string, found bool) {
	_, rest, found := strings.Cut(string(t), "\n"+strconv.Quote(path)+` = "`)
	words, _, _ = strings.Cut(rest, `"`)
	return words, found
}

// Mismatch is a value that its row does not allow.
type Mismatch struct {
	Keys []string // those that lead to it, with [] for an item
	At   source.Node
	diag.Fault
}

// Check returns the mismatches in the value of a top-level key.
func (t Types) Check(key string, value source.Node) []Mismatch { return t.check("", nil, key, value) }

// Problem describes the first mismatch in a JSON file, if there is one.
func (t Types) Problem(root source.Node) error {
	for _, member := range root.Members() {
		if found := t.Check(member.Name, member.Node); found != nil {
			return found[0].At.Problemf("").With(found[0].Fault)
		}
	}
	return nil
}

// Header describes the first mismatch in frontmatter, if there is one.
func (t Types) Header(front source.Frontmatter) diag.Fault {
	for _, key := range front.Keys() {
		if words, known := t.Row(key); known && (words != "string" || !front.IsString(key)) {
			if found := t.Check(key, front.JSON(key)); found != nil {
				return found[0].Fault
			}
		}
	}
	return diag.Fault{}
}

// Unknown says which of the keys have no row, for a host that rejects those.
func (t Types) Unknown(title string, keys []string) diag.Fault {
	keys = slices.DeleteFunc(keys, func(key string) bool { _, known := t.Row(key); return known })
	if len(keys) == 0 {
		return diag.Fault{}
	}
	return diag.Fault{Cause: title + " rejects keys that it does not know", Advice: "remove " + source.ShownKey(text.Some(keys, 3))}
}

func (t Types) check(prefix string, keys []string, key string, value source.Node) (found []Mismatch) {
	path := prefix + key
	words, known := t.Row(path)
	if !known || strings.Contains(key, ".") {
		path = prefix + "*"
		words, known = t.Row(path)
	}
	if !known || !value.Exists() {
		return nil
	}
	keys = append(slices.Clip(keys), key)
	if fault := misfit(words, value); fault.Found() {
		name := strings.ReplaceAll(strings.Join(keys, "."), ".[]", "[]")
		fault.Cause = text.Quote(source.ShownKey(name)) + " " + fault.Cause
		return []Mismatch{{keys, value, fault}}
	}
	if !value.IsObject() && !value.IsArray() || !strings.Contains(string(t), "\n\""+path+".") {
		return nil
	}
	for _, member := range value.Members() {
		found = append(found, t.check(path+".", keys, member.Name, member.Node)...)
	}
	for _, item := range value.Items() {
		if found = append(found, t.check(path+".", keys, "[]", item)...); found != nil {
			break
		}
	}
	return found
}

// misfit says what a value should be, unless the words allow it.
func misfit(words string, value source.Node) diag.Fault {
	var wanted []string
	allowed := false
	for word := range strings.FieldsSeq(words) {
		if needed, isKey := strings.CutPrefix(word, "+"); !isKey {
			fits, name := isA(word, value)
			allowed, wanted = allowed || fits, append(wanted, name)
		} else if keys := strings.Split(needed, "|"); value.IsObject() && !slices.ContainsFunc(keys, func(key string) bool { return value.Get(key).Exists() }) {
			return diag.Fault{Cause: fmt.Sprintf("has no %q", keys[0]), Advice: "add that key"}
		}
	}
	switch {
	case allowed:
		return diag.Fault{}
	case wanted == nil:
		return diag.Fault{Cause: "is not allowed", Advice: "write an object in place of the list, or remove it"}
	case text.Listed(words, "string") && !value.IsNull():
		return diag.Fault{Cause: "must be " + strings.Join(wanted, " or "), Advice: "put quotes around it, or remove it"}
	}
	return diag.Fault{Cause: "must be " + strings.Join(wanted, " or "), Advice: "correct or remove it"}
}

// isA reports whether a value is what a word says, and words that for a person.
func isA(word string, value source.Node) (fits bool, name string) {
	number, err := strconv.ParseFloat(value.Raw(), 64)
	isWhole := err == nil && number == math.Trunc(number)
	switch word {
	case "string":
		return value.IsString(), "a string"
	case "number":
		return err == nil, "a number with no quotes"
	case "integer":
		return isWhole, "a whole number with no quotes"
	case "count":
		return isWhole && number > 0, "a whole number above 0 with no quotes"
	case "boolean":
		_, isBool := value.Bool()
		return isBool, "true or false with no quotes"
	case "array":
		return value.IsArray(), "a list such as [a, b]"
	case "object":
		return value.IsObject(), "an object of keys and values"
	case "null":
		return value.IsNull(), "empty"
	}
	literal := strings.Trim(word, "'")
	return word == "any" || value.Text() == literal, strconv.Quote(literal)
}
