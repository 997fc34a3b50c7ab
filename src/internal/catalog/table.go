package catalog

import (
	"strings"

	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// table is the text of one definition: from its header to the next. Decoded on
// its own, a fault of any kind, syntax included, costs only that definition.
type table struct {
	line int
	text string
}

// splitTables returns first whatever stands before the first header.
func splitTables(content, header string) []table {
	var tables []table
	start, end, startLine, line, inString := 0, 0, 1, 1, false
	for current := range strings.Lines(content) {
		if !inString && strings.HasPrefix(strings.TrimSpace(current), header) {
			tables = append(tables, table{startLine, content[start:end]})
			start, startLine = end, line
		}
		if (strings.Count(current, `"""`)+strings.Count(current, `'''`))%2 == 1 {
			inString = !inString
		}
		end, line = end+len(current), line+1
	}
	return append(tables, table{startLine, content[start:]})
}

// decode fills value, and returns the first key that value has no place for.
func (t table) decode(path string, value any) (unknownKey string, err error) {
	meta, err := source.ParseTOML(path, t.text, value)
	if err != nil {
		// Again, at its place in the file, for the right line number.
		_, err = source.ParseTOML(path, strings.Repeat("\n", t.line-1)+t.text, value)
		return "", err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return text.Name(source.ShownKey(unknown[0].String())), nil
	}
	return "", nil
}
