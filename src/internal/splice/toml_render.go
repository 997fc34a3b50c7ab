package splice

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"capscout/src/internal/text"
)

// renderTOML writes a value for one line. For an object it also returns the
// table that says the same under a header.
func (f file) renderTOML(value any, path []string) (inline string, table []piece, err error) {
	if raw, isRaw := value.(Raw); isRaw {
		if !strings.HasPrefix(string(raw), pieceMark) {
			return string(raw), nil, nil
		}
		return "", splitPieces(raw), nil
	}
	encoded, err := json.Marshal(value)
	parsed := gjson.ParseBytes(encoded)
	if inline = tomlValue(parsed); err == nil && !isTOML("v = "+inline) {
		err = errors.New("TOML cannot hold one of its values, such as null")
	}
	if parsed.IsObject() {
		table = []piece{{text: strings.Join(slices.Insert(tomlMembers(parsed), 0, header(path)), f.newline)}}
	}
	return inline, table, err
}

func tomlValue(value gjson.Result) string {
	switch {
	case value.IsObject():
		return inlineTable(tomlMembers(value))
	case value.IsArray():
		var elements []string
		for _, element := range value.Array() {
			elements = append(elements, tomlValue(element))
		}
		return "[" + strings.Join(elements, ", ") + "]"
	case value.Type == gjson.String:
		return `"` + escaped(value.Str) + `"`
	}
	return value.Raw
}

func tomlMembers(object gjson.Result) (members []string) {
	for key, value := range object.ForEach {
		members = append(members, dotted(key.Str)+" = "+tomlValue(value))
	}
	return members
}

func inlineTable(members []string) string {
	if len(members) == 0 {
		return "{}"
	}
	return "{ " + strings.Join(members, ", ") + " }"
}

func header(path []string) string { return "[" + dotted(path...) + "]" }

func dotted(keys ...string) string {
	written := slices.Clone(keys)
	for i, key := range keys {
		if key == "" || !text.ConsistsOf(key, "_-") {
			written[i] = `"` + escaped(key) + `"`
		}
	}
	return strings.Join(written, ".")
}
