package launch

import (
	"errors"
	"slices"
	"strings"

	"capscout/src/internal/cmdline"
	"capscout/src/internal/machine"
	"capscout/src/internal/pkgref"
)

// Ambiguity says why the main package may not be all of the server, so that to
// change it could change the wrong word. It is empty when that is sure.
func (s Spec) Ambiguity(m machine.Machine) string {
	pkg, found := s.Package()
	if !found {
		return ""
	}
	line, mentions := s.line(), 0
	for _, use := range line.Uses {
		if use.Package.ID() == pkg.ID() {
			mentions++
		}
	}
	switch other, isProgram := s.otherPackage(m, *line.Main); {
	case isProgram:
		return pkg.Name + " is a program of the installed package " + other.Name + "; update that with the project's package manager"
	case line.Main.Rivalled && !isBridge(pkg):
		return "it runs several packages, and the line does not tell which is the server; edit the entry by hand"
	case mentions > 1:
		return "it names " + pkg.Name + " more than once; edit each place by hand"
	}
	return ""
}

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
