package inventory

import (
	"strings"
	"unicode/utf16"
)

// ToolPrefix is what Claude Code puts before the names of a server's tools.
func ToolPrefix(alias string) string {
	name := normaliseName(alias)
	if strings.HasPrefix(alias, "claude.ai ") {
		name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '_' }), "_")
	}
	return "mcp__" + name + "__"
}

// QualifiedTool is the name by which the model calls a server's tool.
func QualifiedTool(alias, tool string) string { return ToolPrefix(alias) + normaliseName(tool) }

// normaliseName puts one underscore for each UTF-16 unit that a tool name may
// not hold, as the host's JavaScript does.
func normaliseName(name string) string {
	var out strings.Builder
	for _, r := range name {
		if r == '_' || r == '-' || r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Repeat("_", utf16.RuneLen(r)))
		}
	}
	return out.String()
}
