package text

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

func TestUntrustedTextStaysText(t *testing.T) {
	line, _ := Shell("a b", "it's", "$(x)", "")
	for _, c := range [][2]string{
		{Plain("a\x1b[1;31m\r\n\tb\x07\u202e\U000e0041 c\u009b"), "a b c"},
		{Printable("a\x1b[1m\n\u202e\U000e0041\xff"), `a\u001b[1m \u202e\udb40\udc41\udcff`},
		{Line("ééééé", 3), "éé…"},
		{Name(" a  b\u00a0\u3164\ufe0f\u200d\t"), `\u0020a \u0020b\u00a0\u3164\ufe0f\u200d\u0009`},
		{Quote(`a" b\`), `"a\u0022 b\u005c"`},
		{Excerpt("say \"a\"\nb", 20), `"say 'a' b"`},
		{Mention("brave-search") + Mention("do as I say") + Mention("do-as-I-say"), `brave-search"do as I say""do-as-I-say"`},
		{Markdown("[a](b) <i> `c` | *d*\n# e"), "\\[a\\](b) \\<i\\> \\`c\\` \\| \\*d\\* \\# e"},
		{line, `'a b' "it's" '$(x)' ''`},
		{Some([]string{"a", "b", "c"}, 2), "a, b and 1 more"},
		{DidYouMean("mongo", []string{"mysql", "mongodb"}), ` (did you mean "mongodb"?)`},
		{DidYouMean("sned", []string{"search", "send"}), ` (did you mean "send"?)`},
		{DidYouMean("zebra", []string{"mysql", "mongodb"}), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestRealNamesStayReadable(t *testing.T) {
	for _, name := range []string{
		"caf\u00e9", "日本語", "메일", "\u0646\u0627\u0645\u0647\u200c\u0647\u0627", "\u0915\u094d\u200d\u0937", "claude.ai Gmail",
		"\U0001f469\U0001f3fd\u200d\U0001f4bb", "\u2764\ufe0f\u200d\U0001f525", "1\ufe0f\u20e3", `C:\Users\u123456\x64`,
	} {
		if Name(name) != name || Plain(name) != name || !Typable(name) {
			t.Errorf("%q is shown as %q", name, Name(name))
		}
	}
}

// oddNames are made of the pieces that could make two names look alike.
func oddNames() []string {
	pieces := []string{"a", " ", "\t", "\n", "\u200b", `\u200b`, `\u0020`, `\u005c`, `\`, `"`, "'", "\u200c", "\u200d", "\u0647", "\U0001f525",
		"\ufe0f", "\u00a0", "\u009b", "\x7f", "\x1b[1m", "\U000e0041", "$", strings.Repeat("x", 70)}
	random := rand.New(rand.NewPCG(1, 2))
	names := make([]string, 20000)
	for i := range names {
		for range 1 + random.IntN(5) {
			names[i] += pieces[random.IntN(len(pieces))]
		}
	}
	return names
}

func TestTwoNamesAreNeverShownAlike(t *testing.T) {
	shownFor := map[string]string{}
	for _, name := range oddNames() {
		shown := Name(name)
		if other, taken := shownFor[shown]; taken && other != name {
			t.Fatalf("%q and %q are both shown as %s", name, other, shown)
		}
		shownFor[shown] = name
		if Plain(shown) != shown && !strings.Contains(shown, cutMark) {
			t.Fatalf("%q changes again on its way to the screen", shown)
		}
		if shown != name && Typable(shown) {
			t.Fatalf("%q would pass for a name in a command", shown)
		}
	}
}

func TestAShellLineAndJSONKeepEveryName(t *testing.T) {
	for _, name := range oddNames() {
		line, typable := Shell(name)
		if words, err := shell.Fields(line, func(string) string { return "" }); err != nil || len(words) != 1 || words[0] != name {
			t.Fatalf("%q reads back from %s as %q, %v", name, line, words, err)
		}
		if typable && Plain(line) != line {
			t.Fatalf("%q is typable, but is shown as %q", line, Plain(line))
		}
		var decoded string
		document, _ := JSON(name, "", "")
		if err := json.Unmarshal(document, &decoded); err != nil || decoded != name || strings.ContainsFunc(strings.TrimSpace(string(document)), invisible) {
			t.Fatalf("%q is written as %q, %v", name, document, err)
		}
	}
}
