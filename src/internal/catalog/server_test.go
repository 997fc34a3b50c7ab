package catalog

import (
	"slices"
	"strings"
	"testing"
	"time"

	"capscout/src/internal/diag"

	"github.com/Masterminds/semver/v3"
)

// builtIn fails on any definition that the loader refuses: one with a secret in
// its arguments, a URL with no type, and so on.
func builtIn(t *testing.T) Servers {
	t.Helper()
	servers, problems := LoadServers("")
	for _, problem := range problems {
		t.Error(problem)
	}
	return servers
}

func TestEveryBuiltInServerSaysWhereItComesFrom(t *testing.T) {
	servers := builtIn(t)
	if ids := servers.IDs(); len(slices.Compact(ids)) != len(servers) {
		t.Error("two files define one id")
	}
	for _, s := range servers {
		_, badDate := time.Parse(time.DateOnly, s.Evidence.Date)
		if s.Summary == "" || s.Publisher == "" || s.Evidence.Kind == "" || s.Evidence.Detail == "" || badDate != nil {
			t.Errorf("%s lacks a summary, a publisher or dated evidence", s.ID)
		}
		if s.Access == ReadOnly && s.Limits == "" {
			t.Errorf("%s does not say what keeps it read-only", s.ID)
		}
		if slices.ContainsFunc(s.Variables, func(v Variable) bool { return v.Purpose == "" }) {
			t.Errorf("%s has a variable with no purpose", s.ID)
		}
	}
}

func TestEveryBuiltInServerIsPinnedOrSaysWhyNot(t *testing.T) {
	for _, s := range builtIn(t) {
		for _, pin := range s.Pins() {
			if _, err := semver.StrictNewVersion(strings.TrimPrefix(pin.Version, "v")); err != nil {
				t.Errorf("%s pins %s to %q: %v", s.ID, pin.Name, pin.Version, err)
			}
		}
		if fault := s.advisoryFault(); fault.Found() {
			t.Errorf("%s %s", s.ID, fault)
		}
		own, _ := s.Entry.Spec().Package()
		if note := s.RiskNote(); own.Version == "" && !strings.Contains(note, "cannot be pinned") && !strings.Contains(note, "not by the entry") {
			t.Errorf("%s has no version in its entry, and its note is silent: %s", s.ID, note)
		}
		if s.Entry.Hosted() && !strings.HasPrefix(s.Entry.URL, "https://") && !strings.HasPrefix(s.Entry.URL, "${") {
			t.Errorf("%s is not reached over https", s.ID)
		}
	}
}

func TestEveryTechnologyLeadsToExactlyOneServer(t *testing.T) {
	offered := map[string][]string{}
	for _, technology := range Technologies() {
		offered[technology.ID] = nil
	}
	for _, s := range builtIn(t) {
		for _, id := range s.Technologies {
			if _, known := offered[id]; !known {
				t.Errorf("%s waits for %s, which nothing detects", s.ID, id)
			} else if s.Group != AutoLoaded || id == "dotnet" {
				offered[id] = append(offered[id], s.ID)
			}
		}
	}
	for id, servers := range offered {
		if len(servers) != 1 {
			t.Errorf("%s leads to %q", id, servers)
		}
	}
}

func TestAnEntryThatNeedsAProjectFileWarnsOfSubfolders(t *testing.T) {
	companions := map[string]bool{}
	for _, s := range builtIn(t) {
		needsFile := s.Companion != nil || slices.ContainsFunc(s.Prerequisites, func(p Prerequisite) bool { return p.File != "" })
		if needsFile != strings.Contains(s.RiskNote(), "subfolder") {
			t.Errorf("%s needs a file: %t, but its note is: %s", s.ID, needsFile, s.RiskNote())
		}
		if s.Companion != nil {
			if companions[s.Companion.Path] || !strings.Contains(s.Entry.Line(), s.Companion.Path) {
				t.Errorf("%s shares its companion, or never reads it", s.ID)
			}
			companions[s.Companion.Path] = true
		}
	}
}

