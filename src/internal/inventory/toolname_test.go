package inventory

import "testing"

func TestQualifiedToolSpellsNamesAsTheHostDoes(t *testing.T) {
	for _, c := range []struct{ alias, tool, want string }{
		{"a.b c", "x.y", "mcp__a_b_c__x_y"},
		{"@s/p", "Do-It", "mcp___s_p__Do-It"},
		{"plugin:toy:s.1", "t", "mcp__plugin_toy_s_1__t"},
		{"claude.ai My  App", "t", "mcp__claude_ai_My_App__t"},
		{"é😀", "t", "mcp_______t"},
	} {
		if got := QualifiedTool(c.alias, c.tool); got != c.want {
			t.Errorf("QualifiedTool(%q, %q) = %q, want %q", c.alias, c.tool, got, c.want)
		}
	}
}

func FuzzSplitToolUndoesQualifiedTool(f *testing.F) {
	f.Add("x__y", "t")
	f.Add("hub", "hunter__Domain-Search")
	f.Add("a_", "_b")
	f.Add("claude.ai My  App", "😀")
	f.Fuzz(func(t *testing.T, alias, tool string) {
		known := func(candidate string) bool { return candidate == ToolAlias(alias) }
		if gotAlias, gotTool, ok := SplitTool(tool, known); ok && QualifiedTool(gotAlias, gotTool) != tool {
			t.Errorf("%q split into %q and %q", tool, gotAlias, gotTool)
		}
		gotAlias, gotTool, ok := SplitTool(QualifiedTool(alias, tool), known)
		if alias != "" && tool != "" && (!ok || gotAlias != ToolAlias(alias) || gotTool != normaliseName(tool)) {
			t.Errorf("%q and %q came back as %q and %q", alias, tool, gotAlias, gotTool)
		}
	})
}
