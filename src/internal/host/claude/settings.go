package claude

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
)

// settingsFile is one settings.json.
type settingsFile struct {
	scope  inventory.Scope
	fields map[string]source.Node
}

// inRepository reports whether a clone could have brought the file along.
func (f settingsFile) inRepository() bool {
	return f.scope == inventory.Project || f.scope == inventory.Local
}

// settings are the files that apply in the start folder, strongest first.
type settings []settingsFile

func (r *reader) readSettings() settings {
	var files settings
	add := func(scope inventory.Scope, path string) {
		if root := r.object(r.Watch(path)); root.Exists() {
			files = append(files, settingsFile{scope, root.Fields()})
		}
	}
	dropIns := filepath.Join(r.managed, "managed-settings.d")
	for _, entry := range slices.Backward(r.List(dropIns)) {
		if strings.HasSuffix(entry.Name(), ".json") && !strings.HasPrefix(entry.Name(), ".") {
			add(inventory.Managed, filepath.Join(dropIns, entry.Name()))
		}
	}
	add(inventory.Managed, filepath.Join(r.managed, "managed-settings.json"))
	add(inventory.Local, filepath.Join(r.Project.MainRoot, ".claude", "settings.local.json"))
	if project := filepath.Join(r.Dir, ".claude"); project != r.config {
		add(inventory.Project, filepath.Join(project, "settings.json"))
	}
	add(inventory.User, scan.Under(r.config, "settings.json"))
	return files
}

// only returns the files that pass a test.
func (s settings) only(keep func(settingsFile) bool) settings {
	return slices.DeleteFunc(slices.Clone(s), func(f settingsFile) bool { return !keep(f) })
}

// scalar returns the strongest file's value.
func (s settings) scalar(key string) source.Node {
	for _, file := range s {
		if value := file.fields[key]; value.Exists() {
			return value
		}
	}
	return source.Node{}
}

// union returns the items of an array from every file.
func (s settings) union(key string) []source.Node {
	var items []source.Node
	for _, file := range s {
		items = append(items, file.fields[key].Items()...)
	}
	return items
}

// merged returns the members of an object, each from the strongest file that has it.
func (s settings) merged(key string) map[string]source.Node {
	members := map[string]source.Node{}
	for _, file := range slices.Backward(s) {
		maps.Copy(members, file.fields[key].Fields())
	}
	return members
}

// variables returns what the settings add to the environment of servers.
func (s settings) variables() map[string]string {
	variables := map[string]string{}
	for name, value := range s.merged("env") {
		if variables[name] = value.Text(); !value.IsString() {
			variables[name] = value.Raw()
		}
	}
	return variables
}
