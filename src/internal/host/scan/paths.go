package scan

import (
	"cmp"
	"path/filepath"
	"strings"

	"capscout/src/internal/machine"
)

// SamePath compares two paths as written, the way the system would.
func (r *Reader) SamePath(a, b string) bool {
	if r.OS != "windows" {
		return a == b
	}
	plain := strings.NewReplacer(`\\?\`, "", `\`, "/")
	return strings.EqualFold(plain.Replace(a), plain.Replace(b))
}

// SystemFolder picks the administrator's folder for this system. On Windows it
// lies in ProgramData.
func (r *Reader) SystemFolder(unix, macOS, windows string) string {
	switch r.OS {
	case "darwin":
		return r.System(macOS)
	case "windows":
		return r.System(cmp.Or(r.Setting("ProgramData"), `C:\ProgramData`) + `\` + windows)
	}
	return r.System(unix)
}

// Resolve makes a path from a config absolute: from the home after ~/, else
// from dir. Empty stays empty.
func (r *Reader) Resolve(dir, path string) string {
	if inHome, found := strings.CutPrefix(path, "~/"); found {
		return r.InHome(inHome)
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return Under(dir, path)
}

// Covers reports whether a folder from a trust list is dir or lies above it.
func (r *Reader) Covers(trusted, dir string) bool {
	_, within := machine.Within(RealPath(trusted), dir)
	return within
}

// AppData is the folder in which desktop apps keep the user's settings.
func AppData(m machine.Machine) string {
	switch m.OS {
	case "darwin":
		return m.InHome("Library", "Application Support")
	case "windows":
		return cmp.Or(m.Setting("APPDATA"), m.InHome("AppData", "Roaming"))
	}
	return cmp.Or(m.Abs(m.Setting("XDG_CONFIG_HOME")), m.InHome(".config"))
}
