package splice

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can still set another
	os.Exit(m.Run())
}

var newEntry = map[string]any{"command": "npx", "args": []any{"a&b<c>", "é"}}

// mcpFile draws a .mcp.json with at least minServers, in any legal layout.
func mcpFile(t *rapid.T, minServers int) []byte {
	newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
	space := func() string {
		return rapid.SampledFrom([]string{"", " ", "\t", newline, newline + "  ", newline + "\t\t", " " + newline + newline + "    "}).Draw(t, "space")
	}
	value := func() string {
		return rapid.SampledFrom([]string{`1.50`, `1e3`, `null`, `"\u00e9 & } , \" \\"`, `"日本語"`, `[ ]`, `{"new":{}}`, `{"command" : "${X}"}`}).Draw(t, "value")
	}
	object := func(members []string) string {
		for i := range members {
			members[i] = space() + members[i] + space()
		}
		return "{" + strings.Join(members, ",") + space() + "}"
	}
	members := func(atLeast int) (drawn []string) {
		for _, key := range rapid.SliceOfN(rapid.SampledFrom([]string{"zeta", "alpha", "New", `a\/b`, "é"}), atLeast, 3).Draw(t, "keys") {
			drawn = append(drawn, `"`+key+`"`+space()+":"+space()+value())
		}
		return drawn
	}
	top := append(append(members(0), `"mcpServers":`+space()+object(members(minServers))), members(0)...)
	return []byte(rapid.SampledFrom([]string{"", byteOrderMark}).Draw(t, "mark") + space() + object(top) + space())
}

func parse(document []byte) (value map[string]any, err error) {
	err = json.Unmarshal(bytes.TrimPrefix(document, []byte(byteOrderMark)), &value)
	return value, err
}

// isInsertion reports whether after is before with one run of bytes put in.
func isInsertion(before, after []byte) bool {
	common := 0
	for common < len(before) && common < len(after) && before[common] == after[common] {
		common++
	}
	return len(after) > len(before) && bytes.HasSuffix(after, before[common:])
}

func TestSetAltersNoOtherByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := mcpFile(t, 0)
		after, err := JSON.Set(before, newEntry, "mcpServers", "new")
		if err != nil || !isInsertion(before, after) {
			t.Fatalf("%q became %q (%v)", before, after, err)
		}
		want, _ := parse(before)
		want["mcpServers"].(map[string]any)["new"] = newEntry
		if got, err := parse(after); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q does not mean %v (%v)", after, want, err)
		}
		if bytes.Contains(before, []byte("\r\n")) && bytes.Count(after, []byte("\n")) != bytes.Count(after, []byte("\r\n")) {
			t.Fatalf("%q has mixed line ends", after)
		}
	})
}

func TestDeleteUndoesSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := mcpFile(t, 1)
		added, _ := JSON.Set(before, newEntry, "mcpServers", "new")
		if restored, err := JSON.Delete(added, "mcpServers", "new"); err != nil || !bytes.Equal(restored, before) {
			t.Fatalf("%q came back as %q (%v)", before, restored, err)
		}
	})
}

func FuzzSplice(f *testing.F) {
	f.Add([]byte("{\r\n\t\"mcpServers\": {\"a\": 1, \"b\": [2], \"a\": 3}\r\n}"), "a")
	f.Add([]byte(byteOrderMark+`{"mcpServers":{}}`), "é\"")
	f.Add([]byte(`{"x":1}`), "")
	f.Fuzz(func(t *testing.T, before []byte, name string) {
		after, setErr := JSON.Set(before, newEntry, "mcpServers", name)
		want, err := parse(before)
		if err != nil || setErr != nil || !utf8.Valid(before) || !utf8.ValidString(name) {
			return
		}
		servers, isObject := want["mcpServers"].(map[string]any)
		if !isObject && want["mcpServers"] != nil {
			return
		}
		if !isObject {
			servers = map[string]any{}
			want["mcpServers"] = servers
		}
		servers[name] = newEntry
		if got, err := parse(after); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("Set made %q (%v)", after, err)
		}
		delete(servers, name)
		deleted, _ := JSON.Delete(after, "mcpServers", name)
		if got, err := parse(deleted); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("Delete made %q (%v)", deleted, err)
		}
	})
}
