package pkgref

import (
	"cmp"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Release returns the one release that the entry is pinned to, where its
// version can be ordered.
func (p Package) Release() (*semver.Version, bool) {
	if !p.Exact() {
		return nil, false
	}
	return ParseVersion(p.Version)
}

// Lowest returns the lowest release that the entry's version or range allows.
func (p Package) Lowest() (*semver.Version, bool) {
	lowest, _, _ := strings.Cut(strings.NewReplacer(",", " ", ".x", "", ".*", "").Replace(strings.TrimLeft(p.Version, "^~>= ")), " ")
	return ParseVersion(lowest)
}

// Compare orders the entry's version against another. A range counts as the
// lowest release that it allows; a tag has no order.
func (p Package) Compare(version string) (order int, ordered bool) {
	own, ownOK := p.Lowest()
	other, otherOK := ParseVersion(version)
	if !ownOK || !otherOK {
		return 0, false
	}
	return own.Compare(other), true
}

// ParseVersion reads semantic and calendar versions, and Python's spellings of
// a pre-release (2.0.0b14) or a post-release (1.0.post1).
func ParseVersion(version string) (*semver.Version, bool) {
	version = strings.TrimLeft(version, "=v")
	if i := strings.IndexFunc(version, func(c rune) bool { return c != '.' && (c < '0' || c > '9') }); i > 0 && version[i] >= 'a' {
		release, suffix := strings.TrimSuffix(version[:i], "."), version[i:]
		label := strings.TrimRight(suffix, "0123456789")
		version = release + "-" + label + "." + cmp.Or(suffix[len(label):], "0")
		if label == "post" {
			version = release
		}
	}
	parsed, err := semver.NewVersion(version)
	return parsed, err == nil
}
