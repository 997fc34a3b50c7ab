package need

import "testing"

func FuzzParse(f *testing.F) {
	for _, written := range []string{"cli:gh", "mcp: plugin:a:b", "mcp:claude.ai Gmail", "skil:x", "gh", "cli:-rf", "agent:\x1b[1m"} {
		f.Add(written)
	}
	f.Fuzz(func(t *testing.T, written string) {
		n, err := Parse(written)
		if err != nil {
			return
		}
		if again, err := Parse(n.String()); err != nil || again != n {
			t.Fatalf("%q reads back as %q, %v", n, again, err)
		}
	})
}
