package pkgref

import (
	"strings"
	"testing"
)

func parse(written string) (Package, bool) {
	ecosystem, spec, _ := strings.Cut(written, ":")
	return Parse(Ecosystem(ecosystem), spec)
}

func TestOnlyWhatPassesAGrammarIsKept(t *testing.T) {
	for written, want := range map[string]string{
		"npm:a@>=1.2 <2 || 3.x":        "a@>=1.2 <2 || 3.x",
		"npm:a@beta-2":                 "a@beta-2",
		"pypi:A.b_c [x, y] (>=1, <2)":  "A.b_c@>=1, <2",
		"nuget:A.B@[1.0,2.0)":          "A.B@[1.0,2.0)",
		"image:h.test:5000/a/b:1-slim": "h.test:5000/a/b@1-slim",

		"npm:a@latest --api-key CANARY": "a",
		"npm:a@1.0.0 CANARY":            "a",
		"npm:a@1.0.0 /srv/CANARY":       "a",
		"npm:a@CANARY":                  "a",
		"npm:a@zq9secr3t":               "a",
		"npm:a@$CANARY}":                "a",
		"pypi:a==CANARY":                "a",
		"pypi:a>=1 --key CANARY":        "a",
		"nuget:a@CANARY":                "a",
		"go:h.test/a@CANARY":            "h.test/a",
		"image:a:1 CANARY":              "a",

		"npm:a --key CANARY":        "",
		"npm:a@https://CANARY/a":    "",
		"pypi:a[--key CANARY]":      "",
		"pypi:a[x]CANARY":           "",
		"image:bob:canary@h.test/a": "",
		"image:bob:canary/a":        "",
		"image:a@sha256:canary":     "",
	} {
		if pkg, _ := parse(written); pkg.String() != want {
			t.Errorf("%s is shown as %q, want %q", written, pkg, want)
		}
	}
}

func TestPinned(t *testing.T) {
	for want, all := range map[bool]string{
		true: "npm:a@v1.0.0 npm:a@=1.0.0-rc.1 pypi:a==1 pypi:a===1!2.0.post1 nuget:a@1.0.0.5 go:h.test/a@v1.0.0 go:h.test/a@3f2a9c1 " +
			"image:a:v1.2.3 image:a:1.2.3-alpine image:a:1.2.3.4 image:a:sha-3f2a9c1 image:a:1@sha256:" + strings.Repeat("0", 64),
		false: "npm:a@1.2 npm:a@1.2.x pypi:a==1.* nuget:a@1.* go:h.test/a@v1.2 go:h.test/a@main " +
			"image:a:1 image:a:1.1 image:a:main-arm64 image:a:22-alpine3.20 image:a:1.2.3-nightly image:a:20250101 image:a:1.2.x",
	} {
		for written := range strings.FieldsSeq(all) {
			if pkg, ok := parse(written); !ok || pkg.Garbled || pkg.Pinned() != want {
				t.Errorf("%s is pinned: %t", written, !want)
			}
		}
	}
}

func TestRepositories(t *testing.T) {
	for want, all := range map[string]string{
		"moves": "npm:o/r2 npm:gitlab:o/r npm:github:o/r#feature-2 npm:git@h.test:o/r.git npm:https://github.com/o/r npm:a@o/r#v1.2 npm:o/r#semver:^1.0.0 " +
			"pypi:git+https://h.test/o/r@v2-dev pypi:git+ssh://git@h1.test/o/r pypi:git+https://h.test/o/r#subdirectory=1.2.3 pypi:git+https://h.test/o/r@1.2.3-fix",
		"stays": "npm:o/r#3f2a9c1 npm:@s/a@github:o/r#v1.2.3 npm:o/r#semver:1.2.3 pypi:git+https://h.test/o/r@1.2.3rc1#subdirectory=a pypi:git+https://h.test/o/r@${REVISION}",
		"none":  "npm:a npm:@s/a npm:./a npm:a/b/c npm:o/a.tgz npm:https://h.test/a.tgz npm:a@npm:@s/b pypi:o/r pypi:git+file:///src/r",
	} {
		for written := range strings.FieldsSeq(all) {
			ecosystem, spec, _ := strings.Cut(written, ":")
			got := "none"
			if repository, ok := ParseRepository(Ecosystem(ecosystem), spec); ok {
				got = map[bool]string{true: "stays", false: "moves"}[repository.Pinned]
			}
			if got != want {
				t.Errorf("%s: %s, want %s", written, got, want)
			}
		}
	}
}

