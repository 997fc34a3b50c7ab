package edit

import (
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"capscout/src/internal/launch"
	"capscout/src/internal/text"
)

// masked is a user's entry as it may be shown, in its host's spelling. What the
// catalog also says of that server is public, and stays readable.
func (e Editor) masked(name string, spec launch.Spec) any {
	known, _ := e.Catalog.Pinning(name, spec)
	d := spec.Masked(slices.Concat(known.Entry.Args, []string{known.Entry.URL}, slices.Collect(maps.Values(known.Entry.Env)))...)
	d.Extra = nil                       // a warning names them
	entry, _ := e.Host.Writer.Encode(d) // the host can say what was read from its own file
	return entry
}

// OneLine is an entry as a member of its file, on one line.
func OneLine(name string, entry any) string {
	return strings.TrimSpace(member(name, entry, ""))
}

func member(name string, entry any, indent string) string {
	if entry == nil {
		return ""
	}
	// Strings and encoded entries always marshal.
	key, _ := text.JSON(name, "", "")
	value, _ := text.JSON(entry, "", indent)
	return strings.TrimSpace(string(key)) + ": " + string(value)
}

// showChange gives the plan a diff of the changed member alone, whole. It is made
// from the masked entries and not from the file, whose context lines could hold
// a secret. An entry that is not there is nil.
func (p *Plan) showChange(name string, before, after any) {
	old, changed := member(name, before, "  "), member(name, after, "  ")
	if old == changed {
		p.Diff = " " + strings.ReplaceAll(strings.TrimSpace(old), "\n", "\n ") + "\n"
		return
	}
	edits := udiff.Lines(old, changed)
	unified, _ := udiff.ToUnified("", "", old, edits, len(old)) // its own edits are consistent
	_, p.Diff, _ = strings.Cut(unified, "@@\n")
	for _, edit := range edits {
		p.Replaced += old[edit.Start:edit.End]
	}
	p.Replaced = strings.TrimSuffix(text.Plain(p.Replaced), ",")
}
