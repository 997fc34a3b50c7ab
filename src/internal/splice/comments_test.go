package splice

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"
)

// example is one change to a document. A nil value deletes.
type example struct {
	before, path string
	value        any
	after        string
}

func checkExamples(t *testing.T, syntax Syntax, examples map[string]example) {
	t.Helper()
	for name, e := range examples {
		for _, newline := range []string{"\n", "\r\n"} {
			if newline != "\n" && !strings.Contains(e.before, "\n") {
				continue
			}
			before, path := []byte(strings.ReplaceAll(e.before, "\n", newline)), strings.Fields(e.path)
			got, err := syntax.Delete(before, path...)
			if e.value != nil {
				got, err = syntax.Set(before, e.value, path...)
			}
			if want := strings.ReplaceAll(e.after, "\n", newline); err != nil || string(got) != want {
				t.Errorf("%s: got %q (%v), want %q", name, got, err, want)
			}
		}
	}
}

func TestJSONCommentsStayBesideWhatTheyDescribe(t *testing.T) {
	checkExamples(t, JSON, map[string]example{
		"added after a comment":    {"{\n  \"a\": 1 // one\n}", "b", 2, "{\n  \"a\": 1, // one\n  \"b\": 2\n}"},
		"added after a comma":      {"{\n\t\"a\": 1, /* one */\n\t// later\n}", "b", 2, "{\n\t\"a\": 1, /* one */\n\t\"b\": 2,\n\t// later\n}"},
		"added on one line":        {`{"a": 1 /* one */} // end`, "b", 2, `{"a": 1, /* one */ "b": 2} // end`},
		"added below a comment":    {"{\n  // none yet\n}", "b", 2, "{\n  // none yet\n  \"b\": 2\n}"},
		"the next is removed":      {"{\n  \"a\": 1, // one\n  \"b\": 2\n}", "b", nil, "{\n  \"a\": 1 // one\n}"},
		"the first is removed":     {"{ // all\n  \"a\": 1,\n  // two\n  \"b\": 2 // too\n}", "a", nil, "{ // all\n  // two\n  \"b\": 2 // too\n}"},
		"its own comment":          {"{\n  \"a\": 1,\n  \"b\": 2 // two\n}", "b", nil, "{\n  \"a\": 1\n  // two\n}"},
		"the last is removed":      {"{\n  // mine\n  \"a\": 1,\n}", "a", nil, "{\n  // mine\n}"},
		"the brace is on its line": {"{ // mine\n\"a\": 1}", "a", nil, "{ // mine\n}"},
		"escapes stay":             {`{"a": ["@s\/p\u00e9@1.0.0 \u0026"]}`, "a 0", "@s/pé@1.2.0 &", `{"a": ["@s\/p\u00e9@1.2.0 \u0026"]}`},
		"null becomes a string":    {`{"a": null}`, "a", "", `{"a": ""}`},
	})
}

func TestOnlyAKeyThatSetCreatedGoesWithItsLastMember(t *testing.T) {
	checkExamples(t, Settings, map[string]example{
		"created":  {"{\n  \"a\": 1\n}", "m x", 2, "{\n  \"a\": 1,\n\n  \"m\": {\n    \"x\": 2\n  }\n}"},
		"taken":    {"{\n  \"a\": 1,\n\n  \"m\": {\n    \"x\": 2\n  }\n}", "m x", nil, "{\n  \"a\": 1\n}"},
		"authored": {"{\n  \"a\": 1,\n  \"m\": {\n    \"x\": 2\n  }\n}", "m x", nil, "{\n  \"a\": 1,\n  \"m\": {}\n}"},
		"new file": {"", "m x", 2, "{\n  \"m\": {\n    \"x\": 2\n  }\n}\n"},
	})
}

