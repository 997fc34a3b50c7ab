package splice

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"
)

var errNoMember = errors.New("the key to change is not there")

// Move returns the document with the member at one key path under another, which
// must be free. Where it can, it changes only keys, so the member stays where it is.
func (s Syntax) Move(document []byte, from, to []string) ([]byte, error) {
	f := s.open(document)
	switch {
	case slices.Equal(from, to):
		return document, nil
	case s == TOML:
		return f.close(f.moveTOML(from, to))
	}
	return f.close(f.moveJSON(from, to))
}

func (f file) moveJSON(from, to []string) (string, error) {
	doc, err := f.parseJSON()
	value, depth := doc.descend(from)
	if err != nil || depth < len(from) {
		return "", errors.Join(err, errNoMember)
	}
	if name, found := doc.keyToRename(from, to); found {
		renamed, err := doc.render(to[sharedKeys(from, to)], "", false)
		return doc.replace(name, renamed), err
	}
	raw, indent := doc.at(spanOf(value)), doc.indentAt(value.StartOffset)
	if f.text, err = f.deleteJSON(from); err == nil {
		f.text, err = f.setJSON(Raw(raw), to)
	}
	if err != nil {
		return "", err
	}
	doc, err = f.parseJSON()
	value, _ = doc.descend(to)
	return doc.replace(spanOf(value), strings.ReplaceAll(raw, "\n"+indent, "\n"+doc.indentAt(value.StartOffset))), err
}

// keyToRename finds the one key in which two paths differ, if nothing else lies under it.
func (d jsonFile) keyToRename(from, to []string) (name span, found bool) {
	at := sharedKeys(from, to)
	if len(from) != len(to) || !slices.Equal(from[at+1:], to[at+1:]) {
		return name, false
	}
	for depth := at + 1; depth < len(from); depth++ {
		holder, _ := d.descend(from[:depth])
		if _, members := listOf(holder); len(members) != 1 {
			return name, false
		}
	}
	parent, _ := d.descend(from[:at])
	_, members := listOf(parent)
	for _, member := range members {
		if hasKey(member, to[at]) {
			return name, false
		} else if hasKey(member, from[at]) {
			name, found = spanOf(member.Name), true
		}
	}
	return name, found
}

func (f file) moveTOML(from, to []string) (string, error) {
	root, err := f.parseTOML()
	if err != nil {
		return "", err
	}
	holder, exact, found := root.holder(from)
	moved := f
	for _, it := range slices.Backward(holder.items) {
		if !hasPrefix(it.path, from) || it.depth >= len(from) {
			continue
		}
		if it.depth >= len(to) || !hasPrefix(to, it.path[:it.depth]) { // it has to leave its table
			moved = f
			break
		}
		keys := span{it.keys[0], it.end}
		if !it.isHeader() {
			keys.end = f.before(it.value.start, blanks+"=")
		}
		moved.text = moved.replace(keys, dotted(slices.Concat(to[it.depth:], it.path[len(from):])...))
	}
	if moved.text != f.text && isTOML(moved.text) {
		return moved.text, nil
	}
	if !found {
		return "", errNoMember
	}
	raw := Raw(f.at(exact.value))
	if f.text, err = f.deleteTOML(from); err != nil {
		return "", err
	}
	return f.setTOML(raw, to)
}

// Unlist returns the document with the array at a key path replaced by its only element.
func (s Syntax) Unlist(document []byte, path ...string) ([]byte, error) {
	f := s.open(document)
	if s == TOML {
		root, err := f.parseTOML()
		if _, list, found := root.holder(path); found && len(list.items) == 1 {
			return f.close(f.replace(list.value, f.at(list.items[0].value)), err)
		}
		for _, it := range root.items {
			if it.kind == unstable.ArrayTable && slices.Equal(it.path, path) {
				return f.close(f.replace(span{f.before(it.start, blanks) - 1, f.past(it.end, blanks) + 1}, f.at(it.span)), err)
			}
		}
		return nil, errors.Join(err, errNoMember)
	}
	doc, err := f.parseJSON()
	value, depth := doc.descend(path)
	if list, isList := value.Value.(*hujson.Array); isList && depth == len(path) && len(list.Elements) == 1 {
		return f.close(f.replace(spanOf(value), f.at(spanOf(list.Elements[0]))), err)
	}
	return nil, errors.Join(err, errNoMember)
}
