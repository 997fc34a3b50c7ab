package launch

import (
	"slices"

	"capscout/src/internal/machine"
	"capscout/src/internal/pkgref"
)

// Fetch is a package or a repository that an entry runs.
type Fetch struct {
	Package    pkgref.Package     // as in Packages; for a repository, its name and ref
	Asked      pkgref.Package     // as the line has it, though the project's copy may be what runs
	Repository *pkgref.Repository // nil for a package
	Main       bool               // it is the server, and a version can follow its name
	Unpinned   bool               // as in Spec.Unpinned
	// Loose is set for a library or a script's runner that is fetched at no one version.
	// An audit lets that pass, and a new entry does not.
	Loose bool
	// Local is set when the code may come from this machine, so that a registry need not have it.
	Local bool
	// Folders are those whose settings its runner reads.
	Folders []string
	// Settings returns NAME=value for each variable, in lower case, and FLAG=value
	// for each flag that names a registry. A value may be a secret.
	Settings func() []string

	use int
}

// Fetches returns what the entry surely runs. It leaves out the words that are
// only suspected to be packages, which may be anything.
func (s Spec) Fetches(m machine.Machine, inProject bool) (fetches []Fetch) {
	line := s.line()
	settings := func(flags []string) func() []string {
		return func() []string {
			all := slices.Clone(flags)
			for name, value := range line.Variables {
				all = append(all, name+"="+s.definition().Dialect.withDefaults(value))
			}
			return all
		}
	}
	for i, use := range line.Uses {
		if use.Package.Suspected || use.Package.Ecosystem == pkgref.DotnetTool {
			continue
		}
		if r := use.Repository; r != nil {
			use.Package = pkgref.Package{Ecosystem: pkgref.Git, Name: r.Name, Version: r.Ref}
		}
		f := Fetch{
			Package: s.inProject(m, use), Asked: use.Package, Repository: use.Repository, Unpinned: s.needsPin(m, line.Uses[i], inProject),
			Folders: upToRoot(m)(s.workingFolder(m, use.Dir)), Settings: settings(use.Registries), use: i,
		}
		f.Local = f.Package.Copy != nil || use.RunsOwnCode && !use.Package.Exact()
		f.Loose = !f.Unpinned && len(line.Downloads) > 0 && (use.Indirect || use.RunsOwnCode) && (f.Package.Copy == nil || !inProject) &&
			(use.Repository == nil && !use.Package.Pinned() || use.Repository != nil && !use.Repository.Pinned)
		f.Main = &line.Uses[i] == line.Main && (f.Unpinned || !f.Local)
		fetches = append(fetches, f)
	}
	for _, pkg := range s.Packages(m) {
		if !pkg.Suspected && (pkg.Copy != nil || slices.Contains(line.Archives, pkg)) &&
			!slices.ContainsFunc(fetches, func(f Fetch) bool { return f.Package.String() == pkg.String() }) {
			fetches = append(fetches, Fetch{Package: pkg, Asked: pkg, Local: true, Folders: m.Chain(), Settings: settings(nil)})
		}
	}
	return fetches
}
