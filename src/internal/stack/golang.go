package stack

import (
	"errors"

	"golang.org/x/mod/modfile"

	"capscout/src/internal/catalog"
	"capscout/src/internal/source"
)

func readGoMod(m *manifest) error {
	// Versions do not matter here, so each is taken as valid.
	file, err := modfile.ParseLax(m.path, []byte(m.content), func(_, _ string) (string, error) { return "v0.0.0", nil })
	if err != nil {
		line := 0
		if list, ok := errors.AsType[modfile.ErrorList](err); ok && len(list) > 0 {
			line = list[0].Pos.Line
		}
		return source.ProblemAt(m.path, line, 0, "invalid go.mod; `go mod verify` in its folder says why")
	}
	for _, required := range file.Require {
		if !required.Indirect {
			m.add(catalog.GoModule, required.Mod.Path, Strong)
		}
	}
	return nil
}
