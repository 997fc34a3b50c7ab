package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/cmdline"
	"capscout/src/internal/machine"
	"capscout/src/internal/pkgref"
)

// parse reads the launch line as it is on a machine with no variables set.
func (d *Definition) parse() cmdline.Line {
	if d.Command == "" {
		return cmdline.Line{}
	}
	return cmdline.Parse(cmdline.Entry{Command: d.Command, Args: d.Args, Env: d.Env, Defaults: d.Dialect.defaults})
}

// defaults finds the placeholders that withDefaults would replace.
func (d Dialect) defaults(value string) (found []cmdline.Default) {
	end := 0
	d.replace(value, func(r reference) string {
		start := end + strings.Index(value[end:], r.written)
		if end = start + len(r.written); d.unset(r) != r.written {
			found = append(found, cmdline.Default{Start: start, End: end, Text: d.unset(r)})
		}
		return ""
	})
	return found
}

// Package identifies the server's own package. A local script has none, and nor
// has a repository or a line whose package cannot be told.
func (s Spec) Package() (pkgref.Package, bool) {
	main := s.line().Main
	if main == nil {
		return pkgref.Package{}, false
	}
	return main.Package, main.Repository == nil
}

// Doubt says why some package in the line cannot be told. It is empty when all can.
func (s Spec) Doubt() string { return s.line().Doubt }

// Downloads names the families of the runners in the line that may fetch
// something: bun, deno, docker, dotnet, go, npm, pipx, pnpm, podman, uv or yarn.
func (s Spec) Downloads() []string { return slices.Clone(s.line().Downloads) }

// Names reports whether the line names a package for which listed holds. Unlike
// Packages, it reads no file.
func (s Spec) Names(listed func(pkgref.Package) bool) bool {
	return slices.ContainsFunc(s.line().Uses, func(use cmdline.Use) bool { return use.Repository == nil && listed(use.Package) })
}

// Packages returns every package that the entry would run in m's start folder.
// Where a runner prefers the project's own copy, it has that copy's version.
func (s Spec) Packages(m machine.Machine) []pkgref.Package {
	var packages, suspects []pkgref.Package
	type request struct {
		id, version, dir string
		localFirst       bool
	}
	seen := map[request]bool{}
	for _, use := range s.line().Uses {
		asked := request{use.Package.ID(), use.Package.Version, use.Dir, use.LocalFirst}
		if use.Package.Suspected {
			suspects = append(suspects, use.Package)
		} else if use.Repository == nil && !seen[asked] {
			seen[asked] = true
			pkg := s.inProject(m, use)
			packages = append(packages, pkg)
			if pkg.Copy != nil && !pkg.Copy.Installed { // until it is, the runner downloads what the line asks for
				use.Package.Suspected = true
				suspects = append(suspects, use.Package)
			}
		}
	}
	return append(packages, suspects...)
}

// inProject returns the project's copy of a package if that would be run, and
// otherwise the package.
func (s Spec) inProject(m machine.Machine, use cmdline.Use) pkgref.Package {
	if !use.LocalFirst || m.Dir == "" {
		return use.Package
	}
	m.Dir = s.folder(m, s.definition().Dialect.withDefaults(s.definition().Cwd))
	dirs := machine.Ancestors(s.folder(m, use.Dir))
	if root := slices.Index(dirs, m.Project.Root); root >= 0 {
		dirs = dirs[:root+1]
	}
	pkg, _ := use.Package.InProject(dirs)
	return pkg
}

// folder returns where a path leads from the start folder, as a shell's cd would take it.
func (s Spec) folder(m machine.Machine, path string) string {
	path = os.Expand(path, func(name string) string {
		value, _ := s.definition().lookup(m, name)
		return value
	})
	if rest, inHome := strings.CutPrefix(path, "~"); inHome {
		path = m.InHome(rest)
	}
	return filepath.Clean(cmp.Or(m.Abs(path), m.Dir))
}

// Unpinned returns the packages and the repositories that may be other code at
// the next start. It leaves out libraries beside the program, and a package that
// only runs the project's script. With inProject, the entry is the project's own,
// so that a dependency in its package.json is left out too.
func (s Spec) Unpinned(m machine.Machine, inProject bool) (packages []pkgref.Package, repositories []pkgref.Repository) {
	for _, use := range s.line().Uses {
		switch {
		case use.Indirect, use.RunsOwnCode, slices.Contains(packages, use.Package):
		case use.Repository != nil:
			if !use.Repository.Pinned && !slices.Contains(repositories, *use.Repository) {
				repositories = append(repositories, *use.Repository)
			}
		case !use.Package.Pinned():
			if own := s.inProject(m, use).Copy; !inProject || own == nil || !own.Declared || own.Asked != "" {
				packages = append(packages, use.Package)
			}
		}
	}
	return packages, repositories
}
