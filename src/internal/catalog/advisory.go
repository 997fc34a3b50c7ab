package catalog

import (
	"cmp"
	_ "embed" // for go:embed
	"fmt"
	"slices"
	"strings"
	"sync"

	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/pkgref"

	"github.com/BurntSushi/toml"
	"github.com/Masterminds/semver/v3"
)

var (
	//go:embed data/advisories.toml
	advisoriesTOML string
	//go:embed data/malicious.toml
	maliciousTOML string
)

// Advisory is what is known against some versions of a package.
type Advisory struct {
	Packages   []string `toml:"packages"`
	ID         string   `toml:"id"`
	Affected   []string `toml:"affected"`
	Fixed      []string `toml:"fixed"`
	NoLaterFix bool     `toml:"no_later_fix"`
	Note       string   `toml:"note"`
	Successor  string   `toml:"successor"`
	Evidence   string   `toml:"evidence"`
}

// AdvisoryList is a set of advisories by kind.
type AdvisoryList struct {
	Date       string     `toml:"date"`
	Malicious  []Advisory `toml:"malicious"`
	Vulnerable []Advisory `toml:"vulnerable"`
	Deprecated []Advisory `toml:"deprecated"`
}

var (
	maliciousList = sync.OnceValue(func() AdvisoryList { return parseAdvisories(maliciousTOML) })
	wholeList     = sync.OnceValue(func() AdvisoryList { return parseAdvisories(advisoriesTOML + maliciousTOML) })
)

func parseAdvisories(content string) AdvisoryList {
	var list AdvisoryList
	if _, err := toml.Decode(content, &list); err != nil {
		panic(err) // embedded, and checked by the tests
	}
	return list
}

// Advisories returns every advisory.
func Advisories() AdvisoryList { return wholeList() }

// Malware returns an accusation for each malicious package that an entry would
// run. It parses nothing for a package that the list never mentions.
func Malware(m machine.Machine, spec launch.Spec) (accusations []string) {
	for _, pkg := range spec.Packages(m) {
		if !strings.Contains(maliciousTOML, `"`+pkg.ID()+`"`) {
			continue
		}
		for _, advisory := range maliciousList().For(pkg).Malicious {
			accusations = append(accusations, advisory.Accusation(pkg, "malicious"))
		}
	}
	return accusations
}

// For returns the advisories that apply to what the package would run.
func (l AdvisoryList) For(pkg pkgref.Package) AdvisoryList {
	matching := func(all []Advisory) []Advisory {
		return slices.DeleteFunc(slices.Clone(all), func(a Advisory) bool { return !a.affects(pkg) })
	}
	return AdvisoryList{Date: l.Date, Malicious: matching(l.Malicious), Vulnerable: matching(l.Vulnerable), Deprecated: matching(l.Deprecated)}
}

// All returns the advisories of every kind, worst first.
func (l AdvisoryList) All() []Advisory { return slices.Concat(l.Malicious, l.Vulnerable, l.Deprecated) }

// Successor is the catalog server that replaces the package, or empty.
func (l AdvisoryList) Successor() string {
	for _, advisory := range l.All() {
		if advisory.Successor != "" {
			return advisory.Successor
		}
	}
	return ""
}

// Accusation says that pkg is malicious or vulnerable, as firmly as the evidence
// allows and no more.
func (a Advisory) Accusation(pkg pkgref.Package, charge string) string {
	verb := "is"
	if a.Reported() {
		verb = "is reported to be"
	}
	details := slices.DeleteFunc([]string{a.ID, a.Note}, func(detail string) bool { return detail == "" })
	return fmt.Sprintf("%s %s %s (%s)", strings.TrimSuffix(pkg.Name+"@"+pkg.Version, "@"), verb, charge, strings.Join(details, "; "))
}

// Reported is true when the evidence is second-hand.
func (a Advisory) Reported() bool { return a.Evidence == "reported" }

// SafeRelease returns the lowest release above the package's own that is in no
// vulnerable range, since one advisory's fix may be open to the next. It is
// empty when no fix is known.
func (l AdvisoryList) SafeRelease(pkg pkgref.Package) string {
	for _, advisory := range l.For(pkg).Vulnerable {
		if fixed, found := advisory.fixFor(pkg); found {
			pkg.Version = fixed
			return cmp.Or(l.SafeRelease(pkg), fixed)
		}
	}
	return ""
}

// fixFor returns the first fixed release above the package's own.
func (a Advisory) fixFor(pkg pkgref.Package) (string, bool) {
	current, known := pkg.Lowest()
	for _, fixed := range a.Fixed {
		if version, ok := pkgref.ParseVersion(fixed); ok && (!known || version.GreaterThan(current)) {
			return fixed, true
		}
	}
	return "", false
}

func (a Advisory) affects(pkg pkgref.Package) bool {
	if !slices.Contains(a.Packages, pkg.ID()) {
		return false
	}
	if release, known := pkg.Release(); known || len(a.Affected) == 0 {
		return len(a.Affected) == 0 || a.covers(release)
	}
	// An entry that is not pinned runs the newest release that it allows.
	return a.NoLaterFix || a.stopsShortOfFix(pkg)
}

func (a Advisory) covers(release *semver.Version) bool {
	return slices.ContainsFunc(a.Affected, func(versions string) bool { return allows(versions, release) })
}

// stopsShortOfFix reports a range, such as ^0.0.9, that starts among the
// affected releases and admits no fixed one.
func (a Advisory) stopsShortOfFix(pkg pkgref.Package) bool {
	lowest, bounded := pkg.Lowest()
	return bounded && len(a.Fixed) > 0 && a.covers(lowest) && allows(pkg.Version, lowest) &&
		!slices.ContainsFunc(a.Fixed, func(fixed string) bool {
			release, ok := pkgref.ParseVersion(fixed)
			return ok && allows(pkg.Version, release)
		})
}

func allows(versions string, release *semver.Version) bool {
	constraint, err := semver.NewConstraint(versions)
	if err != nil {
		return false
	}
	constraint.IncludePrerelease = true
	return constraint.Check(release)
}
