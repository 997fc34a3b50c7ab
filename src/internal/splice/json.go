package splice

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"capscout/src/internal/text"
)

// jsonFile is parsed JSON and the layout that its author chose.
type jsonFile struct {
	file
	root  hujson.Value
	level string // one step of indentation; empty in a file of one line
	isNew bool
}

func (f file) parseJSON() (doc jsonFile, err error) {
	if doc.isNew = strings.TrimSpace(f.text) == ""; doc.isNew {
		f.text = "{}" + f.newline
	}
	// The line break ends a comment on the last line.
	if doc.root, err = hujson.Parse([]byte(f.text + "\n")); err != nil {
		return doc, errors.New("it is not valid JSON") // hujson's own words may quote a secret
	}
	root, isObject := doc.root.Value.(*hujson.Object)
	if !isObject {
		return doc, ErrNotObject
	}
	doc.file, doc.level = f, "  "
	if len(root.Members) > 0 {
		doc.level = cmp.Or(f.indentAt(root.Members[0].Name.StartOffset), doc.level)
		if !strings.Contains(f.at(spanOf(doc.root)), "\n") {
			doc.level = ""
		}
	}
	return doc, nil
}

func (f file) getJSON(path []string) (Raw, error) {
	doc, err := f.parseJSON()
	if value, depth := doc.descend(path); err == nil && depth == len(path) {
		return Raw(doc.at(spanOf(value))), nil
	}
	return "", err
}

func (f file) setJSON(value any, path []string) (string, error) {
	doc, err := f.parseJSON()
	if err != nil {
		return "", err
	}
	parent, depth := doc.descend(path)
	if depth == len(path) {
		rendered, err := doc.render(value, doc.indentAt(parent.StartOffset), doc.level != "")
		if changed, isString := value.(string); isString {
			rendered = respell(doc.at(spanOf(parent)), changed, rendered, jsonString)
		}
		return doc.replace(spanOf(parent), rendered), err
	}
	return doc.addMember(parent, path[depth:], value, depth == 0 && len(path) > 1)
}

// addMember puts value under the keys, none of which is there yet.
func (d jsonFile) addMember(parent hujson.Value, keys []string, value any, isSection bool) (string, error) {
	object, members := listOf(parent)
	if object.end == 0 {
		return "", ErrNotObject
	}
	space := ""
	if len(members) > 0 && len(members[len(members)-1].Value.BeforeExtra) > 0 {
		space = " "
	}
	set := d.layoutIn(object, space, d.level)
	if set.multiline {
		space = " "
	}
	if isSection && d.syntax == Settings && !d.isNew {
		set.lead = d.setOff(object, set.lead)
	}
	raw, isRaw := value.(Raw)
	if isRaw {
		value = nil // it keeps its own layout, so a null holds its place
	}
	for _, key := range slices.Backward(keys[1:]) {
		value = map[string]any{key: value}
	}
	name, keyErr := d.render(keys[0], "", false)
	rendered, valueErr := d.render(value, set.indent, set.multiline)
	if at := strings.LastIndex(rendered, "null"); isRaw {
		rendered = rendered[:at] + string(raw) + rendered[at+len("null"):]
	}
	return d.add(object, set, name+":"+space+rendered), errors.Join(keyErr, valueErr)
}

// setOff widens the space before a new member past that before the last one: by a
// blank line, or on a shared line by two spaces.
func (d jsonFile) setOff(object list, lead string) string {
	if !strings.HasPrefix(lead, d.newline) {
		return lead + "  "
	}
	lines := 1
	if count := len(object.members); count > 0 {
		last := object.members[count-1].start
		lines = max(lines, strings.Count(d.text[d.before(last, whiteSpace):last], "\n"))
	}
	return strings.Repeat(d.newline, lines) + lead
}

func (f file) deleteJSON(path []string) (string, error) {
	doc, err := f.parseJSON()
	parent, depth := doc.descend(path[:len(path)-1])
	if err != nil || depth < len(path)-1 {
		return f.text, err
	}
	object, members := listOf(parent)
	if f.syntax == Settings && len(path) == 2 && len(members) == 1 {
		// The object goes too if these are the very bytes that Set would make without it.
		pruned, _ := f.deleteJSON(path[:1]) // it has just been parsed
		if again, _ := f.with(pruned).setJSON(Raw(f.at(spanOf(members[0].Value))), path); again == f.text {
			return pruned, nil
		}
	}
	// Every member with the key goes, since an earlier one would otherwise come to life.
	for i, member := range slices.Backward(members) {
		if hasKey(member, path[len(path)-1]) {
			f.text = f.remove(object, i)
		}
	}
	return f.text, nil
}

func spanOf(value hujson.Value) span { return span{value.StartOffset, value.EndOffset} }

// listOf returns nothing for a value that is no object.
func listOf(value hujson.Value) (l list, members []hujson.ObjectMember) {
	if object, isObject := value.Value.(*hujson.Object); isObject {
		l.span, members = spanOf(value), object.Members
	}
	for _, member := range members {
		l.members = append(l.members, span{member.Name.StartOffset, member.Value.EndOffset})
	}
	return l, members
}

func hasKey(member hujson.ObjectMember, key string) bool {
	name, _ := member.Name.Value.(hujson.Literal)
	return name.String() == key
}

// descend follows path as far as it exists.
func (d jsonFile) descend(path []string) (value hujson.Value, depth int) {
	value = d.root
	for depth, key := range path {
		child, found := childOf(value, key)
		if !found {
			return value, depth
		}
		value = child
	}
	return value, len(path)
}

// childOf picks the last of equal keys, which is the one that hosts use.
func childOf(parent hujson.Value, key string) (hujson.Value, bool) {
	switch composite := parent.Value.(type) {
	case *hujson.Object:
		for _, member := range slices.Backward(composite.Members) {
			if hasKey(member, key) {
				return member.Value, true
			}
		}
	case *hujson.Array:
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(composite.Elements) {
			return composite.Elements[i], true
		}
	}
	return hujson.Value{}, false
}

// render writes value as it should stand on a line that starts with indent.
func (d jsonFile) render(value any, indent string, multiline bool) (string, error) {
	if raw, isRaw := value.(Raw); isRaw {
		return string(raw), nil
	}
	level := d.level
	if !multiline {
		indent, level = "", ""
	}
	rendered, err := text.JSON(value, indent, level)
	return strings.ReplaceAll(strings.TrimSuffix(string(rendered), "\n"), "\n", d.newline), err
}

func jsonString(written string) (value string, ok bool) {
	ok = json.Unmarshal([]byte(written), &value) == nil
	return value, ok
}
