package text

import "testing"

func TestUntrustedTextStaysText(t *testing.T) {
	for _, c := range [][2]string{
		{Plain("a\x1b[1;31m\r\n\tb\x07\u202e\U000e0041 c\u009b"), "a b c"},
		{Plain("caf\u00e9 日本語 \u0645\u06cc\u200c\u062e"), "caf\u00e9 日本語 \u0645\u06cc\u200c\u062e"},
		{Line("ééééé", 3), "éé…"},
		{Markdown("[a](b) <i> `c` | *d*\n# e"), "\\[a\\](b) \\<i\\> \\`c\\` \\| \\*d\\* \\# e"},
		{Shell("a b", "it's", "$(x)", "", "l\nm"), `'a b' "it's" '$(x)' '' lm`},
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
