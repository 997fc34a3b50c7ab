// Package config reads and edits config.json, which holds how the user wants
// each capability provided. The file may be another plugin's, so an edit leaves
// every key that capscout does not know byte for byte.
package config

import (
	"path/filepath"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
	"capscout/src/internal/store"
)

// formatVersion is the newest layout of our own config.json.
const formatVersion = 1

// The file's usual name, and its keys.
const (
	fileName      = "config.json"
	choicesKey    = "capabilities"
	aggregatorKey = "MCP_AGGREGATOR"
)

// File is where the choices are kept.
type File struct {
	Path string // empty on a machine with no home
	data store.Folder
}

// Locate returns the file that --config named, or else capscout's own.
func Locate(m machine.Machine, data store.Folder, named string) File {
	if named == "" {
		return File{data.Path(fileName), data}
	}
	return File{m.Abs(named), data}
}

// Beside returns the path of a file in the same folder.
func (f File) Beside(name string) string {
	if f.Path == "" {
		return ""
	}
	return filepath.Join(filepath.Dir(f.Path), name)
}

// own is false for another plugin's file, whose schema_version is not ours.
func (f File) own() bool {
	own := f.data.Path(fileName)
	return f.Path == own || machine.SameFile(f.Path, own)
}

// Config is what capscout reads of the file.
type Config struct {
	Aggregator string            // MCP_AGGREGATOR.alias: the server that fronts others
	Choices    map[string]Choice // by capability
	root       source.Node
}

// Adapter returns a top-level setting, such as CRM_ADAPTER, as a server's id.
func (c Config) Adapter(key string) string {
	return strings.ToLower(strings.TrimSpace(c.root.Get(key).Text()))
}

// Load reads the file. An absent or blank one holds no choices.
func (f File) Load() (Config, error) {
	raw, err := source.Bytes(f.Path)
	if err != nil && !diag.Absent(err) {
		return Config{}, err
	}
	return f.parse(raw)
}

func (f File) parse(raw []byte) (Config, error) {
	root, err := source.ParseJSON(f.Path, raw, source.UTF16)
	if err == nil && f.own() {
		err = store.RefuseNewer(f.Path, []byte(root.Raw()), formatVersion)
	}
	if err != nil || !root.Exists() {
		return Config{}, err
	}
	choices := root.Get(choicesKey)
	switch {
	case !root.IsObject():
		return Config{}, root.Problemf("the file must hold one JSON object").Advise("correct it, or delete it to start afresh")
	case !choices.IsNull() && !choices.IsObject():
		return Config{}, choices.Problemf(`"capabilities" must be an object with one key for each capability`).Advise(`correct or remove it`)
	}
	if err := misplacedChoices(root); err != nil {
		return Config{}, err
	}
	config := Config{Aggregator: root.Get(aggregatorKey, "alias").Text(), Choices: map[string]Choice{}, root: root}
	for name, node := range choices.Fields() {
		if !node.IsNull() {
			config.Choices[name] = readChoice(node)
		}
	}
	return config, nil
}
