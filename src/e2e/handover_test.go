//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/tidwall/gjson"
)

// recorder is `node recorder.js FILE TOOLS [ARG...]`, a server that writes down
// what it was started with.
const recorder = `const [file, tools, ...args] = process.argv.slice(2)
require("fs").writeFileSync(file, JSON.stringify({env: process.env, args}))
require("readline").createInterface({input: process.stdin}).on("line", line => {
  const {id, method, params} = JSON.parse(line)
  const result = {
    "initialize": {protocolVersion: params?.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: "mock", version: "1"}},
    "tools/list": {tools: tools.split(",").map(name => ({name, description: "mock tool", inputSchema: {type: "object", properties: {}}}))},
  }[method]
  if (id !== undefined) console.log(JSON.stringify({jsonrpc: "2.0", id, ...result ? {result} : {error: {code: -32601, message: "no"}}}))
})`

// stage is one host in a world of its own. Its model refuses every request, since
// the first already holds the tools. Its hosted server is at /mcp.
type stage struct {
	*World
	host, url string
	file, key string // the user's config, and where servers go in it
	config    object
	session   []string

	mu       sync.Mutex
	requests []string
	called   map[string]string // the hosted server's query and X- headers
}

func newStage(t *testing.T, host string) *stage {
	s := &stage{World: NewWorld(t), host: host, key: "mcpServers", config: object{}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	s.Write("../recorder.js", recorder)
	switch host {
	case "claude":
		s.file, s.session = "~/.claude.json", []string{"-p", "hi"}
		s.Env["ANTHROPIC_BASE_URL"], s.Env["ENABLE_TOOL_SEARCH"] = s.url, "false"
		s.Env["MCP_CONNECTION_NONBLOCKING"], s.Env["CLAUDE_CODE_MCP_STARTUP_WAIT_MS"] = "0", "120000"
	case "codex":
		s.file, s.key, s.session = "~/.codex/config.toml", "mcp_servers", []string{"exec", "hi"}
		s.config = object{"model": "mock", "model_provider": "m", "model_providers": object{"m": object{"name": "m", "base_url": s.url}}}
	case "gemini":
		s.file, s.session = "~/.gemini/settings.json", []string{"-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", "hi"}
		s.config = object{"security": object{"auth": object{"selectedType": "gemini-api-key"}}, "privacy": object{"usageStatisticsEnabled": false}}
		s.Env["GEMINI_CLI_TRUST_WORKSPACE"], s.Env["GEMINI_API_KEY"], s.Env["GOOGLE_GEMINI_BASE_URL"] = "true", "dummy", s.url
	case "copilot":
		s.file, s.session = "~/.copilot/mcp-config.json", []string{"-p", "hi"}
		s.Env["COPILOT_OFFLINE"], s.Env["COPILOT_PROVIDER_BASE_URL"], s.Env["COPILOT_MODEL"] = "true", s.url, "mock"
	case "opencode":
		s.file, s.key, s.session = "~/.config/opencode/opencode.json", "mcp", []string{"run", "--pure", "hi"}
		s.config = object{"model": "m/mock", "provider": object{"m": object{
			"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": s.url, "apiKey": "x"}, "models": object{"mock": object{}},
		}}}
		s.Env["OPENCODE_DISABLE_MODELS_FETCH"], s.Env["OPENCODE_DISABLE_AUTOUPDATE"] = "1", "1"
	}
	return s
}

func (s *stage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	request := gjson.ParseBytes(body)
	w.Header().Set("Content-Type", "application/json")
	switch {
	case r.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case r.URL.Path != "/mcp":
		s.requests = append(s.requests, string(body))
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"error": {"type": "invalid_request_error", "code": 400, "message": "enough"}}`)
	case !request.Get("id").Exists():
		w.WriteHeader(http.StatusAccepted)
	default:
		s.called = map[string]string{}
		for name := range r.URL.Query() {
			s.called["query "+name] = r.URL.Query().Get(name)
		}
		for name := range r.Header {
			if strings.HasPrefix(name, "X-Var-") {
				s.called["header "+name] = r.Header.Get(name)
			}
		}
		answer := map[string]string{
			"initialize": `"result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "mock", "version": "1"}}`,
			"tools/list": `"result": {"tools": []}`,
		}[request.Get("method").Str]
		if answer == "" {
			answer = `"error": {"code": -32601, "message": "no"}`
		}
		fmt.Fprintf(w, `{"jsonrpc": "2.0", "id": %s, %s}`, request.Get("id").Raw, answer)
	}
}

// local is an entry that runs the recorder.
func (s *stage) local(record, tools string, args []string, env, more object) object {
	args = append([]string{s.Root + "/recorder.js", s.Root + "/" + record + ".json", tools}, args...)
	entry := object{"command": "node", "args": args, "env": env}
	switch s.host {
	case "codex": // or its first request may not wait for the server
		entry["required"], entry["startup_timeout_sec"] = true, 120
	case "opencode":
		entry = object{"type": "local", "command": append([]string{"node"}, args...), "environment": env}
	}
	maps.Copy(entry, more)
	return entry
}

