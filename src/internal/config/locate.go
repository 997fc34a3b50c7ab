package config

import (
	"os"
	"path/filepath"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/text"
)

// Absence describes a named file that is not there, and is nil for any other.
// canCreate is true when nothing suggests a mistyped path: the folder exists, and
// holds no file that was more likely meant.
func (f File) Absence() (canCreate bool, absence error) {
	if _, err := os.Stat(f.Path); f.own() || !diag.Absent(err) {
		return false, nil
	}
	missing := f.Path
	for !exists(filepath.Dir(missing)) && filepath.Dir(missing) != missing {
		missing = filepath.Dir(missing)
	}
	folder, name := filepath.Split(missing)
	entries, err := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		if missing != f.Path && entry.Type() != 0 || missing == f.Path && mayBeMeant(name, entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	switch {
	case missing != f.Path || diag.Absent(err):
		return false, diag.Problemf(f.Path, "does not exist, and neither does its folder%s", text.DidYouMean(name, names)).Advise("correct --config, or make the folder")
	case len(names) > 0:
		return false, diag.Problemf(f.Path, "does not exist (did you mean %s?)", text.Quote(names[0])).Advise("correct --config, or write {} in that file to start a new one")
	}
	return true, diag.Problemf(f.Path, "does not exist, so it holds no choices").Advise("correct --config, or save a choice to create it")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !diag.Absent(err)
}

// mayBeMeant reports a JSON file that has the usual name, or nearly the one typed.
func mayBeMeant(typed, neighbour string) bool {
	stem, isJSON := strings.CutSuffix(strings.ToLower(neighbour), ".json")
	return isJSON && (neighbour == fileName || text.Resembles(typed, neighbour, 1) ||
		text.Resembles(strings.TrimSuffix(typed, filepath.Ext(typed)), stem, 1+len(stem)/10))
}
