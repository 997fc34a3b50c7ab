package launch

import (
	"os"
	"path/filepath"
	"strings"

	"capscout/src/internal/cmdline"
	"capscout/src/internal/machine"
	"capscout/src/internal/pkgref"
	"capscout/src/internal/text"
)

// Anchored returns the entry with its relative paths made absolute from m's start
// folder. A host runs a server wherever the session starts, so only a project's
// own entry can rely on a relative path.
func (s Spec) Anchored(m machine.Machine) Spec {
	d, line := s.Unseal(), s.line()
	if d.Cwd != "" {
		if len(d.Dialect.references(d.Cwd)) == 0 {
			d.Cwd = m.Abs(d.Cwd)
		}
		return New(d) // the other paths start there
	}
	// Paths in a shell line or a container, or after a change of folder, do not start here.
	inShell, end, isPackage, inContainer := s.shellArguments(), len(d.Args), map[int]bool{}, false
	for _, use := range line.Uses {
		if isPackage[use.Word.Arg] = !use.Package.Suspected; use.Package.Ecosystem == pkgref.Image {
			end, inContainer = min(end, use.Word.Arg), true
		}
	}
	for _, command := range line.Commands {
		for _, w := range command.Words {
			if w.Role == cmdline.FlagValue && text.Listed("--directory --chdir --cwd -C", w.Flag) {
				end = min(end, w.Arg+1)
			}
		}
	}
	for _, site := range d.sites() {
		value, flag := d.At(site), d.flagAt(site)
		switch name, joined, hasValue := strings.Cut(value, "="); {
		case site.Part == Program && !s.CommandIsPath(), site.Part == Address, site.Part == Header, inShell[site], site.Part == Variable && inContainer:
		case site.Part == Argument && (site.Index >= end || isPackage[site.Index]), inContainer && text.Listed("-w --workdir --entrypoint", flag):
		case inContainer && text.Listed("-v --volume", flag):
			if source, target, found := strings.Cut(value, ":"); found && strings.HasPrefix(source, ".") {
				d.Put(site, m.Abs(source)+":"+target)
			}
		case site.Part == Argument && hasValue && isFlagName(name):
			d.Put(site, name+"="+absolute(m, joined))
		default:
			d.Put(site, absolute(m, value))
		}
	}
	return New(d)
}

// absolute leaves alone a value that may be no path: one that neither starts with
// a dot's folder, nor looks like a path and names something that is there.
func absolute(m machine.Machine, value string) string {
	first, _, hasSlash := strings.Cut(filepath.ToSlash(value), "/")
	if first == "." || first == ".." {
		return m.Abs(value)
	}
	if _, err := os.Lstat(m.Abs(value)); err == nil && first != "" && (hasSlash || filepath.Ext(value) != "") {
		return m.Abs(value)
	}
	return value
}
