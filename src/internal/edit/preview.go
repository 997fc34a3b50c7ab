package edit

import (
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"capscout/src/internal/catalog"
	"capscout/src/internal/launch"
	"capscout/src/internal/text"
)

// masked is a user's entry as it may be shown. What the catalog also says of
// that server is public, and stays readable.
func (e Editor) masked(name string, spec launch.Spec) catalog.Entry {
	known, _ := e.catalog.Pinning(name, spec)
	public := slices.Concat(known.Entry.Args, []string{known.Entry.URL}, slices.Collect(maps.Values(known.Entry.Env)))
	d := spec.Masked(public...)
	entry := catalog.Entry{URL: d.URL, Headers: d.Headers, Command: d.Command, Args: d.Args, Env: d.Env}
	if d.Transport != launch.Stdio {
		entry.Type = string(d.Transport)
	}
	return entry
}

// OneLine is an entry as a member of mcpServers, on one line.
func OneLine(name string, entry catalog.Entry) string {
	return strings.TrimSpace(member(name, &entry, ""))
}

func member(name string, entry *catalog.Entry, indent string) string {
	if entry == nil {
		return ""
	}
	// Strings and an Entry always marshal.
	key, _ := text.JSON(name, "", "")
	value, _ := text.JSON(entry, "", indent)
	return strings.TrimSpace(string(key)) + ": " + string(value)
}

// diff shows the changed member alone, whole. It is made from the masked
// entries and not from the file, whose context lines could hold a secret.
func diff(name string, before, after *catalog.Entry) string {
	old, changed := member(name, before, "  "), member(name, after, "  ")
	if old == changed {
		return " " + strings.ReplaceAll(strings.TrimSpace(old), "\n", "\n ") + "\n"
	}
	unified, _ := udiff.ToUnified("", "", old, udiff.Lines(old, changed), len(old)) // its own edits are consistent
	_, lines, _ := strings.Cut(unified, "@@\n")
	return lines
}
