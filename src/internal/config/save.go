package config

import (
	"cmp"
	"path/filepath"
	"slices"

	"capscout/src/internal/diag"
	"capscout/src/internal/source"
	"capscout/src/internal/splice"
	"capscout/src/internal/store"
)

// Save merges one choice into the file as it is now. roles are the
// capability's: with them it tells its own keys in an earlier choice, which go,
// from other people's, which stay.
func (f File) Save(capability string, roles []string, choice Choice) error {
	if canCreate, err := f.Absence(); err != nil && !canCreate {
		return err
	}
	return f.data.Update(f.Path, func(old []byte) ([]byte, error) {
		config, err := f.parse(old)
		if err = cmp.Or(source.RequireUTF8(f.Path, old), err); err != nil {
			return nil, err
		}
		if !f.holdsChoices(config.root, capability) {
			return nil, diag.Problemf(f.Path, "is not a config.json and holds no choices, so it was left as it is").Advise("name a plugin's config.json, or a new file")
		}
		e := &editor{document: old, root: config.root}
		if f.own() && !config.root.Get("schema_version").Exists() {
			e.set(formatVersion, "schema_version")
		}
		e.saveChoice(capability, roles, choice)
		return e.document, e.err
	})
}

// holdsChoices tells a file for choices from any other JSON, such as package.json.
func (f File) holdsChoices(root source.Node, capability string) bool {
	// Other programs have a key of this name too, but no via under it.
	choices := root.Get(choicesKey)
	return f.own() || filepath.Base(store.Destination(f.Path)) == fileName || len(root.Members()) == 0 ||
		choices.IsObject() && len(choices.Members()) == 0 ||
		slices.ContainsFunc(choices.Members(), func(choice source.Member) bool { return choice.Name == capability || choice.Get("via").Exists() }) ||
		slices.ContainsFunc([]string{"companions", aggregatorKey, "CRM_ADAPTER"}, func(key string) bool { return root.Get(key).Exists() })
}

// editor makes a series of edits, and keeps the first error.
type editor struct {
	document []byte
	root     source.Node // as it was before the edits
	err      error
}

func (e *editor) set(value any, path ...string) {
	if e.err == nil {
		e.document, e.err = splice.JSON.Set(e.document, value, path...)
	}
}

func (e *editor) remove(path ...string) {
	if e.err == nil && e.root.Get(path...).Exists() {
		e.document, e.err = splice.JSON.Delete(e.document, path...)
	}
}

// setText removes the key when there is no text for it.
func (e *editor) setText(value string, path ...string) {
	if value == "" {
		e.remove(path...)
	} else if e.root.Get(path...).Text() != value {
		e.set(value, path...)
	}
}

// makeObject clears the way where a null or an older form stands.
func (e *editor) makeObject(path ...string) {
	if node := e.root.Get(path...); node.Exists() && !node.IsObject() {
		e.set(struct{}{}, path...)
		e.root, _ = source.ParseJSON("", e.document, source.Strict) // splice.Set wrote it
	}
}

func (e *editor) saveChoice(capability string, roles []string, choice Choice) {
	at := func(keys ...string) []string { return slices.Concat([]string{choicesKey, capability}, keys) }
	e.makeObject(choicesKey)
	e.makeObject(at()...)
	e.setText(string(choice.Via), at("via")...)
	e.setText(choice.Plugin, at("plugin")...)
	e.setText(choice.Server, at("server")...)
	e.setText(choice.Alias, at("alias")...)
	e.setText(choice.Pick("").Tool, at("tool")...)
	for _, role := range roles {
		pick := choice.Pick(role)
		if choice.Alias == "" && pick.Alias != "" {
			e.makeObject(at(role)...)
			e.setText(pick.Alias, at(role, "alias")...)
			e.setText(pick.Tool, at(role, "tool")...)
			e.remove(at(role + "-tool")...)
			continue
		}
		e.setText(pick.Tool, at(role+"-tool")...)
		if e.root.Get(at(role, "alias")...).Exists() {
			e.remove(at(role)...)
		}
	}
}