func (s *stage) configure(servers object) {
	s.config[s.key] = servers
	content := Encode(s.t, s.config)
	if s.host == "codex" {
		encoded, err := toml.Marshal(s.config)
		check(s.t, err)
		content = string(encoded)
	}
	s.Write(s.file, content)
}

// received returns what the servers were given of the named variables, and forgets it.
func (s *stage) received(names []string) map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	got := s.called
	if s.called = nil; got == nil {
		s.t.Fatal("nothing called the hosted server")
	}
	record := gjson.Parse(s.Read("../local.json"))
	s.Write("../local.json", "")
	for name, value := range record.Get("env").Map() {
		if slices.Contains(names, strings.TrimPrefix(name, "VAR_")) {
			got["variable "+name] = value.Str
		}
	}
	for i, arg := range record.Get("args").Array() {
		got["argument "+names[i]] = arg.Str
	}
	return got
}

func TestTheProbeHandsAServerWhatItsHostDoes(t *testing.T) {
	t.Parallel()
	variables := map[string]string{"EMPTY": "", "NESTED": "a${PLAIN}b${NPM_TOKEN}", "LOGIN": "https://u:p@example.invalid/"}
	for name := range strings.FieldsSeq(`PLAIN MONKEY MY_TOKEN NPM_TOKEN npm_token GITHUB_TOKEN OPENAI_API_KEY AWS_SECRET_ACCESS_KEY DATABASE_URL
		MCP_CLIENT_SECRET OTEL_SERVICE_NAME INPUT_VAULT_TOKEN ORG_GRADLE_PROJECT_repoPassword BUNDLE_GEMS__EXAMPLE__TEST NODE_REPL_AUTH_TOKEN PIP_CERT LC_CTYPE`) {
		variables[name] = "v-" + name
	}
	names := append(slices.Sorted(maps.Keys(variables)), "UNSET", "FILED", "FILED_KEY", "PYTHONPATH", "ANTHROPIC_API_KEY", "LANG", "TMPDIR")
	for _, c := range []struct{ host, mode, value string }{
		{host: "claude"}, {"claude", "CLAUDE_CODE_MCP_ALLOWLIST_ENV", "1"}, {host: "codex"},
		{host: "gemini"}, {"gemini", "GITHUB_SHA", "abc"}, {host: "copilot"}, {host: "opencode"},
	} {
		t.Run(strings.TrimSpace(c.host+" "+c.mode), func(t *testing.T) {
			t.Parallel()
			s := newStage(t, c.host)
			if maps.Copy(s.Env, variables); c.mode != "" {
				s.Env[c.mode] = c.value
			}
			if c.host == "gemini" {
				s.Write(".env", "FILED=filed\nFILED_KEY=filed-key\n")
			}
			s.configure(s.serversUsing(names))
			output := s.Run(c.host, s.session...)
			if !s.Exists("../local.json") {
				t.Fatalf("the host started no server:\n%s%s", output.Stdout, output.Stderr)
			}
			theirs := s.received(names)
			s.Capscout("tools", "--probe", "--host", c.host, "--timeout", "3m")
			ours := s.received(names)
			both := maps.Clone(theirs)
			maps.Copy(both, ours)
			for place := range both {
				their, theyGive := theirs[place]
				if our, weGive := ours[place]; our != their || weGive != theyGive {
					t.Errorf("%s: the host gives %q (%t), the probe %q (%t)", place, their, theyGive, our, weGive)
				}
			}
			t.Logf("compared %d values", len(both))
		})
	}
}

// serversUsing names each variable in every place where the host takes one.
func (s *stage) serversUsing(names []string) object {
	env, headers := object{"PYTHONPATH": "own"}, object{}
	var args, query []string
	for i, name := range names {
		placeholder := "${" + name + "}"
		if s.host == "opencode" {
			placeholder = "{env:" + name + "}"
		}
		args, query = append(args, placeholder), append(query, fmt.Sprint(i, "=", placeholder))
		env["VAR_"+name], headers[fmt.Sprint("X-Var-", i)] = "["+placeholder+"]", "["+placeholder+"]"
		if s.host == "codex" {
			headers[fmt.Sprint("X-Var-", i)] = name
		}
	}
	hosted, more := object{"type": "http", "url": s.url + "/mcp?" + strings.Join(query, "&"), "headers": headers}, object{}
	switch s.host {
	case "codex":
		headers["X-Var-Pasted"] = "pasted-in-place-of-a-name"
		hosted, more = object{"url": s.url + "/mcp", "env_http_headers": headers, "required": true}, object{"env_vars": []string{"MY_TOKEN", "NODE_REPL_AUTH_TOKEN", "UNSET"}}
	case "copilot":
		env["VAR_PLAIN"], env["VAR_GITHUB_TOKEN"], env["VAR_MONKEY"] = "PLAIN", "GITHUB_TOKEN", "${MONKEY}"+strings.Repeat("x", 1000)
	case "opencode":
		hosted["type"], hosted["oauth"] = "remote", false
	}
	return object{"local": s.local("local", "t", args, env, more), "hosted": hosted}
}

