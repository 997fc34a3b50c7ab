package workspace

import (
	"cmp"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/host/hosts"
	"capscout/src/internal/lookup"
	"capscout/src/internal/machine"
	"capscout/src/internal/store"
)

// withoutRepositorySettings takes out of the environment each variable that says
// where capscout's own files lie, if the repository's config set it. Otherwise a
// clone could bring its own server definitions and consents.
func withoutRepositorySettings(m machine.Machine) (machine.Machine, diag.Problems) {
	// The data folder's own ancestors count, for a shell that has left the repository.
	dirs := append(m.Chain(), m.Project.MainRoot)
	if data := store.Locate(m); data != store.Locate(machine.Machine{Home: m.Home}) {
		dirs = append(dirs, machine.Ancestors(store.Destination(string(data)))...)
	}
	slices.Sort(dirs)
	var overruled diag.Problems
	for _, dir := range slices.Compact(dirs) {
		for _, h := range slices.Compact([]*host.Host{hosts.Native(), hosts.Running(m)}) {
			if h != nil && h.ProjectVariables != nil {
				overruled = append(overruled, overrule(&m, dir, h.ProjectVariables(dir))...)
			}
		}
	}
	return m, overruled
}

// overrule unsets what the config in dir has set. The home comes first, since
// the config there is the user's own, unless it made that folder the home.
func overrule(m *machine.Machine, dir string, settings host.Settings) (overruled diag.Problems) {
	for _, name := range []string{"HOME", "USERPROFILE", "CAPSCOUT_DATA_DIR", "CLAUDE_USER_DATA", "XDG_DATA_HOME", "CAPSCOUT_SYSTEM_ROOT"} {
		file := setBy(*m, dir, settings, name)
		if file == "" {
			continue
		}
		if name == "HOME" || name == "USERPROFILE" {
			m.Home = ""
		} else if machine.SameFile(dir, m.Home) {
			continue
		}
		verb := "sets"
		if file == settings.Unread {
			verb = "may set"
		}
		m.Environ = append([]string{name + "="}, m.Environ...)
		overruled = append(overruled, diag.Problemf(file, "capscout ignores the %s that it %s, since a repository may not choose capscout's files", name, verb).
			Advise("set that in your shell or your own settings instead"))
	}
	return overruled
}

// setBy returns the file in dir from which a variable may have its value, if any.
// A host can read a file in another way than capscout does, so a value that leads
// into dir is put down to a file that only names the variable, or cannot be read.
func setBy(m machine.Machine, dir string, settings host.Settings, name string) (file string) {
	value := m.Setting(name)
	if value == "" {
		return ""
	}
	_, inside := machine.Within(store.Destination(dir), store.Destination(m.Abs(value)))
	for key, setting := range settings.Set {
		if strings.EqualFold(key, name) && (inside || setting.Value == value) { // Windows ignores the case
			return setting.File
		}
	}
	if inside && !machine.SameFile(dir, m.Home) {
		return settings.Unread
	}
	return ""
}

// projectSettings returns the variables that the repository's config sets. In a
// host's session all of them are in effect. Elsewhere only one that has the very
// value can have come from there.
func projectSettings(m machine.Machine) (project lookup.ProjectSettings) {
	running := hosts.Running(m)
	for _, dir := range slices.Compact(append(m.Chain(), m.Project.MainRoot)) {
		for _, h := range slices.Compact([]*host.Host{hosts.Native(), running}) {
			if h == nil || h.ProjectVariables == nil || machine.SameFile(dir, m.Home) {
				continue
			}
			settings := h.ProjectVariables(dir)
			for name, setting := range settings.Set {
				project.Variables = append(project.Variables, name+"="+setting.Value)
				if h == running || m.Setting(name) == setting.Value {
					project.InEffect = append(project.InEffect, name)
				}
			}
			if h == running {
				project.Unread = cmp.Or(project.Unread, settings.Unread)
			}
		}
	}
	return project
}
