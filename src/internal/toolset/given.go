package toolset

import (
	"io"
	"strings"
	"unicode"

	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
)

// maxGiven is room for some 200,000 names.
const maxGiven = 16 << 20

// Give takes the tool names that a model sees, in place of any given before.
// They come one a line, but a model's bullets, quotes and commas do no harm,
// and neither do the host's own tools. path names the input in an error.
// malformed are the words that only begin as a tool's name does.
func (k *Knowledge) Give(path string, input io.Reader) (malformed []string, err error) {
	raw, err := io.ReadAll(io.LimitReader(input, maxGiven+1))
	switch {
	case err != nil:
		return nil, diag.AsProblem(path, err)
	case len(raw) > maxGiven:
		return nil, diag.Problemf(path, "is larger than the limit of %d MiB", maxGiven>>20).Advise("give only the tool names")
	}
	words := strings.FieldsFunc(source.Decode(raw), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\",[]", r) })
	for _, word := range words {
		if _, _, ok := inventory.SplitTool(word, func(string) bool { return false }); !ok && strings.HasPrefix(word, "mcp__") {
			malformed = append(malformed, word)
		}
	}
	given := k.group(words, inventory.FromNames)
	if len(given) == 0 {
		return malformed, diag.Problemf(path, "holds no tool name, so nothing was learned").Advise("give names such as mcp__server__tool, one a line")
	}
	k.given, k.namesGiven = given, true
	return malformed, nil
}
