package scan

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"capscout/src/internal/diag"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// HeaderFault says why a header is missing or unreadable, if it is.
func HeaderFault(front source.Frontmatter) diag.Fault {
	switch {
	case front.UTF16:
		return diag.Fault{Cause: "it is saved as UTF-16", Advice: "save it as UTF-8"}
	case front.Form == source.Missing:
		return diag.Fault{Cause: "it has no frontmatter", Advice: "open the file with a name and a description between two --- lines"}
	case front.Form == source.Broken:
		return diag.Fault{Cause: "its frontmatter is not YAML", Advice: "check its quotes, brackets and indentation"}
	}
	return diag.Fault{}
}

// StrictHeaderFault is HeaderFault for a host that repairs no YAML.
func StrictHeaderFault(front source.Frontmatter) diag.Fault {
	if front.Form == source.Loose {
		return diag.Fault{Cause: "its frontmatter is not strict YAML", Advice: "put quotes around values that hold a colon or start with a bracket, and indent with spaces"}
	}
	return cmp.Or(HeaderFault(front), Repeats(front, front.Keys()...))
}

// Lacks says which of the keys a header lacks first, if any.
func Lacks(front source.Frontmatter, keys ...string) diag.Fault {
	for _, key := range keys {
		if front.Text(key) == "" {
			return diag.Fault{Cause: "its frontmatter has no " + key, Advice: "add one"}
		}
	}
	return diag.Fault{}
}

// MarkFault is the fault of a file with a byte-order mark, for a host that
// takes the mark for text.
func MarkFault(front source.Frontmatter) diag.Fault {
	if front.Marked {
		return diag.Fault{Cause: "a byte-order mark hides its frontmatter", Advice: "save it as UTF-8 without one"}
	}
	return diag.Fault{}
}

// TooLong says so if a field's value is longer than a host allows.
func TooLong(key, value string, limit int) diag.Fault {
	if utf8.RuneCountInString(value) > limit {
		return diag.Fault{Cause: fmt.Sprintf("its %s is longer than %d characters", key, limit), Advice: "shorten it"}
	}
	return diag.Fault{}
}

// Repeats says which of the keys a header has twice, for a host that rejects that.
func Repeats(front source.Frontmatter, keys ...string) diag.Fault {
	for _, key := range keys {
		if strings.Count("\n"+front.Header(), "\n"+key+":") > 1 {
			return diag.Fault{Cause: "its frontmatter has " + text.Name(source.ShownKey(key)) + " twice", Advice: "keep one"}
		}
	}
	return diag.Fault{}
}