func TestToolsAreNamedAndFilteredAsInTheHostsRequest(t *testing.T) {
	t.Parallel()
	const few = "get-a,get_b,x.y,Put"
	long := strings.Repeat("long_", 26)
	for host, filters := range map[string]map[string]object{
		"claude":   {},
		"codex":    {"a": {"enabled_tools": []string{"get-a", "x.y", "*"}}, "b": {"disabled_tools": []string{"Put", "x_y"}}, "c": {"enabled_tools": []string{}}},
		"gemini":   {"a": {"includeTools": []string{"Put(x)", "x.y"}}, "b": {"excludeTools": []string{"get-a", "get*"}}},
		"copilot":  {"a": {"tools": []string{"get-a", "x.y"}}, "b": {"tools": []string{"*"}, "excludeTools": []string{"Put", "*"}}, "c": {"tools": []string{}}},
		"opencode": {},
	} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			s := newStage(t, host)
			servers := object{"odd": s.local("odd", "Do-It,k.l,k_l,k-l,x😀y,é.x,"+long+"1,"+long+"2", nil, object{}, nil)}
			for _, name := range []string{"a", "b", "c", "d", "p__q", "my-Srv", "my_Srv", "e.f", "mcp_z"} {
				servers[name] = s.local(name, few, []string{name}, object{}, filters[name])
			}
			s.filterInSettings()
			s.configure(servers)
			output := s.Run(host, s.session...)
			theirs := s.offeredTools()
			if len(theirs) == 0 {
				t.Fatalf("no request held a mock tool:\n%s%s", output.Stdout, output.Stderr)
			}
			for _, source := range [][]string{{"--probe", "--timeout", "3m"}, {"--from", s.Write("../names.txt", strings.Join(theirs, "\n"))}} {
				export := s.Capscout(append([]string{"tools", "--json", "--host", host}, source...)...)
				ours := Decode[[]string](t, gjson.Get(export, "servers.#.tools|@flatten").Raw)
				if slices.Sort(ours); !slices.Equal(ours, theirs) {
					t.Errorf("tools %s\ncapscout: %q\nthe host: %q", source[0], ours, theirs)
				}
			}
			t.Logf("compared %d names", len(theirs))
		})
	}
}

// filterInSettings sets the filters that lie outside the entries.
func (s *stage) filterInSettings() {
	switch s.host {
	case "claude":
		s.Merge("~/.claude/settings.json", `{"permissions": {"deny": ["mcp__a", "mcp__b__get*", "mcp__c__x.y", "mcp__c__Pu?", "mcp__p", "mcp*", "mcp__d__Put(*)"]}}`)
		s.Write(".claude/settings.json", `{"permissions": {"deny": ["mcp__e_f__x_y", "mcp__my*__Put"], "allow": ["mcp__a"]}}`)
	case "gemini":
		s.config["tools"] = object{"exclude": []string{"get_b", "mcp_c_*", "mcp_my*"}}
		s.Write("~/.gemini/policies/own.toml", `rule = [
			{toolName = "mcp_c_Put", decision = "allow", priority = 999},
			{mcpName = "d", toolName = "*", decision = "deny", priority = 1},
			{mcpName = "d", toolName = ["x.y"], decision = "ask_user", priority = 2},
			{toolName = "mcp_e.f_Put", argsPattern = "x", decision = "deny", priority = 1}]`)
	case "opencode":
		s.config["tools"] = object{"a_Put": false, "b_*": false}
		s.Write("opencode.json", `{"permission": {"b_Put": "allow", "c_Put": "allow", "c_*": "deny", "d_Pu?": {"*": "deny"}, "d_x_y": {"*": "deny", "z": "allow"}},
			"agent": {"build": {"tools": {"e_f_x_y": false}}}}`)
	}
}

// offeredTools returns the mock tools in the fullest request, sorted.
func (s *stage) offeredTools() (fullest []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, request := range s.requests {
		if names := mockTools(gjson.Get(request, "tools"), ""); len(names) > len(fullest) {
			fullest = names
		}
	}
	slices.Sort(fullest)
	return fullest
}

// mockTools joins a tool in one of Codex's namespaces to the namespace's name.
func mockTools(value gjson.Result, namespace string) (names []string) {
	if value.Get("type").Str == "namespace" {
		namespace = value.Get("name").Str + "__"
	} else if strings.Contains(value.Get("description").Str, "mock tool") {
		return []string{namespace + value.Get("name").Str}
	}
	value.ForEach(func(_, child gjson.Result) bool {
		if child.Type == gjson.JSON {
			names = append(names, mockTools(child, namespace)...)
		}
		return true
	})
	return names
}
