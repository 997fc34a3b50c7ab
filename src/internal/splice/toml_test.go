package splice

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"pgregory.net/rapid"
)

func TestTOMLChangesStayInTheirOwnBytes(t *testing.T) {
	entry := map[string]any{"url": "u", "h": map[string]string{"X Y": "\"\x7f\U000e0041"}}
	const table = "[m.n]\nh = { \"X Y\" = \"\\\"\\u007f\\U000e0041\" }\nurl = \"u\""
	checkExamples(t, TOML, map[string]example{
		"a new file":          {"", "m n", entry, table + "\n"},
		"beside its family":   {"[m.a]\nk = 1\n# k = 2\n\n# about z\n[z]", "m n", entry, "[m.a]\nk = 1\n# k = 2\n\n" + table + "\n\n# about z\n[z]"},
		"above a comment":     {"[m.a]\n# about z\n[z]\n", "m n", entry, "[m.a]\n\n" + table + "\n# about z\n[z]\n"},
		"no last line break":  {"k = 1 # one\n# end", "m n", entry, "k = 1 # one\n# end\n\n" + table},
		"in an inline table":  {"m = { a = {} } # all\n", "m n k", 1, "m = { a = {}, n.k = 1 } # all\n"},
		"a first variable":    {"[m.a]\n\tk = 1 # one\n\n[z]\n", "m a env K", "v", "[m.a]\n\tk = 1 # one\n\tenv.K = \"v\"\n\n[z]\n"},
		"a far sub-table":     {"[m.a]\n[z]\n[m.a.env]\n", "m a env K", "v", "[m.a]\n[z]\n[m.a.env]\nK = \"v\"\n"},
		"an implied table":    {"[m.a.env]\n", "m a k", 1, "[m.a.env]\n\n[m.a]\nk = 1\n"},
		"literal quotes":      {"a = [ # all\n  'C:\\p@1', # pin\n]", "a 0", `C:\p@2`, "a = [ # all\n  'C:\\p@2', # pin\n]"},
		"quotes that cannot":  {"a = 'x'", "a", "it's", `a = "it's"`},
		"several lines":       {"a = \"\"\"\nrun \\\n  p@1 \\u0026\"\"\"", "a", "run p@22 &", "a = \"\"\"\nrun \\\n  p@22 \\u0026\"\"\""},
		"a whole long string": {"a = '''\nx'''", "a", "y", "a = '''\ny'''"},
		"all of its pieces":   {"# top\n[m.a] # own\n# in\nk = 1\n\n# about z\n[z]\n\n[m.\"a\".env]\nK = 1", "m a", nil, "# top\n\n# about z\n[z]"},
		"the first table":     {"[m.a]\nk = 1\n\n[z]\n", "m a", nil, "[z]\n"},
		"a key's comment":     {"[m]\na = {} # one\nb = {}\n", "m a", nil, "[m]\n# one\nb = {}\n"},
		"replaced in place":   {"[m.n]\nk = 1\n[z]\n[m.n.env]\n", "m n", entry, table + "\n[z]\n"},
	})
}

func TestTOMLRefusesWhatItCannotHold(t *testing.T) {
	for document, value := range map[string]any{"m = 1": 1, "[[m]]": 1, "m = [1]": 1, "k = 'hunter2": 1, "k = 1\nk = 2": 1, "": []any{nil}} {
		if got, err := TOML.Set([]byte(document), value, "m", "a"); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q became %q (%v)", document, got, err)
		}
	}
}

// tomlFile draws a file whose servers take every form. Each has "p@1" as its
// second argument. Numbered comments stand outside the servers.
func tomlFile(t *rapid.T) (document []byte, names []string) {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	count := 0
	gap := func() string {
		count++
		return strings.ReplaceAll(pick("", "\n", "\n\n", "# c@; [m.x]\n", "\n\t# c@;\n\n"), "@", fmt.Sprint(count))
	}
	var top, under, inline, tables, far []string
	parent := pick("implied", "header", "inline", "dotted")
	names = rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b-1", "c.d", "é"}), 0, 4, rapid.ID).Draw(t, "names")
	for _, name := range names {
		key := pick(dotted(name), `"`+name+`"`, "'"+name+"'")
		args := "args = " + pick(`["-y", "p@1"]`, "[ # all\n\t'-y',\n\t'p@1', # ]\n]", `["""`+"\n"+`-y""" , '''p@1''']`)
		forms := []string{key + " = { " + args + ", env = {K = 'v'} }", key + " = {\n  " + args + ", # own\n}", key + "." + args}
		switch form := pick(forms...); {
		case parent == "inline":
			inline = append(inline, gap()+form)
		case parent == "dotted" && rapid.Bool().Draw(t, "at the top"):
			top = append(top, gap()+"m."+form+"\n")
		case parent == "header" && rapid.Bool().Draw(t, "under the header"):
			under = append(under, gap()+form+"\n")
			if form == forms[2] {
				under = append(under, gap()+key+" . env.K = 'v'\n")
			}
		default:
			tables = append(tables, gap()+pick("[m."+key+"]", "\t[ m . "+key+" ] # own")+"\n"+args+pick("\n", "\nnote = '''\n[m.x]\n# no'''\n"))
			if rapid.Bool().Draw(t, "sub-table") {
				far = append(far, gap()+"[m."+key+".env]\nK = 'v'\n")
			}
		}
	}
	switch parent {
	case "inline":
		top = append(top, "m = {"+strings.Join(inline, ",")+pick("", " ", ",\n"[1-min(len(inline), 1):]+" ")+"}\n")
	case "header":
		tables = append(tables, "[m]\n"+strings.Join(under, ""))
	}
	sections := rapid.Permutation(slices.Concat(tables, []string{gap() + "[z]\nwhen = 2026-01-01\n", "[[list]]\nm = 1\n"})).Draw(t, "order")
	content := pick("", "model = 'x' # c0;\n") + strings.Join(slices.Concat(top, sections, []string{"[y]\n"}, far), "") + gap()
	content = pick(content, strings.TrimRight(content, "\n"))
	return []byte(pick("", byteOrderMark) + strings.ReplaceAll(content, "\n", pick("\n", "\r\n"))), names
}

