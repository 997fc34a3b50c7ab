package pkgref

import (
	"slices"
	"strings"

	depsdev "deps.dev/util/semver"
	"github.com/Masterminds/semver/v3"
	gosemver "golang.org/x/mod/semver"
)

// Compare orders two releases by the ecosystem's own rules. A range or a tag has no order.
func (e Ecosystem) Compare(a, b string) (order int, ordered bool) {
	switch e {
	case PyPI, NuGet:
		if strings.Contains(a+b, "*") { // that makes a range, and 0*0 would make the parser panic
			return 0, false
		}
		x, errX := e.system().Parse(a)
		y, errY := e.system().Parse(b)
		if errX != nil || errY != nil {
			return 0, false
		}
		return x.Compare(y), true
	case Go:
		a, b = "v"+strings.TrimPrefix(a, "v"), "v"+strings.TrimPrefix(b, "v")
		return gosemver.Compare(a, b), gosemver.IsValid(a) && gosemver.IsValid(b)
	case Image:
		a, b = withoutVariant(a), withoutVariant(b)
		if order, ordered := NuGet.Compare(a, b); ordered { // semantic versions, with room for a fourth number
			return order, true
		}
	}
	x, errX := semver.NewVersion(strings.TrimPrefix(a, "="))
	y, errY := semver.NewVersion(strings.TrimPrefix(b, "="))
	if errX != nil || errY != nil {
		return 0, false
	}
	return x.Compare(y), true
}

func (e Ecosystem) system() depsdev.System {
	if e == PyPI {
		return depsdev.PyPI
	}
	return depsdev.NuGet
}

// withoutVariant makes 1.2.3 of the tag v1.2.3-alpine, which is no pre-release.
func withoutVariant(tag string) string {
	tag = strings.TrimPrefix(tag, "v")
	release, suffix, _ := strings.Cut(tag, "-")
	if slices.ContainsFunc([]string{"alpha", "beta", "rc", "pre"}, func(stage string) bool { return strings.HasPrefix(suffix, stage) }) {
		return tag
	}
	return release
}

// Compare orders the package's version against a release. A range counts as
// its lower bound; a tag, or a range with none, has no order.
func (p Package) Compare(release string) (order int, ordered bool) {
	return p.Ecosystem.Compare(p.Lowest(), release)
}

// Within reports whether a release meets every comparison of an advisory's
// range, such as ">=1.0.0 <1.0.2" or "2.4.10". Only order counts there, so a
// pre-release of 1.0.2 is within that range.
func (e Ecosystem) Within(release, comparisons string) bool {
	for comparison := range strings.FieldsSeq(comparisons) {
		bound := strings.TrimLeft(comparison, "<=>")
		operator := strings.TrimSuffix(comparison, bound)
		order, ordered := e.Compare(release, bound)
		met := order == 0 && operator == "" || strings.Contains(operator, []string{"<", "=", ">"}[order+1])
		if !ordered || !met {
			return false
		}
	}
	return true
}
