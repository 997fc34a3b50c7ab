package edit

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"capscout/src/internal/launch"
	"capscout/src/internal/secret"
	"capscout/src/internal/text"
)

// masked is a user's entry as it may be shown, in its host's spelling. What the
// catalog also says of that server is public, and stays readable.
func (e Editor) masked(name string, spec launch.Spec) any {
	known, _ := e.Catalog.Pinning(name, spec)
	d := spec.Masked(slices.Concat(known.Entry.Args, []string{known.Entry.URL}, slices.Collect(maps.Values(known.Entry.Env)))...)
	d.Extra = nil                                // a warning names them
	entry, _ := e.Host.Writer.Encode(bounded(d)) // the host can say what was read from its own file
	return entry
}

// Bounds on a preview, each far above real use.
const (
	longestValue = 2000 // characters
	longestList  = 4000 // bytes of arguments, of variables or of headers
)

// bounded cuts a masked entry down, and says in it what is left out.
func bounded(d launch.Definition) launch.Definition {
	d.Command, d.URL, d.Args = cut(d.Command, longestValue), cut(d.URL, longestValue), cutList(d.Args)
	for _, values := range []*map[string]string{&d.Env, &d.Headers} {
		keys, kept := slices.Sorted(maps.Keys(*values)), map[string]string{}
		for i, key := range cutList(keys) {
			kept[key] = cut((*values)[keys[i]], longestValue/20)
		}
		*values = kept
	}
	return d
}

func cutList(items []string) (kept []string) {
	room := longestList
	for i, item := range items {
		if room <= 0 {
			return append(kept, fmt.Sprintf("… (cut: %d more)", len(items)-i))
		}
		kept = append(kept, cut(item, longestValue))
		room -= len(kept[i]) + 16 // each also takes a line
	}
	return kept
}

func cut(s string, limit int) string {
	if over := utf8.RuneCountInString(s) - limit; over > 0 {
		return fmt.Sprintf("%s (cut: %d more characters)", text.Cut(s, limit), over+1)
	}
	return s
}

// noteFurtherKeys names the keys that a preview leaves out, after what any of them runs.
func (p *Plan) noteFurtherKeys(spec launch.Spec) {
	const few, longestLine = 8, 400
	extra := spec.Masked().Extra
	keys := slices.Sorted(maps.Keys(extra))
	commands := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return extra[key] == secret.Mask })
	for _, key := range commands[:min(len(commands), few)] {
		p.warnf("Its %s runs: %s", text.Name(key), cut(text.Escaped(extra[key]), longestLine))
	}
	if len(keys) > 0 {
		p.warnf("The entry has further keys, which are not shown: %s.", text.Some(keys, few))
	}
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
