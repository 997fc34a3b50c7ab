package scan

import (
	"io/fs"
	"os"
	"path/filepath"

	"capscout/src/internal/diag"
)

// Under joins parts to dir, and is empty, which no file is called, when dir is.
func Under(dir string, parts ...string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.Join(parts...))
}

// Exists reports whether path leads anywhere.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// List returns a folder's entries by name, and none when it is absent.
func (r *Reader) List(dir string) []os.DirEntry {
	entries, err := os.ReadDir(dir)
	r.Note(dir, err)
	return entries
}

// IsFolder sees through a link, and reports one that leads nowhere.
func (r *Reader) IsFolder(path string, entry os.DirEntry) bool {
	if entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) == 0 { // a Windows junction is irregular
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	if err != nil {
		r.Warn(diag.Problemf(path, "is a link that leads nowhere").Advise("mend or remove it"))
	}
	return err == nil && info.IsDir()
}
