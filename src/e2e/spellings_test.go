//go:build e2e

package e2e

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/alecthomas/kong"
	"mvdan.cc/sh/v3/shell"

	"capscout/src/internal/snippet"
)

func TestAnAddLineMeansWhatClaudeCodeStores(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	for _, line := range []string{
		"-s user a -- npx -y pkg",
		"b --scope user npx -- -y pkg",
		"--scope=user c npx pkg -e A=1",
		"d -e A=1 B=2 -suser -- run -- --x '' 'y z'",
		"-s user -eA=1 --env=B=2,3 --env C== -e D= -t stdio e run",
		"f run -s user one -e A=1 A=2 --transport stdio two -- -e three",
		"-s user -- g npx -y pkg",
		"-s user h -e 'A=${B}' -e 'C=pa$word' -e a.b-c=1 -- run '${D:-d}'",
		"-s user --transport http i https://a.test/sse",
		"-s user j -t streamable-http https://a.test/mcp?a=b",
		"-s user k -tsse https://a.test -H 'A: b:c ' C:d --header=E:f -HG:h",
		"-s user -H 'Authorization: Bearer abc' --transport=http l https://a.test",
		"-s user -t http m https://a.test --client-id id --callback-port 8080",
		"-s user -t sse n https://a.test --callback-port=8080",
	} {
		words, err := shell.Fields(line, nil)
		check(t, err)
		w.Must("claude", append([]string{"mcp", "add"}, words...)...)

		var add struct {
			snippet.Line
			Scope string `short:"s"`
		}
		_, err = kong.Must(&add).Parse(words)
		check(t, err)
		server, err := add.Server()
		check(t, err)

		stored := Decode[struct {
			MCPServers map[string]struct {
				Type, Command, URL string
				Args               []string
				Env, Headers       map[string]string
				OAuth              json.RawMessage
			}
		}](t, w.Read("~/.claude.json")).MCPServers[server.Name]
		d, oauth := server.Launch.Unseal(), ""
		if stored.OAuth != nil {
			oauth = Encode(t, stored.OAuth)
		}
		if add.Scope != "user" || string(d.Transport) != stored.Type || d.Command != stored.Command || d.URL != stored.URL || !slices.Equal(d.Args, stored.Args) ||
			!maps.Equal(d.Env, stored.Env) || !maps.Equal(d.Headers, stored.Headers) || d.Extra["oauth"] != oauth {
			t.Errorf("%s\n      ours: %+v\nthe host's: %+v", line, d, stored)
		}
	}
}
