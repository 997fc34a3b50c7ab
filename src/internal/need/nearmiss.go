package need

import (
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// The keys that hold needs, and the section that may hold the first.
const (
	needsKey    = "requires"
	serversKey  = "requiredMcpServers"
	metadataKey = "metadata"
)

// otherWords are keys that a file may use for ends of its own.
const otherWords = "need needs needed depend depends dependson dependency dependencies deps prerequisite prerequisites prereqs"

// nearMiss finds needs that an author wrote where, or in a way that, they are not
// read. Such a file would pass for one with fewer needs.
func nearMiss(path, head string, front source.Frontmatter) error {
	for _, field := range front.Fields() {
		if fault := fieldFault(field); fault.Found() {
			return diag.ProblemAt(path, field.Line, 0, "").With(fault)
		}
	}
	lines, first := strings.Split(head, "\n"), 0
	if front.Form == source.Valid || front.Form == source.Loose {
		first = front.Lines()
	}
	line := strayLine(lines, first, len(inventory.Describe(front).Requires) > 0)
	switch {
	case line == 0:
		return nil
	case front.Form == source.Broken:
		return diag.ProblemAt(path, line, 0, "its frontmatter is not YAML, so its needs are not read").Advise("check its quotes, brackets and indentation")
	}
	return diag.ProblemAt(path, line, 0, "these needs lie outside the frontmatter, so they are not read").
		Advise("put them under %s: in a block that opens with --- on line 1 and closes with ---", needsKey)
}

func fieldFault(field source.Field) diag.Fault {
	atTop := field.Parent == nil
	inMetadata := !atTop && field.Parent.Parent == nil && field.Parent.Key == metadataKey
	isRead := atTop && field.Key == serversKey || (atTop || inMetadata) && field.Key == needsKey
	switch {
	case isRead && field.Repeated:
		return diag.Fault{Cause: field.Key + " is written twice, or under a key that is, and only the last counts", Advice: "merge them into one list"}
	case isRead && !field.IsFlat():
		return diag.Fault{Cause: field.Key + " must be a list of plain items", Advice: "write it as " + needsKey + ": [cli:gh, mcp:github]"}
	case isRead, field.IsSwitch():
		return diag.Fault{}
	}
	items := field.List()
	meant, sure := keyMeant(field.Key)
	// Deeper down, other programs keep a "requires" of their own.
	sure = sure && (atTop || inMetadata || meant == serversKey)
	switch {
	case meant == "", len(items) == 0, !sure && !slices.ContainsFunc(items, isNeed):
		return diag.Fault{}
	case atTop || inMetadata && meant == needsKey:
		return diag.Fault{Cause: "the key " + text.Quote(field.Key) + " is not read", Advice: "write " + meant + ":"}
	}
	return diag.Fault{Cause: "the key " + text.Quote(field.Key) + " is not read under " + text.Quote(field.Parent.Key), Advice: "write " + meant + ": at the top of the frontmatter"}
}

// keyMeant returns the key that key may stand for. Unless it is sure, only a
// need in the value shows that it does.
func keyMeant(key string) (meant string, sure bool) {
	letters := text.Letters(key)
	opensAlike := strings.HasPrefix(letters, "requir")
	switch {
	case text.Resembles(key, serversKey, 3):
		return serversKey, true
	case opensAlike && (strings.Contains(letters, "mcp") || strings.HasSuffix(letters, "servers")):
		return serversKey, true
	case text.Resembles(key, needsKey, 1):
		return needsKey, letters != "required"
	case opensAlike, text.Resembles(key, needsKey, 2), letters != "" && text.Listed(otherWords, letters):
		return needsKey, false
	}
	return "", false
}

func isNeed(written string) bool {
	_, err := Parse(written)
	return err == nil
}

// strayLine returns the number of the first line, from lines[first] on, that lists
// needs as a header would, or 0. It passes over code examples. In a file that has
// its needs, it passes over all but a second header.
func strayLine(lines []string, first int, hasNeeds bool) int {
	var inCode, inHeader, begun bool
	for i := first; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		switch isCodeFence := strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"); {
		case isCodeFence && (begun || first > 0): // one that opens the file wraps its header
			inCode = !inCode
		case inCode:
		case line == "":
			inHeader = false
		case strings.Trim(line, "-–—+") == "":
			inHeader = true
		case !inHeader && (hasNeeds || strings.HasPrefix(lines[i], "    ") || lines[i][0] == '\t'):
		case listsNeeds(line, lines[i+1:], inHeader):
			return i + 1
		}
		begun = begun || line != ""
	}
	return 0
}

// listsNeeds tells "requires: [cli:gh]" from prose such as "Requires: Node 20".
func listsNeeds(line string, following []string, inHeader bool) bool {
	end := strings.IndexAny(line, ":=")
	if end < 0 || !text.ConsistsOf(strings.TrimSpace(line[:end]), `-_"'`) {
		return false
	}
	key, value := strings.Trim(line[:end], ` "'`), line[end+1:]
	meant, _ := keyMeant(key)
	if meant == "" {
		return false
	}
	if key == serversKey || inHeader && (key == needsKey || meant == serversKey) {
		return true
	}
	if strings.Trim(value, " [") == "" && len(following) > 0 {
		value = following[0]
	}
	return slices.ContainsFunc(strings.Split(value, ","), func(item string) bool { return isNeed(strings.Trim(item, " \t\r-[]\"'")) })
}
