package scan

import (
	"fmt"
	"unicode/utf8"

	"capscout/src/internal/source"
)

// HeaderFault says why a header is missing or unreadable, if it is.
func HeaderFault(front source.Frontmatter) string {
	switch {
	case front.UTF16:
		return "it is saved as UTF-16; save it as UTF-8"
	case front.Form == source.Missing:
		return "it has no frontmatter; open the file with a name and a description between two --- lines"
	case front.Form == source.Broken:
		return "its frontmatter is not YAML; check its quotes, brackets and indentation"
	}
	return ""
}

// StrictHeaderFault is HeaderFault for a host that repairs no YAML.
func StrictHeaderFault(front source.Frontmatter) string {
	if front.Form == source.Loose {
		return "its frontmatter is not strict YAML; put quotes around values that hold a colon"
	}
	return HeaderFault(front)
}

// Lacks says which of the keys a header lacks first, if any.
func Lacks(front source.Frontmatter, keys ...string) string {
	for _, key := range keys {
		if front.Text(key) == "" {
			return "its frontmatter has no " + key + "; add one"
		}
	}
	return ""
}

// MarkFault is the fault of a file with a byte-order mark, for a host that
// takes the mark for text.
func MarkFault(front source.Frontmatter) string {
	if front.Marked {
		return "a byte-order mark hides its frontmatter; save it as UTF-8 without one"
	}
	return ""
}

// TooLong says so if a field's value is longer than a host allows.
func TooLong(key, value string, limit int) string {
	if utf8.RuneCountInString(value) > limit {
		return fmt.Sprintf("its %s is longer than %d characters; shorten it", key, limit)
	}
	return ""
}
