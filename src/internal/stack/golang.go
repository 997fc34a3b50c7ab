package stack

import (
	"cmp"
	"errors"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"capscout/src/internal/catalog"
	"capscout/src/internal/diag"
)

func readGoMod(m *manifest) error {
	file, err := modfile.ParseLax(m.path, []byte(m.content), anyVersion)
	if err != nil {
		line := 0
		if list, ok := errors.AsType[modfile.ErrorList](err); ok && len(list) > 0 {
			line = list[0].Pos.Line
		}
		return diag.ProblemAt(m.path, line, 0, "invalid go.mod").Advise("`go mod verify` in its folder says why")
	}
	for _, required := range file.Require {
		if !required.Indirect {
			m.add(catalog.GoModule, required.Mod.Path, Strong)
		}
	}
	return nil
}

// anyVersion accepts a branch or a commit, as the go command does, by naming a
// version that suits the path.
func anyVersion(path, _ string) (string, error) {
	_, major, _ := module.SplitPathVersion(path)
	return cmp.Or(strings.TrimSuffix(strings.TrimLeft(major, "/."), "-unstable"), "v0") + ".0.0", nil
}
