package toolset

import (
	"io"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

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
	given, malformed := k.group(givenWords(source.Decode(raw)), inventory.FromNames)
	if len(given) == 0 {
		return malformed, diag.Problemf(path, "holds no tool name, so nothing was learned").Advise("give names such as %s, one a line", k.host.ToolNames.Name("server", "tool"))
	}
	k.given, k.namesGiven = given, true
	return malformed, nil
}

// givenWords reads only the names of an export, whose keys and descriptions
// could pass for tools.
func givenWords(input string) []string {
	if gjson.Valid(input) && gjson.Get(input, "servers").IsArray() {
		input = gjson.Get(input, "servers.#.tools").Raw
	}
	words := strings.FieldsFunc(input, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\",[]|;()<>{}", r) })
	for i, word := range words {
		if strings.HasPrefix(word, "*") { // emphasis or a bullet, whereas one at the end alone is a wildcard
			words[i] = strings.Trim(word, "*:")
		}
	}
	return words
}
