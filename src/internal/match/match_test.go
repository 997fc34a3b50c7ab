package match

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"capscout/src/internal/catalog"
	"capscout/src/internal/inventory"
)

type example struct {
	alias       string
	tools, want []string
}

func examples(t testing.TB) (all []example) {
	content, err := os.ReadFile("testdata/servers.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		if given, want, ok := strings.Cut(line, "=>"); ok && line[0] != '#' {
			alias, tools, _ := strings.Cut(given, ":")
			all = append(all, example{alias, strings.Fields(tools), strings.Fields(want)})
		}
	}
	return all
}

func builtIn() catalog.Capabilities {
	capabilities, _ := catalog.LoadCapabilities(nil, nil)
	return capabilities
}

// claims writes a server's matches as testdata/servers.txt does.
func claims(capabilities catalog.Capabilities, set inventory.Toolset, tools []string) (found []string) {
	for _, name := range tools {
		set.Tools = append(set.Tools, inventory.Tool{Name: name})
	}
	matcher := New(capabilities, []Source{{Toolset: set}})
	for _, capability := range capabilities.All {
		for _, m := range matcher.Find(capability) {
			var names []string
			for _, tool := range m.Tools {
				names = append(names, tool.Name)
			}
			mark := map[catalog.Confidence]string{catalog.High: "=", catalog.Low: "?="}[m.Confidence]
			found = append(found, capability.Name+mark+strings.Join(names, ","))
		}
	}
	slices.Sort(found)
	return found
}

func TestNamesAreReadAsWordsInTheirSetting(t *testing.T) {
	capabilities := builtIn()
	for _, e := range examples(t) {
		got := slices.DeleteFunc(claims(capabilities, inventory.Toolset{Alias: e.alias}, e.tools), func(claim string) bool {
			return strings.Contains(claim, "?=") && !slices.Contains(e.want, claim)
		})
		if !slices.Equal(got, e.want) {
			t.Errorf("%s %v: got %v, want %v", e.alias, e.tools, got, e.want)
		}
	}
}

func TestAnAggregatorsUpstreamsAreSeparateServers(t *testing.T) {
	for _, tools := range [][]string{
		{"gmail__send_email", "acme__send_email", "domain_search", "email_finder", "email_verifier"},
		{"gmail-send_email", "acme.send_email", "domain_search", "email_finder", "email_verifier"},
	} {
		want := []string{"contact-discovery=domain_search,email_finder,email_verifier", "email-send=" + tools[1], "email-send=" + tools[0]}
		if got := claims(builtIn(), inventory.Toolset{Alias: "hub", Aggregator: true}, tools); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestTheOrderOfToolsChangesNothing(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	capabilities, all := builtIn(), examples(t)
	rapid.Check(t, func(t *rapid.T) {
		a, b := rapid.SampledFrom(all).Draw(t, "a"), rapid.SampledFrom(all).Draw(t, "b")
		set, tools := inventory.Toolset{Alias: a.alias}, slices.Concat(a.tools, b.tools)
		shuffled := rapid.Permutation(tools).Draw(t, "shuffled")
		if got, want := claims(capabilities, set, shuffled), claims(capabilities, set, tools); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestSplit(t *testing.T) {
	for name, want := range map[string]string{
		"HUNTER_EMAIL_FINDER": "hunter email finder",
		"runSQLQuery":         "run sql query",
		"listURLs":            "list urls",
		"URLsToText":          "urls to text",
		"im.v1.message":       "im v 1 message",
		"--créerÉvénement--":  "créer événement",
		"发送_邮件":               "发送 邮件",
	} {
		if got := strings.Join(split(name), " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// Reading a name loses no letter and invents none, and any name can be judged.
func FuzzReadName(f *testing.F) {
	for _, seed := range []string{"", "__", "sendmail", "hub__gmail.sendV2", "listURLs", "İSTANBUL", "\xff", strings.Repeat("send_email_", 40)} {
		f.Add(seed)
	}
	capabilities := builtIn()
	matcher := New(capabilities, nil)
	f.Fuzz(func(t *testing.T, name string) {
		letters := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, name)
		words := matcher.read(name).words
		joined := strings.Join(words, "")
		if slices.Contains(words, "") || !strings.HasPrefix(letters, joined) || len(words) < maxWords && joined != letters {
			t.Fatalf("%q was read as %q", name, words)
		}
		matcher.servers = matcher.readServers(Source{Toolset: inventory.Toolset{Alias: name, Tools: []inventory.Tool{{Name: name}, {Name: "x"}}, Aggregator: true}})
		for _, capability := range capabilities.All {
			matcher.Find(capability)
		}
	})
}
