package claude

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/source"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// list returns a folder's entries by name, and none when it is absent.
func (r *reader) list(dir string) []os.DirEntry {
	entries, err := os.ReadDir(dir)
	r.note(dir, err)
	return entries
}

// isFolder sees through a link, and reports one that leads nowhere.
func (r *reader) isFolder(path string, entry os.DirEntry) bool {
	if entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) == 0 { // a Windows junction is irregular
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	if err != nil {
		r.warn(source.Problemf(path, "is a link that leads nowhere; mend or remove it"))
	}
	return err == nil && info.IsDir()
}

// markdownFiles returns the .md files in and below dir, relative to it.
func (r *reader) markdownFiles(dir string) []string {
	var files []string
	var visited []string // real paths, so that links cannot lead in circles
	var walk func(relative string)
	walk = func(relative string) {
		for _, entry := range r.list(under(dir, relative)) {
			child := filepath.Join(relative, entry.Name())
			path := filepath.Join(dir, child)
			if !r.isFolder(path, entry) {
				if strings.HasSuffix(child, ".md") {
					files = append(files, child)
				}
				continue
			}
			if !entry.IsDir() {
				target, _ := filepath.EvalSymlinks(path)
				if slices.Contains(visited, target) {
					continue
				}
				visited = append(visited, target)
			}
			walk(child)
		}
	}
	walk("")
	return files
}
