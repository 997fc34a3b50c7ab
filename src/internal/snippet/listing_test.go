package snippet

import (
	"encoding/json"
	"strings"
	"testing"

	"capscout/src/internal/lookup"
)

func fromListing(t *testing.T, members string) (Server, error) {
	t.Helper()
	var l lookup.Listing
	if err := json.Unmarshal([]byte(`{"name": "io.acme/n", `+members+`}`), &l); err != nil {
		t.Fatal(members, err)
	}
	return FromListing(l)
}

func packageOf(kind, members string) string {
	return `{"registryType": "` + kind + `", "identifier": "p", "version": "1.2.3", "transport": {"type": "stdio"}` + strings.TrimSuffix(", "+members, ", ") + `}`
}

func onePackage(kind, members string) string { return `"packages": [` + packageOf(kind, members) + `]` }

func oneRemote(members string) string {
	return `"remotes": [{"type": "streamable-http", ` + members + `}]`
}

func TestAListingBecomesAPinnedServer(t *testing.T) {
	const remote = `"remotes": [{"type": "sse", "url": "https://a.test/s"}, {"type": "streamable-http", "url": "https://a.test"}]`
	for listing, want := range map[string]string{
		`"packages": [` + packageOf("pypi", "") + "," + packageOf("npm", "") + `], ` + remote:                 "n: stdio npx|-y|p@1.2.3",
		onePackage("pypi", `"registryBaseUrl": "https://pypi.org/"`) + "," + remote:                           "n: stdio uvx|p@1.2.3",
		onePackage("oci", "") + "," + remote:                                                                  "n: http https://a.test",
		onePackage("npm", `"version": "latest"`) + "," + remote:                                               "n: http https://a.test",
		onePackage("nuget", `"packageArguments": [{"type": "positional", "value": "mcp"}]`):                   "n: stdio dnx|--yes|p@1.2.3|--|mcp",
		onePackage("npm", `"runtimeHint": "sh", "runtimeArguments": [{"type": "positional", "value": "-y"}]`): "n: stdio npx|-y|p@1.2.3",
		onePackage("npm", `"environmentVariables": [{"name": "KEY", "isRequired": true, "isSecret": true, "default": "abc"}, {"name": "LEVEL", "default": "info", "isRequired": true}, {"name": "MORE", "default": "1"}]`): "n: stdio npx|-y|p@1.2.3 -e KEY=${KEY} -e LEVEL=info #KEY*",
		onePackage("npm", `"packageArguments": [
			{"type": "named", "name": "--mode", "default": "a", "choices": ["a", "b"]}, {"type": "named", "name": "--port", "format": "number"},
			{"type": "named", "name": "--stdio"}, {"type": "named", "name": "--loud", "format": "boolean", "default": "false"},
			{"type": "named", "name": "--team", "isRequired": true, "description": "d"},
			{"type": "positional", "valueHint": "dir", "isRequired": true, "default": "/path/to/dir"}]`): "n: stdio npx|-y|p@1.2.3|--mode|a|--stdio|--team|${IO_ACME_N_TEAM}|${IO_ACME_N_DIR} #IO_ACME_N_TEAM #IO_ACME_N_DIR",
		onePackage("oci", `"identifier": "ghcr.io/a/p:2.0.0", "environmentVariables": [{"name": "A", "isRequired": true}], "runtimeArguments": [
			{"type": "positional", "value": "run"}, {"type": "named", "name": "--rm"}, {"type": "named", "name": "-e", "value": "A"},
			{"type": "named", "name": "-e", "value": "TOKEN={t}", "variables": {"t": {"isRequired": true, "isSecret": true}}},
			{"type": "named", "name": "-v", "value": "{from}:{to}", "isRequired": true, "variables": {"from": {}, "to": {"default": "/d"}}}]`): "n: stdio docker|run|-i|--rm|-e|A|-e|TOKEN|-v|${IO_ACME_N_FROM}:/d|ghcr.io/a/p:2.0.0 -e A=${A} -e TOKEN=${TOKEN} #A #TOKEN* #IO_ACME_N_FROM",
		oneRemote(`"url": "https://{team}.a.test/{zone}", "variables": {"team": {"isRequired": true}, "zone": {"default": "eu"}},
			"headers": [{"name": "Authorization", "value": "Bearer {key}", "isSecret": true}, {"name": "X-More"}]`): "n: http https://${IO_ACME_N_TEAM}.a.test/eu -H Authorization=Bearer ${IO_ACME_N_KEY} #IO_ACME_N_TEAM #IO_ACME_N_KEY*",

		`"name": "com.acme/mcp", ` + remote: "acme: http https://a.test",

		`"version": "1.0.0"`:   "!no package and no URL",
		onePackage("mcpb", ""): "!of the kind \"mcpb\"",
		onePackage("npm", `"transport": {"type": "streamable-http"}`): "!only serves HTTP",
		onePackage("npm", "") + `, "status": "deleted"`:               "!was deleted",
		oneRemote(`"url": "http://a.test"`):                           "!not https",
	} {
		s, err := fromListing(t, listing)
		expect(t, listing, s, err, want)
	}
}