// decodeTOML is a second opinion, from a stricter decoder than the splice asks.
func decodeTOML(document []byte) (root map[string]any, err error) {
	root = map[string]any{}
	if err = toml.Unmarshal(bytes.TrimPrefix(document, []byte(byteOrderMark)), &root); root["m"] == nil {
		root["m"] = map[string]any{}
	}
	return root, err
}

// checkTOML fails unless after means before, with a change to its servers.
func checkTOML(t interface{ Fatalf(string, ...any) }, before, after []byte, change func(servers map[string]any)) {
	want, _ := decodeTOML(before)
	change(want["m"].(map[string]any))
	if got, err := decodeTOML(after); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("%q became %q (%v)", before, after, err)
	}
}

func TestAddingThenRemovingGivesTOMLBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, names := tomlFile(t)
		paths := [][]string{{"m", "new one"}}
		for _, name := range names {
			paths = append(paths, []string{"m", name, "env", "NEW"})
		}
		for i, path := range paths {
			value := []any{newEntry, "v"}[min(i, 1)]
			added, _ := TOML.Set(before, value, path...)
			checkTOML(t, before, added, func(table map[string]any) {
				for _, key := range path[1 : len(path)-1] {
					if table[key] == nil {
						table[key] = map[string]any{}
					}
					table = table[key].(map[string]any)
				}
				table[path[len(path)-1]] = value
			})
			if restored, err := TOML.Delete(added, path...); err != nil || !bytes.Equal(restored, before) {
				t.Fatalf("%q became %q, and came back as %q (%v)", before, added, restored, err)
			}
		}
	})
}

func TestEveryFormOfTOMLEntryIsChangedRemovedAndPutBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, names := tomlFile(t)
		for _, name := range names {
			raw, _ := TOML.Get(before, "m", name)
			pinned, _ := TOML.Set(before, "p@2", "m", name, "args", "1")
			checkTOML(t, before, pinned, func(servers map[string]any) { servers[name].(map[string]any)["args"] = []any{"-y", "p@2"} })
			if !bytes.Equal(bytes.Replace(pinned, []byte("p@2"), []byte("p@1"), 1), before) {
				t.Fatalf("pinning %s made %q of %q", name, pinned, before)
			}
			// Dotted keys in an inline table come back as an inline table.
			if undone, _ := TOML.Set(pinned, raw, "m", name); !bytes.Equal(undone, before) && bytes.Contains(before, []byte(strings.Trim(string(raw), "\f012"))) {
				t.Fatalf("%q came back as %q", before, undone)
			}
			replaced, _ := TOML.Set(before, newEntry, "m", name)
			checkTOML(t, before, replaced, func(servers map[string]any) { servers[name] = newEntry })
			removed, _ := TOML.Delete(before, "m", name)
			checkTOML(t, before, removed, func(servers map[string]any) { delete(servers, name) })
			for _, changed := range [][]byte{pinned, replaced, removed} {
				undone, _ := TOML.Set(changed, raw, "m", name)
				checkTOML(t, before, undone, func(map[string]any) {})
			}
			for _, comment := range numbered.FindAll(before, -1) {
				if !bytes.Contains(removed, comment) && !strings.Contains(string(raw), string(comment)) {
					t.Fatalf("removing %s made %q of %q", name, removed, before)
				}
			}
		}
	})
}

func FuzzTOML(f *testing.F) {
	f.Add([]byte("[m.a]\r\nk = '''\r\n''' # c\r\n[z]\r\n[m.a.env]"), "a")
	f.Add([]byte(byteOrderMark+"m = { a.k = [[1], {}], b = {}, }"), "é\"")
	f.Add([]byte("m.a.k = 1\n[[z]]"), "")
	f.Fuzz(func(t *testing.T, before []byte, name string) {
		_, _ = TOML.Get(before, "m", name)
		after, setErr := TOML.Set(before, newEntry, "m", name)
		root, err := decodeTOML(before)
		if _, isTable := root["m"].(map[string]any); err != nil || setErr != nil || !isTable || !utf8.ValidString(name) || bytes.Contains(before, []byte("nan")) {
			return
		}
		checkTOML(t, before, after, func(servers map[string]any) { servers[name] = newEntry })
		deleted, _ := TOML.Delete(after, "m", name)
		checkTOML(t, before, deleted, func(servers map[string]any) { delete(servers, name) })
	})
}
