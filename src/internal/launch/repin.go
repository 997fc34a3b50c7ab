package launch

import (
	"errors"
	"slices"
	"strings"

	"capscout/src/internal/cmdline"
	"capscout/src/internal/pkgref"
)

// CanRepin reports whether the main package's version can be rewritten.
func (s Spec) CanRepin() bool {
	pkg, _ := s.Package()
	_, _, _, err := s.Repinned(pkg.Spell("1.0.0"))
	return err == nil
}

// Repinned returns a copy of the entry that runs version of its main package,
// and the one argument that differs. That argument may hold a secret: it is for
// writing back to the entry's own file, and for nothing else.
func (s Spec) Repinned(version string) (repinned Spec, site Site, arg string, err error) {
	pkg, found := s.Package()
	if !found || pkg.Ecosystem == pkgref.DotnetTool {
		return Spec{}, Site{}, "", errors.New("it runs no package whose version stands in the entry")
	}
	if wanted := pkg.At(version); !wanted.Pinned() || wanted.Version != version || strings.Contains(version, "$") {
		return Spec{}, Site{}, "", errors.New("that is not one exact version, such as " + pkg.Spell("1.2.3"))
	}
	d := *s.definition()
	if edit, plain := s.line().Main.Pin(version); plain {
		d.Args = slices.Clone(d.Args)
		d.Args[edit.Arg] = d.Args[edit.Arg][:edit.Start] + edit.Text + d.Args[edit.Arg][edit.End:]
		repinned = New(d)
		if after, _ := repinned.Package(); after.Version == version && after.Name == pkg.Name && slices.Equal(s.otherWords(), repinned.otherWords()) {
			return repinned, Site{Part: Argument, Index: edit.Arg}, d.Args[edit.Arg], nil
		}
	}
	return Spec{}, Site{}, "", errors.New("its version is not plainly written in args, so change it by hand")
}

// otherWords returns the words of the line that a new version must leave as they are.
func (s Spec) otherWords() (texts []string) {
	for _, command := range s.line().Commands {
		for _, w := range command.Words {
			if w.Role != cmdline.Package && w.Role != cmdline.Version && w.Role != cmdline.ShellLine {
				texts = append(texts, w.Text)
			}
		}
	}
	return texts
}
