package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/hosts"
	"capscout/src/internal/machine"
	"capscout/src/internal/store"
)

// RefuseHostFile fails for a path that some host reads as its own config, here
// or in any other folder, whether or not the file is there yet.
func (w *Workspace) RefuseHostFile(path string) error {
	spellings := []string{path, store.Destination(path)}
	for _, h := range hosts.All() {
		for _, file := range append(h.Read(w.Machine).Watch, w.Machine.Abs(h.Layout.Servers), w.Machine.Abs("mcp.json")) {
			if file == "" { // a host with no project file
				continue
			}
			if machine.SameFile(file, path) || slices.ContainsFunc(spellings, func(named string) bool { return w.isNamedLike(named, file) }) {
				return diag.Problemf(path, "is a config file of an agent CLI or an editor, so it was left as it is").Advise("name another file")
			}
		}
	}
	return nil
}

// isNamedLike reports whether path is file, or is to some folder what file is to
// the start folder or the home. Case is ignored, as most disks do.
func (w *Workspace) isNamedLike(path, file string) bool {
	ending := store.Destination(file)
	for _, base := range []string{w.Machine.Home, w.Machine.Dir} {
		if rel, inside := machine.Within(base, file); inside {
			ending = string(filepath.Separator) + rel
		}
	}
	return strings.HasSuffix(strings.ToLower(path), strings.ToLower(ending))
}
