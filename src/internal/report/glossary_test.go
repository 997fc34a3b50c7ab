package report

import (
	"flag"
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"pgregory.net/rapid"
)

func TestGlossaryFitsAnyTerminalAndLosesNothing(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	words := rapid.StringOf(rapid.SampledFrom([]rune("aaaaaaaaaaaa/ é漢😀")))
	rapid.Check(t, func(t *rapid.T) {
		page := &Page{Width: rapid.IntRange(20, 120).Draw(t, "width")}
		name, paragraph := words.Draw(t, "name"), strings.Repeat(words.Draw(t, "paragraph"), 9)
		maxLines := rapid.IntRange(0, 2).Draw(t, "lines")
		page.Glossary(4, []Term{{Cell{Text: name}, []Cell{{Text: paragraph}}, maxLines}})
		for line := range strings.Lines(page.String()) {
			if uniseg.StringWidth(line) > page.Width {
				t.Fatalf("too wide: %q", line)
			}
		}
		squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
		if maxLines == 0 && squeeze(page.String()) != squeeze(name+paragraph) {
			t.Fatalf("text was lost:\n%s", page)
		}
	})
}
