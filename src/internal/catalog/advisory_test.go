package catalog

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A slip in this data would match nothing, and so go unnoticed.
func TestAdvisoriesAreWellFormed(t *testing.T) {
	servers, _ := LoadServers(filepath.Join(t.TempDir(), UserServersFile))
	for _, advisory := range Advisories().All() {
		for _, id := range advisory.Packages {
			pkg, ok := parseEquivalent(id)
			if !ok || pkg.ID() != id {
				t.Errorf("%s is not in its canonical spelling", id)
			}
			for comparison := range strings.FieldsSeq(strings.Join(advisory.Affected, " ")) {
				if !pkg.At(strings.TrimLeft(comparison, "<=>")).Exact() {
					t.Errorf("%s: %s is no comparison with a release", id, comparison)
				}
			}
			for _, fixed := range advisory.Fixed {
				if !pkg.At(fixed).Exact() || advisory.covers(pkg.Ecosystem, fixed) {
					t.Errorf("%s: %s is no fixed release", id, fixed)
				}
			}
		}
		if _, found := servers.Find(advisory.Successor); !found && advisory.Successor != "" {
			t.Errorf("%s: the catalog has no %s", advisory.Packages, advisory.Successor)
		}
	}
}

func TestEveryAccusationHasEvidence(t *testing.T) {
	list := Advisories()
	for _, advisory := range slices.Concat(list.Malicious, list.Vulnerable) {
		if !slices.Contains([]string{"record", "range", "reported"}, advisory.Evidence) || advisory.ID == "" && !advisory.Reported() {
			t.Errorf("%s is accused without evidence", advisory.Packages)
		}
	}
}

func TestSafeReleaseIsPastEveryAdvisory(t *testing.T) {
	for written, want := range map[string]string{
		"pypi:mcp-atlassian==0.11.0":                    "0.22.0",
		"image:ghcr.io/github/github-mcp-server:v0.5.0": "1.1.2",
		"npm:@azure/mcp@1.0.0":                          "1.0.2",
		"npm:mcp-remote@^0.0.9":                         "0.1.16",
		"npm:mcp-remote@^0.1.0":                         "",
		"npm:mcp-remote@>=0.0.9":                        "",
		"npm:mcp-remote@latest":                         "",
	} {
		pkg, _ := parseEquivalent(written)
		if got := Advisories().SafeRelease(pkg); got != want {
			t.Errorf("%s is fixed in %q, want %q", written, got, want)
		}
	}
}
