package claude

import (
	"path/filepath"

	"capscout/src/internal/host"
)

// projectVariables counts the local settings too, since a repository can commit them.
func projectVariables(dir string) host.Settings {
	settings := host.Settings{Set: map[string]host.Setting{}}
	for _, name := range []string{"settings.json", "settings.local.json"} {
		path := filepath.Join(dir, ".claude", name)
		fields, err := readSettingsFile(path)
		settings.NoteUnread(path, err)
		for variable, value := range fields["env"].Fields() {
			settings.Set[variable] = host.Setting{Value: scalarText(value), File: value.Path()}
		}
	}
	return settings
}
