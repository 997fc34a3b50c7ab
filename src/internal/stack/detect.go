// Package stack finds the technologies that a project uses: one walk of the
// tree, one small reader for each manifest format, and the catalog's signals.
package stack

import (
	"path"
	"path/filepath"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
)

const maxManifestSize = 4 << 20

// Detect scans the project root.
func Detect(m machine.Machine) Result {
	found := findings{}
	match := func(kind catalog.SignalKind, file, name string, strength Strength) {
		for _, technology := range catalog.Technologies() {
			for pattern := range strings.FieldsSeq(technology.Signals[kind]) {
				if ok, _ := path.Match(pattern, strings.ToLower(name)); ok {
					found[technology.ID] = append(found[technology.ID], Evidence{file, name, strength})
				}
			}
		}
	}
	tree := Walk(m.Project.Root, func(file string) bool {
		match(catalog.File, file, path.Base(file), Strong)
		return path.Base(file) == "package.json"
	})
	for _, file := range tree.Files {
		absolute := filepath.Join(m.Project.Root, file)
		root, err := source.JSON(absolute, source.UTF16)
		tree.Warnings.Note(absolute, err)
		for section, strength := range map[string]Strength{"dependencies": Strong, "devDependencies": Medium, "optionalDependencies": Weak} {
			for _, dependency := range root.Get(section).Members() {
				match(catalog.NPM, file, dependency.Name, strength)
			}
		}
	}
	return Result{found.ranked(), tree.Skipped, tree.Warnings}
}

func readText(file string) (string, error) {
	raw, err := source.BytesUpTo(file, maxManifestSize)
	return source.Decode(raw), err
}
