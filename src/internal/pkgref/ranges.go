package pkgref

import (
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// endOfLine stands for the last number that a line of releases will ever reach.
const endOfLine = "999999999"

// parseRange returns the test for a range in the ecosystem's own syntax.
func (e Ecosystem) parseRange(written string) (allows func(release string) bool, ok bool) {
	switch {
	case written == "", len(written) > maxVersion, e == Image && !isReleaseLine(written):
		return nil, false
	case e == PyPI, e == NuGet && !strings.Contains(written, "*"): // NuGet's 1.* floats as npm's does
		if e == PyPI && strings.Contains(digits, written[:1]) {
			written = "==" + written
		}
		constraint, err := e.system().ParseConstraint(written)
		if err != nil {
			return nil, false
		}
		return constraint.Match, true
	}
	constraint, err := semver.NewConstraint(written)
	return func(release string) bool {
		version, err := semver.NewVersion(release)
		return err == nil && constraint.Check(version)
	}, err == nil
}

// isReleaseLine reports a tag such as 1 or v0.30, which follows the newest release
// that starts so. Any other tag that is no release is only a name.
func isReleaseLine(tag string) bool {
	numbers := strings.TrimPrefix(tag, "v")
	return strings.Trim(numbers, digits+".") == "" && strings.Count(numbers, ".") < 2
}

// Allows reports whether the package's version or range admits a release.
func (p Package) Allows(release string) bool {
	if p.Exact() {
		order, ordered := p.Compare(release)
		return ordered && order == 0
	}
	allows, isRange := p.Ecosystem.parseRange(p.Version)
	return isRange && allows(release)
}

// Lowest returns the package's version, or the lower bound of its range.
func (p Package) Lowest() string {
	allows, isRange := p.Ecosystem.parseRange(p.Version)
	switch bounds := p.bounds(); {
	case p.Exact(), !isRange:
		return p.Version
	case len(bounds) == 0, allows("0.0.0"):
		return ""
	default:
		return slices.MinFunc(bounds, p.Ecosystem.order)
	}
}

// Highest returns the package's version, or the newest release that its range
// could allow, since a runner takes the newest. It is not known for a tag.
//
// No list of releases is at hand. But a range can only end at a version that it
// names, just below one, or at the end of one's line, so those are tried.
func (p Package) Highest() (release string, known bool) {
	if p.Exact() {
		return p.Version, true
	}
	allows, isRange := p.Ecosystem.parseRange(p.Version)
	if !isRange {
		return "", false
	}
	candidates := []string{lastOf(nil)}
	for _, bound := range p.bounds() {
		candidates = append(candidates, bound)
		if stem := strings.TrimRight(bound, digits); stem != bound { // the pre-release before it
			candidates = append(candidates, stem+decrement(bound[len(stem):]))
		}
		numbers := strings.FieldsFunc(strings.TrimSuffix(bound, strings.TrimLeft(bound, digits+".")), func(r rune) bool { return r == '.' })
		for i, number := range numbers {
			candidates = append(candidates, lastOf(numbers[:i+1]), lastOf(append(numbers[:i:i], decrement(number))))
		}
	}
	if candidates = slices.DeleteFunc(candidates, func(c string) bool { return !allows(c) }); len(candidates) == 0 {
		return "", false
	}
	return slices.MaxFunc(candidates, p.Ecosystem.order), true
}

// bounds returns the versions that a range names, with 1.2.x as 1.2.
func (p Package) bounds() (versions []string) {
	for term := range strings.FieldsFuncSeq(strings.ReplaceAll(p.Version, "!=", " "), func(r rune) bool { return strings.ContainsRune("<=>^~|,[]() ", r) }) {
		term = strings.TrimRight(strings.TrimPrefix(term, "v"), ".*xX-")
		if _, ordered := p.Ecosystem.Compare(term, term); ordered {
			versions = append(versions, term)
		}
	}
	return versions
}

func (e Ecosystem) order(a, b string) int {
	order, _ := e.Compare(a, b)
	return order
}

// lastOf returns the last release of the line that starts with these numbers.
func lastOf(numbers []string) string {
	return strings.Join(slices.Concat(numbers, slices.Repeat([]string{endOfLine}, max(3-len(numbers), 0))), ".")
}

func decrement(number string) string {
	n, _ := strconv.Atoi(number)
	return strconv.Itoa(max(n-1, 0))
}
