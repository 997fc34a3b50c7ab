package source

import (
	"fmt"
	"strings"
	"testing"
)

// FuzzOutline holds the one-pass reader to the usual one: what it accepts is
// valid, with the same values in the same places.
func FuzzOutline(f *testing.F) {
	for _, content := range []string{
		"{\n\"a\": [1, -2.5E+3, true, null, {}],\n\"bulk\": {\"/p\": {\"k\": \"\\u00e9\\n!\"},\n\"\\/q\": []},\n\"z\": {\"y\":\n\"é\"}}\n",
		`{"bulk": {"a": 1, "a": 2}}`, `{"bulk": {}, "bulk": 1}`, `{"a": [1,]}`, `{"a": "\x"}`, `{"a": 01}`, `{"a" 1}`, `{} x`, `{"a": "`,
		`{"a":` + strings.Repeat("[", MaxNesting) + strings.Repeat("]", MaxNesting) + "}",
	} {
		f.Add(content)
	}
	describe := func(n Node) string {
		var places []int
		for _, member := range n.Members() {
			places = append(places, member.Line(), member.value.Index)
		}
		return fmt.Sprint(n.Line(), n.value.Index, n.value.Type, n.Raw(), places)
	}
	f.Fuzz(func(t *testing.T, content string) {
		outline, ok := outlineOf(&file{"f", content}, "bulk")
		if !ok {
			return
		}
		root, err := ParseJSON("f", []byte(content), Strict)
		fields, bulk := root.Fields(), root.Get("bulk").Members()
		if err != nil || len(fields) != len(outline.Fields) || len(bulk) != len(outline.Bulk) {
			t.Fatalf("outlined %d fields and %d members, want %d and %d; %v", len(outline.Fields), len(outline.Bulk), len(fields), len(bulk), err)
		}
		for name, want := range fields {
			if got := outline.Fields[name]; describe(got) != describe(want) {
				t.Errorf("field %q is %s, want %s", name, describe(got), describe(want))
			}
		}
		for i, want := range bulk {
			if got := outline.Bulk[i]; got.Name != want.Name || describe(got.Node) != describe(want.Node) {
				t.Errorf("member %d is %s, want %s", i, describe(got.Node), describe(want.Node))
			}
		}
	})
}
