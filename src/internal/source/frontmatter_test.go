package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFrontmatterIsReadAsAuthorsWriteIt(t *testing.T) {
	for _, c := range []struct {
		header, description string
		form                Form
	}{
		{"description: Plain, with C# and a:b", "Plain, with C# and a:b", Valid},
		{"description: cut # here", "cut", Valid},
		{"description: null", "", Valid},
		{"description: one\ndescription: two", "two", Valid},
		{"description: >-\n  two\n  lines", "two lines", Valid},
		{"description: Tidy. Trigger: large files", "Tidy. Trigger: large files", Loose},
		{"when: a: b\ndescription: |\n  kept: as is", "kept: as is", Loose},
		{"description: [draft] notes", "[draft] notes", Loose},
		{"description: tabs\nmetadata:\n\tversion: 1", "tabs", Loose},
		{`description: "unclosed`, "", Broken},
		{"- a list", "", Broken},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			front := ParseFrontmatter(strings.ReplaceAll("---\n"+c.header+"\n---\nBody\n", "\n", lineEnd))
			if got := front.Text("description"); got != c.description || front.Form != c.form || front.FirstLine != "Body" {
				t.Errorf("%q: got %q in form %d, want %q in form %d", c.header, got, front.Form, c.description, c.form)
			}
		}
	}
}

func TestAHeaderThatNoHostFindsIsToldFromNone(t *testing.T) {
	for content, want := range map[string]bool{"\n---\na: b\n---\n": true, "---\na: b\n": true, "---\ra: b\r---\r": true, "# Title\n---\n": false, "": false} {
		if got := ParseFrontmatter(content).Misplaced(); got != want {
			t.Errorf("%q: got %t", content, got)
		}
	}
}

func TestAListMayBeWrittenInAnyOfItsForms(t *testing.T) {
	for _, value := range []string{" cli:gh, mcp:db", " [cli:gh, mcp:db]", "\n  - cli:gh\n  - mcp:db", "\n  - cli: gh\n  - mcp: db"} {
		if got := ParseFrontmatter("---\nrequires:" + value + "\n---\n").List("requires"); !slices.Equal(got, []string{"cli:gh", "mcp:db"}) {
			t.Errorf("%q: got %q", value, got)
		}
	}
}

func TestAHeaderReadsTheSameWhereverTheFirstReadEnds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "SKILL.md")
	for size := usualFrontmatter - 50; size < usualFrontmatter; size++ {
		content := "---\nfiller: " + strings.Repeat("x", size) + "\n---x: 1\nname: last\n---\n\nFirst line\nmore\n"
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		if front, err := ReadFrontmatter(path); err != nil || front.Text("name") != "last" || front.FirstLine != "First line" {
			t.Fatalf("%d bytes of filler: got %q and %q, %v", size, front.Text("name"), front.FirstLine, err)
		}
	}
}

// FuzzFrontmatter also holds the shortcut for plain headers to the YAML parser.
func FuzzFrontmatter(f *testing.F) {
	for _, header := range []string{"name: a\ndescription: b, c\n", "a: b: c\r\n", "a: &x [*x]\n", "a: 1\nb: null\n", "é: 数 x\n", "a:\n\t- b: c\n"} {
		f.Add(header)
	}
	f.Fuzz(func(t *testing.T, header string) {
		front := ParseFrontmatter("---\n" + header + "---\nbody")
		for key := range front.fields {
			front.Section(key).List(key)
			front.List(key)
		}
		plain, isPlain := plainFields(header)
		if !isPlain {
			return
		}
		parsed, ok := parseFields(header)
		if !ok || len(parsed) != len(plain) {
			t.Fatalf("the shortcut read %d fields; YAML read %d (valid: %t)", len(plain), len(parsed), ok)
		}
		for key, node := range plain {
			if want := parsed[key]; want == nil || want.Value != node.Value || want.ShortTag() != node.ShortTag() {
				t.Fatalf("%s: the shortcut read %q, YAML %v", key, node.Value, want)
			}
		}
	})
}
