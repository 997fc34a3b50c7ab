package gemini

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/host"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
)

// fromEnvFiles looks up the variables that an entry needs where the host would:
// in the nearest .env, and in the extension's own, which also holds its settings.
func (r *reader) fromEnvFiles(names []string, extension provided) map[string]string {
	if len(names)+len(extension.settings) == 0 {
		return nil
	}
	supplied := map[string]string{}
	take := func(variables map[string]string, names []string) {
		for _, name := range names {
			if value, set := variables[name]; set {
				supplied[name] = value
			}
		}
	}
	take(r.envFile(), names)
	take(readEnvFile(scan.Under(extension.root, ".env")), slices.Concat(names, extension.settings))
	return supplied
}

func (r *reader) inheritance() inventory.Inheritance {
	list := func(key string) []string {
		names, _ := r.setting("security", "environmentVariableRedaction", key).Strings()
		return names
	}
	return inventory.Inheritance{Allowed: list("allowed"), Blocked: list("blocked"), EnvFile: r.envFile}
}

// loadEnvFile reads the nearest .env. Of one outside .gemini, which may be meant
// for the project, the host leaves out some variables.
func (r *reader) loadEnvFile() map[string]string {
	path := r.nearestEnvFile()
	variables, excluded := readEnvFile(path), []string{"DEBUG", "DEBUG_MODE"}
	if len(r.values("advanced", "excludedEnvVars")) > 0 {
		excluded = r.union("advanced", "excludedEnvVars")
	}
	if !strings.Contains(path, ".gemini") {
		maps.DeleteFunc(variables, func(name, _ string) bool { return slices.Contains(excluded, name) })
	}
	return variables
}

func readEnvFile(path string) map[string]string {
	content, _ := source.Text(path) // often a Python environment's folder
	return parseEnvFile(content)
}

func (r *reader) nearestEnvFile() string {
	for _, dir := range append(machine.Ancestors(r.Dir), userFolder(r.Machine)) {
		paths := []string{scan.Under(dir, ".gemini", ".env"), scan.Under(dir, ".env")}
		if i := slices.IndexFunc(paths, scan.Exists); i >= 0 {
			return paths[i]
		}
	}
	return ""
}

// parseEnvFile reads NAME=value lines. A quoted value may span lines.
func parseEnvFile(content string) map[string]string {
	variables := map[string]string{}
	for content != "" {
		line, rest, _ := strings.Cut(content, "\n")
		name, value, assigns := strings.Cut(line, "=")
		if name = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(name), "export ")); assigns && !strings.HasPrefix(name, "#") {
			value = strings.TrimLeft(value, " \t")
			bare, _, _ := strings.Cut(value, "#")
			variables[name] = strings.TrimSpace(bare)
			if strings.IndexAny(value, "\"'`") == 0 {
				if quoted, after, closed := strings.Cut(content[len(line)-len(value)+1:], value[:1]); closed {
					variables[name] = quoted
					_, rest, _ = strings.Cut(after, "\n")
				}
			}
		}
		content = rest
	}
	return variables
}

// projectVariables reads the one .env that the host would load from dir.
func projectVariables(dir string) host.Settings {
	settings := host.Settings{Set: map[string]host.Setting{}}
	for _, path := range []string{filepath.Join(dir, ".gemini", ".env"), filepath.Join(dir, ".env")} {
		content, err := source.Text(path)
		if settings.NoteUnread(path, err); err == nil {
			for name, value := range parseEnvFile(content) {
				settings.Set[name] = host.Setting{Value: value, File: path}
			}
			break
		}
	}
	return settings
}
