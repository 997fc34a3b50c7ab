package inventory

import (
	"strings"
	"unicode/utf16"
)

// ConnectorMark starts the ToolAlias of a claude.ai account connector.
const ConnectorMark = "claude_ai_"

const (
	toolMark      = "mcp__"
	toolSeparator = "__"
)

// ToolPrefix is what Claude Code puts before the names of a server's tools.
func ToolPrefix(alias string) string { return toolMark + ToolAlias(alias) + toolSeparator }

// ToolAlias is a server's name as it stands in the names of its tools.
func ToolAlias(alias string) string {
	name := normaliseName(alias)
	if strings.HasPrefix(alias, "claude.ai ") {
		name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '_' }), "_")
	}
	return name
}

// QualifiedTool is a tool's name in Claude Code. Every host's files may use it.
func QualifiedTool(alias, tool string) string { return ToolPrefix(alias) + normaliseName(tool) }

// SplitTool undoes QualifiedTool. Either half may hold "__", so the longest
// ToolAlias that is known wins, and the first "__" decides only for a stranger.
func SplitTool(name string, known func(toolAlias string) bool) (toolAlias, tool string, ok bool) {
	rest, marked := strings.CutPrefix(name, toolMark)
	if !marked || normaliseName(rest) != rest {
		return "", "", false
	}
	for i := 1; i+len(toolSeparator) < len(rest); i++ {
		if strings.HasPrefix(rest[i:], toolSeparator) && (!ok || known(rest[:i])) {
			toolAlias, tool, ok = rest[:i], rest[i+len(toolSeparator):], true
		}
	}
	return toolAlias, tool, ok
}

func normaliseName(name string) string { return Underscored(name, "-") }

// Underscored keeps ASCII letters, digits and the given marks. It puts one
// underscore for each UTF-16 unit of anything else, as a host's JavaScript does.
func Underscored(name, marks string) string {
	barred := func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'A' || r > 'Z') && (r < 'a' || r > 'z') && !strings.ContainsRune(marks, r)
	}
	if !strings.ContainsFunc(name, barred) {
		return name
	}
	var out strings.Builder
	for _, r := range name {
		if barred(r) {
			out.WriteString(strings.Repeat("_", utf16.RuneLen(r)))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