// commentedFile draws JSONC with numbered comments in any gap, and returns the
// names under mcpServers. That key may be missing or empty.
func commentedFile(t *rapid.T) (document []byte, names []string) {
	newline, count := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"), 0
	gap := func() string {
		count++
		drawn := rapid.SampledFrom([]string{"", "", " ", "\n\t\t\t", "\n\n ", " // c# },\"\n\t\t\t", "/* c#, */", "\n  /* c#\n// */ ", "\n// c#\n "}).Draw(t, "gap")
		return strings.NewReplacer("#", fmt.Sprint(count, ";"), "\n", newline).Replace(drawn)
	}
	object := func(members []string) string {
		for i := range members {
			members[i] = gap() + members[i] + gap()
		}
		if len(members) > 0 && rapid.Bool().Draw(t, "trailing comma") {
			members = append(members, "")
		}
		return "{" + strings.Join(members, ",") + gap() + "}"
	}
	var servers, top []string
	names = rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "//", "é"}), 0, 3, rapid.ID).Draw(t, "names")
	for _, name := range names {
		servers = append(servers, `"`+name+`": {"url": "http://a/*b"}`)
	}
	top = rapid.SliceOfNDistinct(rapid.SampledFrom([]string{`"theme": "#fff"`, `"n":[1,]`}), 0, 2, rapid.ID).Draw(t, "settings")
	if len(names) > 0 || rapid.Bool().Draw(t, "has the key") {
		top = slices.Insert(top, rapid.IntRange(0, len(top)).Draw(t, "place"), `"mcpServers":`+gap()+object(servers))
	}
	return []byte(rapid.SampledFrom([]string{"", byteOrderMark}).Draw(t, "mark") + gap() + object(top) + gap()), names
}

func parseCommented(t *rapid.T, document []byte) map[string]any {
	plain, err := hujson.Standardize(slices.Clone(bytes.TrimPrefix(document, []byte(byteOrderMark))))
	value, _ := parse(plain)
	if err != nil {
		t.Fatalf("%q: %v", document, err)
	}
	return value
}

var numbered = regexp.MustCompile(`c\d+;`)

func TestAddingThenRemovingGivesCommentedJSONBack(t *testing.T) {
	// An empty object on two lines and {} both take a member in the same way.
	twoLines := regexp.MustCompile(`\{\r?\n[ \t]*\}`)
	rapid.Check(t, func(t *rapid.T) {
		before, _ := commentedFile(t)
		added, err := Settings.Set(before, newEntry, "mcpServers", "new")
		if servers, _ := parseCommented(t, added)["mcpServers"].(map[string]any); err != nil || !reflect.DeepEqual(servers["new"], newEntry) {
			t.Fatalf("%q became %q (%v)", before, added, err)
		}
		restored, err := Settings.Delete(added, "mcpServers", "new")
		// Nor can an author's empty last key, if it is set off, be told from ours.
		again, _ := Settings.Set(restored, newEntry, "mcpServers", "new")
		wasSetOff := bytes.Equal(again, added) && bytes.Contains(before, []byte("mcpServers")) && !bytes.Contains(restored, []byte("mcpServers"))
		if err != nil || !bytes.Equal(restored, before) && !twoLines.Match(before) && !wasSetOff {
			t.Fatalf("%q became %q, and came back as %q (%v)", before, added, restored, err)
		}
	})
}

func TestRemovingAMemberKeepsEveryCommentAndCanBeUndone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, names := commentedFile(t)
		for _, name := range names {
			want := parseCommented(t, before)
			raw, _ := JSON.Get(before, "mcpServers", name)
			after, _ := JSON.Delete(before, "mcpServers", name)
			if undone, _ := JSON.Set(after, raw, "mcpServers", name); !reflect.DeepEqual(parseCommented(t, undone), want) {
				t.Fatalf("%q came back as %q", before, undone)
			}
			delete(want["mcpServers"].(map[string]any), name)
			if !reflect.DeepEqual(parseCommented(t, after), want) || !reflect.DeepEqual(numbered.FindAll(after, -1), numbered.FindAll(before, -1)) {
				t.Fatalf("without %s, %q became %q", name, before, after)
			}
		}
	})
}
