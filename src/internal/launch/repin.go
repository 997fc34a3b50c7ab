package launch

import (
	"errors"
	"slices"
	"strings"

	"capscout/src/internal/pkgref"
)

// Repinned returns a copy of the entry that runs version of the same package,
// and the one argument that differs. That argument may hold a secret: it is for
// writing back to the entry's own file, and for nothing else.
func (s Spec) Repinned(version string) (repinned Spec, site Site, arg string, err error) {
	d := *s.definition()
	call, found := d.invocation()
	if !found || call.pkg.Ecosystem == pkgref.DotnetTool {
		return Spec{}, Site{}, "", errors.New("it runs no package whose version stands in the entry")
	}
	old, replacement := call.spelled, call.pkg.Stem+call.versionSeparator()+version
	if call.version.text != "" {
		old, replacement = call.version, version
	}
	if pkg, ok := pkgref.Parse(call.pkg.Ecosystem, call.pkg.Stem+call.versionSeparator()+version); !ok || !pkg.Pinned() || pkg.Version != version || strings.Contains(version, "$") {
		return Spec{}, Site{}, "", errors.New("that is not one exact version, such as 1.2.3")
	}
	d.Args = slices.Clone(d.Args)
	if old.arg >= 0 && len(d.Dialect.references(old.text)) == 0 {
		d.Args[old.arg] = strings.Replace(d.Args[old.arg], old.text, replacement, 1)
	}
	if after, _ := d.invocation(); after.pkg.Version != version || after.pkg.Name != call.pkg.Name || old.arg < 0 {
		return Spec{}, Site{}, "", errors.New("its version is not plainly written in args, so change it by hand")
	}
	return New(d), Site{Part: Argument, Index: old.arg}, d.Args[old.arg], nil
}

func (call invocation) versionSeparator() string {
	switch {
	case call.pkg.Ecosystem == pkgref.Image:
		return ":"
	// uvx and pipx both take ==, but keep the @ that a uvx entry may have.
	case call.pkg.Ecosystem == pkgref.PyPI && (call.byFlag || !strings.Contains(call.spelled.text, "@")):
		return "=="
	}
	return "@"
}
