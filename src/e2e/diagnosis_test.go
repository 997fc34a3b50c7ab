//go:build e2e && unix

package e2e

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// The transcript names a failed server only under tool search.
func TestAServerThatDiedAtStartIsExplainedInTheSession(t *testing.T) {
	t.Parallel()
	for _, search := range []string{"true", "false"} {
		t.Run("tool search "+search, func(t *testing.T) {
			w := worldThatWaitsForServers(t)
			w.Install()
			w.Env["ENABLE_TOOL_SEARCH"] = search
			script := w.Write("server.js", `console.error("CANARY1"); require("left-out")`)
			w.Merge("~/.claude.json", fmt.Sprintf(`{"mcpServers": {"my_notes": {"command": "node", "args": [%q]}}}`, script))
			w.Model.Script(Bash("capscout doctor my_notes"))
			told := w.Print("why?", "--allowedTools", "Bash").Last.LastResult()
			Contains(t, "the diagnosis", told, "It failed in this session", "left-out, is not installed", "npm install")
			if strings.Contains(told, "CANARY1") {
				t.Errorf("it repeats the server's stderr:\n%s", told)
			}
			Contains(t, "the diagnosis afterwards", w.Capscout("doctor", "my_notes"), "warning", "left-out")
		})
	}
}

const unusualServer = `
const manner = process.argv[2], tools = [{name: "good", inputSchema: {type: "object"}}]
const odd = {untyped: {}, property: {type: "object", properties: {"a b": {}}}, type: {type: "object", properties: {a: {type: "str"}}}}[manner]
if (odd) tools.push({name: "odd", inputSchema: odd})
require("readline").createInterface({input: process.stdin}).on("line", line => {
	const {id, method, params} = JSON.parse(line)
	const result = {
		initialize: {protocolVersion: {draft: "2024-10-07", unknown: "1.0"}[manner] ?? "2025-06-18", capabilities: manner == "toolless" ? {} : {tools: {}}, serverInfo: {name: "m", version: "1"}},
		"tools/list": manner == "toolless" ? undefined : manner == "paged" && !params?.cursor ? {tools: [], nextCursor: "1"} : {tools},
	}[method]
	if (id !== undefined) console.log(JSON.stringify({jsonrpc: "2.0", id, ...result ? {result} : {error: {code: method == "tools/list" ? -32603 : -32601, message: "no"}}}))
})`

func TestTheProbeConnectsWhereClaudeCodeDoes(t *testing.T) {
	t.Parallel()
	w := worldThatWaitsForServers(t)
	server := func(*http.Request) *mcp.Server {
		s := mcp.NewServer(&mcp.Implementation{Name: "m", Version: "1"}, nil)
		s.AddTool(&mcp.Tool{Name: "good", InputSchema: map[string]any{"type": "object"}}, nil)
		return s
	}
	streamable, routes := mcp.NewStreamableHTTPHandler(server, nil), http.NewServeMux()
	routes.Handle("/mcp", streamable)
	routes.Handle("/sse", mcp.NewSSEHandler(server, nil))
	routes.HandleFunc("/helped", func(out http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Name") != "helper" {
			http.NotFound(out, r)
			return
		}
		streamable.ServeHTTP(out, r)
	})
	plain, private := httptest.NewServer(routes), httptest.NewTLSServer(routes)
	t.Cleanup(plain.Close)
	t.Cleanup(private.Close)
	w.Env["NODE_EXTRA_CA_CERTS"] = w.Write("../ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: private.Certificate().Raw})))
	servers := object{
		"helper":    object{"type": "http", "url": plain.URL + "/helped", "headersHelper": `echo "{\"X-Name\": \"$CLAUDE_CODE_MCP_SERVER_NAME\"}"`},
		"legacy":    object{"type": "http", "url": plain.URL + "/sse"},
		"authority": object{"type": "http", "url": private.URL + "/mcp"},
	}
	for manner := range strings.FieldsSeq("draft unknown toolless paged untyped property type") {
		servers[manner] = object{"command": "node", "args": []string{w.Write("server.js", unusualServer), manner}}
	}
	w.Merge("~/.claude.json", Encode(t, object{"mcpServers": servers}))

	probed, session := w.Capscout("tools", "--probe", "--json"), w.Print("hi")
	for name := range servers {
		ours := gjson.Get(probed, `servers.#(alias=="`+name+`")`)
		theirs := slices.DeleteFunc(slices.Clone(session.Init.Tools), func(tool string) bool { return !strings.HasPrefix(tool, "mcp__"+name+"__") })
		if status := serverStatus(session, name); ours.Get("connection").Str != status || ours.Get("tools|@ugly").Raw != Encode(t, theirs) || (status == "failed") != (name == "unknown") {
			t.Errorf("%s is %s with %q in the host, and in the probe %s", name, status, theirs, ours.Raw)
		}
	}
}
