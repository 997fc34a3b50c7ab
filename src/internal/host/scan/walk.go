package scan

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/diag"
)

// maxFolders bounds one walk, since a setting or a link can point at any tree.
const maxFolders = 20_000

// File is a file or a folder that a walk met.
type File struct {
	Path     string
	Relative string // to the folder walked, with forward slashes
	Real     string // with links resolved
	Linked   bool   // it is itself a link
}

// Stem is the relative path without its extension.
func (f File) Stem() string { return strings.TrimSuffix(f.Relative, filepath.Ext(f.Relative)) }

// Depth is the number of folders between the walked one and this.
func (f File) Depth() int { return strings.Count(f.Relative, "/") }

// Files returns the files in and below dir that have one of the extensions.
func (r *Reader) Files(dir string, extensions ...string) []File {
	return r.walk(dir, func(name string) bool { return slices.Contains(extensions, filepath.Ext(name)) }, func(string, bool) bool { return true })
}

// walk returns the wanted files, shallowest first. It follows links and visits
// no folder twice. enter is told whether a subfolder lies beside a wanted file.
func (r *Reader) walk(dir string, want func(name string) bool, enter func(relative string, besideWanted bool) bool) []File {
	if !Exists(dir) {
		return nil
	}
	var files []File
	queue := []File{{Path: dir, Real: RealPath(dir)}}
	visited := map[string]bool{queue[0].Real: true}
	for i := 0; i < len(queue); i++ {
		if i == maxFolders {
			r.Warn(diag.Problemf(dir, "holds more than the limit of %d folders, so the deepest were not read", maxFolders).Advise("move what does not belong here"))
			break
		}
		wanted, folders := r.children(queue[i], want)
		files = append(files, wanted...)
		for _, folder := range folders {
			if !visited[folder.Real] && enter(folder.Relative, len(wanted) > 0) {
				visited[folder.Real] = true
				queue = append(queue, folder)
			}
		}
	}
	return files
}

func (r *Reader) children(parent File, want func(name string) bool) (wanted, folders []File) {
	for _, entry := range r.List(parent.Path) {
		name := entry.Name()
		if name == ".git" || entry.Type().IsRegular() && !want(name) {
			continue
		}
		child := File{
			Path:     filepath.Join(parent.Path, name),
			Relative: strings.TrimPrefix(parent.Relative+"/"+name, "/"),
			Real:     filepath.Join(parent.Real, name),
			Linked:   entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0,
		}
		if child.Linked {
			child.Real = RealPath(child.Path)
		}
		if r.IsFolder(child.Path, entry) {
			folders = append(folders, child)
		} else if want(name) {
			wanted = append(wanted, child)
		}
	}
	return wanted, folders
}

// RealPath resolves links, and leaves a path that leads nowhere as it is.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil && path != "" {
		return resolved
	}
	return path
}
