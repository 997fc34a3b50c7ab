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
	take(scan.ReadEnvFile(scan.Under(extension.root, ".env")), slices.Concat(names, extension.settings))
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
	variables, excluded := scan.ReadEnvFile(path), []string{"DEBUG", "DEBUG_MODE"}
	if len(r.values("advanced", "excludedEnvVars")) > 0 {
		excluded = r.union("advanced", "excludedEnvVars")
	}
	if !strings.Contains(path, ".gemini") {
		maps.DeleteFunc(variables, func(name, _ string) bool { return slices.Contains(excluded, name) })
	}
	return variables
}

func (r *reader) nearestEnvFile() string {
	onlyOwn := r.setting("advanced", "ignoreLocalEnv").IsTrue()
	for _, dir := range append(machine.Ancestors(r.Dir), userFolder(r.Machine)) {
		paths := []string{scan.Under(dir, ".gemini", ".env"), scan.Under(dir, ".env")}
		if onlyOwn && dir != userFolder(r.Machine) {
			paths = paths[:1]
		}
		if i := slices.IndexFunc(paths, scan.Exists); i >= 0 {
			return paths[i]
		}
	}
	return ""
}

// projectVariables reads the one .env that the host would load from dir.
func projectVariables(dir string) host.Settings {
	settings := host.Settings{Set: map[string]host.Setting{}}
	for _, path := range []string{filepath.Join(dir, ".gemini", ".env"), filepath.Join(dir, ".env")} {
		content, err := source.Text(path)
		if settings.NoteUnread(path, err); err == nil {
			for name, value := range scan.ParseEnvFile(content) {
				settings.Set[name] = host.Setting{Value: value, File: path}
			}
			break
		}
	}
	return settings
}
