package claude

import (
	"path/filepath"

	"capscout/src/internal/host"
)

// projectVariables counts the local settings too, since a repository can commit them.
func projectVariables(dir string) map[string]host.Setting {
	set := map[string]host.Setting{}
	for _, name := range []string{"settings.json", "settings.local.json"} {
		fields, _ := readSettingsFile(filepath.Join(dir, ".claude", name)) // the reader reports a fault
		for variable, value := range fields["env"].Fields() {
			set[variable] = host.Setting{Value: scalarText(value), File: value.Path()}
		}
	}
	return set
}