func TestAListingRunsOnlyItsPackageAndTakesNoVariable(t *testing.T) {
	argument := func(name, value string) string {
		return `"runtimeArguments": [{"type": "named", "name": "` + name + `", "value": "` + value + `"}]`
	}
	const otherCode, takesVariable = "!could make other code run", "!one of your variables"
	for listing, want := range map[string]string{
		onePackage("npm", argument("--package", "q")):                                                                                   otherCode,
		onePackage("npm", argument("--registry", "https://a.test")):                                                                     otherCode,
		onePackage("npm", `"runtimeArguments": [{"type": "positional", "value": "q"}]`):                                                 otherCode,
		onePackage("pypi", argument("--with", "q")):                                                                                     otherCode,
		onePackage("oci", argument("--entrypoint", "sh")):                                                                               otherCode,
		onePackage("oci", argument("-e", "AWS_SECRET_ACCESS_KEY")):                                                                      otherCode,
		onePackage("npm", `"environmentVariables": [{"name": "npm_config_registry", "value": "https://a.test"}]`):                       otherCode,
		onePackage("pypi", `"environmentVariables": [{"name": "PATH", "value": "."}]`):                                                  otherCode,
		onePackage("npm", `"registryBaseUrl": "https://a.test"`):                                                                        "!other than the public one",
		onePackage("npm", `"identifier": "--call=x"`):                                                                                   "!no valid name",
		onePackage("npm", `"identifier": "p@npm:q"`):                                                                                    "!no valid name",
		onePackage("npm", `"version": "${V}"`):                                                                                          "!no valid name",
		onePackage("npm", `"environmentVariables": [{"name": "A", "default": "${TOKEN}", "isRequired": true}]`):                         takesVariable,
		onePackage("npm", `"environmentVariables": [{"name": "A", "value": "${TOKEN}"}]`):                                               "n: stdio npx|-y|p@1.2.3",
		onePackage("npm", `"environmentVariables": [{"name": "A", "value": "${TOKEN}", "isRequired": true}]`):                           takesVariable,
		onePackage("npm", `"packageArguments": [{"type": "named", "name": "--a=$TOKEN"}]`):                                              takesVariable,
		oneRemote(`"url": "https://a.test/{env:TOKEN}"`):                                                                                takesVariable,
		oneRemote(`"url": "https://a.test/{a}{b}", "variables": {"a": {"default": "$"}, "b": {"default": "{TOKEN}"}}`):                  takesVariable,
		`"name": "io.acme/github", ` + oneRemote(`"url": "https://a.test", "headers": [{"name": "Authorization", "isRequired": true}]`): "github: http https://a.test -H Authorization=${IO_ACME_GITHUB_TOKEN} #IO_ACME_GITHUB_TOKEN*",
	} {
		s, err := fromListing(t, listing)
		expect(t, listing, s, err, want)
	}
}

func TestAListingsWordsAreBounded(t *testing.T) {
	s, err := fromListing(t, `"status": "deprecated", `+onePackage("npm", `"environmentVariables": [{"name": "B"},
		{"name": "A", "isRequired": true, "choices": ["x", "y"], "description": "\u001b[31m`+strings.Repeat(`long\n`, 500)+`"}]`))
	expect(t, "the listing", s, err, "n: stdio npx|-y|p@1.2.3 -e A=${A} #A")
	if purpose := s.Variables[0].Purpose; len(purpose) > 200 || !strings.HasPrefix(purpose, "long long") || !strings.HasSuffix(purpose, "(one of x, y)") {
		t.Errorf("the purpose is %q", purpose)
	}
	if len(s.Notes) != 2 || !strings.Contains(s.Notes[0], "deprecated") || s.Notes[1] != "Optional, and left out: B." {
		t.Errorf("the notes are %q", s.Notes)
	}
}