func TestEachEntryCoversItsOwnServerAndNoOther(t *testing.T) {
	servers := builtIn(t)
	for _, s := range servers {
		if covered := coveredBy(servers, s.Entry); covered != s.ID {
			t.Errorf("the entry of %s covers %q", s.ID, covered)
		}
	}
}

func TestEquivalentsCoverAndLookAlikesDoNot(t *testing.T) {
	servers := builtIn(t)
	for line, want := range map[string]string{
		"npx @playwright/mcp@latest":                                   "playwright",
		"cmd /c npx -y @playwright/mcp":                                "playwright",
		"/usr/local/bin/playwright-mcp":                                "playwright",
		"npx playwright-mcp":                                           "",
		"https://api.githubcopilot.com/mcp/x/issues/readonly":          "github",
		"https://api.githubcopilot.com.example.test/mcp":               "",
		"podman run -i ghcr.io/github/github-mcp-server":               "github",
		"npx github-mcp-server stdio":                                  "",
		"npx @bytebase/dbhub --dsn postgresql://mysql:sqlite@db/app":   "postgres",
		"npx @bytebase/dbhub --dsn=mariadb://postgres@db/app":          "mysql",
		"docker run -i -e DSN=${MYSQL_URL} bytebase/dbhub":             "mysql",
		"npx @bytebase/dbhub --demo":                                   "",
		"npx -y @modelcontextprotocol/server-postgres ${DATABASE_URL}": "postgres",
		"npx -y @modelcontextprotocol/server-rabbitmq":                 "",
		"uvx redis-mcp-server":                                         "redis",
		"npx redis-mcp-server":                                         "",
		"https://git.example.test/api/v4/mcp":                          "gitlab",
		"https://docs.mcp.cloudflare.com/mcp":                          "",
		"npx -y mcp-remote https://mcp.sentry.dev/mcp":                 "sentry",
		"php /srv/app/artisan boost:mcp":                               "laravel",
		"php artisan mcp:start shop":                                   "",
		"dab start --mcp-stdio":                                        "sql-mcp",
	} {
		entry := Entry{Type: "http", URL: line}
		if words := strings.Fields(line); !strings.HasPrefix(line, "https:") {
			entry = Entry{Command: words[0], Args: words[1:]}
		}
		if got := coveredBy(servers, entry); got != want {
			t.Errorf("%s covers %q, want %q", line, got, want)
		}
	}
}

func coveredBy(servers Servers, entry Entry) string {
	covered := slices.DeleteFunc(slices.Clone(servers), func(s Server) bool { return !s.CoveredBy("", entry.Spec()) })
	return strings.Join(covered.IDs(), " ")
}

func TestOnlyAPinnedFormLeadsFromAPackageToItsServer(t *testing.T) {
	servers := builtIn(t)
	for name, want := range map[string]string{"@playwright/mcp": "playwright", "@stripe/mcp": "stripe", "@modelcontextprotocol/server-github": ""} {
		if server, _ := servers.Pinning("", Entry{Command: "npx", Args: []string{name}}.Spec()); server.ID != want {
			t.Errorf("%s leads to %q, want %q", name, server.ID, want)
		}
	}
}

func FuzzServerDefinitions(f *testing.F) {
	f.Add("[[servers]]\nid = 'a'\nentry.command = 'npx'\nentry.args = ['a@1.0.0']\nequivalents.packages = ['npm:@a/b', 'pypi:c==1']\n")
	f.Add("[[servers]]\nid = 'b'\nentry = {type = 'http', url = 'https://a/${B:-c}'}\ncompanion.path = 'a'\ncompanion.content = '''\n[[servers]]\n'''\n")
	f.Fuzz(func(t *testing.T, content string) {
		var problems diag.Problems
		for _, s := range parseServers("servers.toml", splitTables(content, serverHeader), true, &problems) {
			if s.RiskNote() == "" || len(s.Entry.Spec().InlineSecrets()) > 0 {
				t.Errorf("%s was accepted", s.ID)
			}
			s.CoveredBy("", s.Entry.Spec())
		}
	})
}