func TestARepositoryIsNamedWithoutItsLogin(t *testing.T) {
	for written, want := range map[string]string{
		"npm:o/r#v1.2.3":                                             "github.com/o/r v1.2.3",
		"npm:a@gitlab:o/r#semver:^1":                                 "gitlab.com/o/r semver:^1",
		"npm:git@github.com:o/r.git":                                 "github.com/o/r.git ",
		"npm:git+ssh://git@h.test/o/r.git":                           " ",
		"npm:git+http://h.test/o/r.git":                              " ",
		"pypi:git+ssh://git@github.com/o/r":                          "github.com/o/r ",
		"pypi:git+https://u:p@h.test:8/r@a/b":                        "h.test:8/r a/b",
		"pypi:git+https://h.test/r?token=x":                          " ",
		"pypi:git+https://u:p/w@h.test/r":                            " ",
		"pypi:git+https://h.test/r@ghp_" + strings.Repeat("aB3x", 9): " ",
	} {
		ecosystem, spec, _ := strings.Cut(written, ":")
		if r, _ := ParseRepository(Ecosystem(ecosystem), spec); r.Name+" "+r.Ref != want {
			t.Errorf("%s: %+v, want %q", written, r, want)
		}
	}
}

func TestEachEcosystemHasItsOwnOrder(t *testing.T) {
	for ecosystem, rising := range map[Ecosystem]string{
		NPM:   "1.0.0-beta.9 1.0.0-beta.17 1.0.0 1.10.0",
		PyPI:  "1.0.dev1 1.0a1 1.0rc1 1.0 1.0.post1 1.0.0.1 2025.1 1!0.1",
		NuGet: "1.0.0-Alpha 1.0.0-beta 1.0 2.0.0 2.0.0.5 2.0.0.10",
		Go:    "v0.0.0-20250101000000-0123456789ab v0.1.0 v1.0.0-rc.1 v1.0.0",
		Image: "v1.0.0-rc.1 1.0.0-alpine v1.0.1 1.0.1.1",
	} {
		versions := strings.Fields(rising)
		for i, later := range versions[1:] {
			if order, ordered := ecosystem.Compare(versions[i], later); !ordered || order >= 0 {
				t.Errorf("%s: %s is not before %s", ecosystem, versions[i], later)
			}
		}
	}
}

func TestEndsOfARange(t *testing.T) {
	for written, want := range map[string]string{
		"npm:a@<0.1.16":               " to 0.1.15",
		"npm:a@^0.0.9":                "0.0.9 to 0.0.9",
		"npm:a@~1.2.3 || 2.x":         "1.2.3 to 2.*.*",
		"npm:a@1 - 2.3":               "1 to 2.3.*",
		"npm:a@>=1":                   "1 to *.*.*",
		"npm:a@>1.0.0-b.1 <1.0.0-b.9": "1.0.0-b.1 to 1.0.0-b.8",
		"pypi:a~=0.11.0":              "0.11.0 to 0.11.*",
		"pypi:a~=0.11":                "0.11 to 0.*.*",
		"pypi:a==1.*":                 "1 to 1.*.*",
		"pypi:a>=1,<2.1":              "1 to 2.0.*",
		"nuget:a@1.0.*":               "1.0 to 1.0.*",
		"nuget:a@[1.0,1.0.2)":         "1.0 to 1.0.1",
		"npm:a@latest":                "latest to ",
		"image:a:1":                   "1 to 1.*.*",
	} {
		pkg, _ := parse(written)
		highest, _ := pkg.Highest()
		if got := pkg.Lowest() + " to " + strings.ReplaceAll(highest, endOfLine, "*"); got != want {
			t.Errorf("%s allows %s, want %s", written, got, want)
		}
	}
}

// Versions come from other people's files, and go to other people's parsers.
func FuzzVersion(f *testing.F) {
	for _, version := range []string{"0*0", "[0*0,1)", ">=0*0", "1.2.3-rc.1+b", "[1.0,2.0)", "~=1.2,!=1.3.*", "1!2.0.post1.dev2+l.1", "^1.x || >=2"} {
		f.Add(version)
	}
	f.Fuzz(func(t *testing.T, version string) {
		for _, ecosystem := range []Ecosystem{NPM, PyPI, NuGet, Go, Image} {
			pkg := Package{Ecosystem: ecosystem, Version: version}
			pkg.Compare("1.0.0")
			if highest, known := pkg.Highest(); known && !pkg.Exact() && !pkg.Allows(highest) {
				t.Errorf("%s %q does not allow its own highest release, %s", ecosystem, version, highest)
			}
		}
	})
}
