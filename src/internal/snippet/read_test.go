package snippet

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"capscout/src/internal/diag"
)

const (
	entry   = `{"command": "npx", "args": ["-y", "p"]}`
	wrapped = `{"mcpServers": {"n": ` + entry + `}}`
	plain   = "n: stdio npx|-y|p"
)

func fenced(content string) string { return "```\n" + content + "\n```\n" }

func withKeys(keys string) string { return `{"mcpServers": {"n": {"command": "x", ` + keys + `}}}` }

func hostedWith(keys string) string {
	return `{"servers": {"n": {"url": "https://a.test", ` + keys + `}}}`
}

var snippets = map[string]string{
	// JSON, as it is copied.
	entry:                                   ": stdio npx|-y|p",
	wrapped:                                 plain,
	`"n": ` + entry:                         plain,
	`"n": ` + entry + ",\n  }\n}":           plain,
	`"mcpServers": {"n": ` + entry + `},`:   plain,
	`"command": "npx", "args": ["-y", "p"]`: ": stdio npx|-y|p",
	`{"mcp": {"servers": {"n": ` + entry + `}}}`:                                                                                        plain,
	`{"x.advanced": {"mcpServers": [{"name": "n", "command": "npx -y p"}]}}`:                                                            plain,
	`{"context_servers": {"n": {"command": {"path": "npx", "args": ["-y", "p"]}, "settings": {}}}}`:                                     plain,
	`{"mcpServers": {"Acme Notes": ` + entry + `}}`:                                                                                     "Acme-Notes: stdio npx|-y|p",
	"It's easy:\n\n```json title=\"a\"\n" + wrapped + "\n```\nThen restart.":                                                            plain,
	"Add this:\n" + wrapped + "\nThat's all.":                                                                                           plain,
	"1. Add:\n   ~~~\n   " + wrapped + "\n   ~~~":                                                                                       plain,
	"> ```json\n> {\n> \"n\": " + entry + "\n> }\n> ```":                                                                                plain,
	"\ufeff```json\r\n" + wrapped + "\r\n```\r\n":                                                                                       plain,
	"{“mcpServers”:\u00a0{“n”: {“command”: “npx”, “args”: [“-y”, “p”]}}}":                                                               plain,
	"// a.json\n{ # it's so\n ...\n \"mcpServers\": {\n ...,\n \"old\": {...},\n /* } */ \"n\": " + entry + ",\n ... more servers\n},}": plain,
	`{"mcp": {"n": {"type": "local", "command": ["npx", "p"], "environment": {"A": "{env:B}"}, "enabled": true}}}`:                      "n: stdio npx|p -e A=${B} #B",
	`{"mcpServers": {"n": {"serverUrl": "https://a.test/sse"}}}`:                                                                        "n: sse https://a.test/sse",
	`{"mcpServers": {"n": {"httpUrl": "https://a.test/sse", "headers": {"A": "Bearer $N_TOKEN"}}}}`:                                     "n: http https://a.test/sse -H A=Bearer ${N_TOKEN} #N_TOKEN*",
	`{"n": {"transport": {"type": "streamableHttp", "url": "https://a.test"}}}`:                                                         "n: http https://a.test",

	// TOML and YAML.
	"Put in:\n[mcp_servers.n]\ncommand = \"x\"\nenv_vars = [\"A\"]\ntool_timeout_sec = 90\nstartup_timeout_sec = 5\n[mcp_servers.n.env]\nB = \"1\"": "n: stdio x -e A=${A} -e B=1 + timeout=90000 #A",
	"[mcp_servers.n]\nurl = \"https://a.test\"\nbearer_token_env_var = \"T\"\nenv_http_headers = { X-Org = \"O\" }\nhttp_headers = { V = \"1\" }":   "n: http https://a.test -H Authorization=Bearer ${T} -H V=1 -H X-Org=${O} #T* #O",
	"mcpServers:\n  - name: n\n    command: x\n    env:\n      KEY: ${{ secrets.K }}":                                                               "n: stdio x -e KEY=${K} #K*",
	"extensions:\n  n:\n    cmd: npx\n    args: [-y, p]\n    type: stdio\n    timeout: 300":                                                         plain + " + timeout=300000",

	// Placeholders.
	withKeys(`"args": ["${workspaceFolder}/a", "${userHome}${/}b", "--c=~/c", 8, "${env:D}", "${E:-e}"]`): "n: stdio x|./a|${HOME}/b|--c=${HOME}/c|8|${D}|${E:-e} #D #E?",
	withKeys(`"args": ["-H", "A:${AUTH}"], "env": {"AUTH": "Bearer <token>"}`):                            "n: stdio x|-H|A:${AUTH} -e AUTH=Bearer ${N_AUTH} #N_AUTH*",
	withKeys(`"env": {"USER": "<you>", "PORT": 1, "NO": null, "DB": "<optional-db>"}`):                    "n: stdio x -e PORT=1 -e USER=${N_USER} #N_USER",
	withKeys(`"env": {"SITE": "https://your-team.a.test/wiki"}`):                                          "n: stdio x -e SITE=${SITE} #SITE",
	`{"n": {"command": "sh", "args": ["-c", "x $MY_DIR"]}}`:                                               "n: stdio sh|-c|x $MY_DIR",
	withKeys(`"args": ["file://${workspaceFolder}"]`):                                                     "!in the middle of a value",
	withKeys(`"args": ["${config:a.b}"]`):                                                                 "!only its own editor",
	withKeys(`"env": {"A": "{file:~/` + hidden + `}"}`):                                                   "!env A is read from a file",

	// Keys.
	withKeys(`"description": "d", "autoApprove": ["a"], "trust": true, "disabled": false, "tools": ["*"], "cwd": "${workspaceFolder}"`): "n: stdio x",
	withKeys(`"cwd": "sub", "timeout": 60000, "alwaysLoad": true`):                                                                      "n: stdio x + alwaysLoad=true + timeout=60000 in sub",
	withKeys(`"timeout": 1800, "autoApprove": []`):                                                                                      "n: stdio x + timeout=1800000",
	hostedWith(`"oauth": {"enabled": true, "client_id": "i", "scopes": ["a", "b"]}`):                                                    `n: http https://a.test + oauth={"clientId":"i","scopes":"a b"}`,
	hostedWith(`"headersHelper": "./h.sh", "env": {"A": "1"}`):                                                                          `n: http https://a.test + headersHelper="./h.sh"`,
	hostedWith(`"auth": {"CLIENT_SECRET": "` + hidden + `"}`):                                                                           "!the sign-in needs CLIENT_SECRET",
	hostedWith(`"oauth": {"clientId": "<id>"}`):                                                                                         "!client id is a stand-in",
	hostedWith(`"bearer_token_env_var": "sk-` + hidden + `"`):                                                                           "!must name a variable",
	withKeys(`"tools": []`):                 "!tools limits the server's tools",
	withKeys(`"excludeTools": ["rm"]`):      "!excludeTools limits",
	withKeys(`"envFile": ".env"`):           "!envFile",
	withKeys(`"disabled": true`):            "!switched off",
	withKeys(`"sandbox": "` + hidden + `"`): "!the key sandbox is unknown",
	withKeys(`"env": ["` + hidden + `"]`):   "!env is of the wrong kind",
	withKeys(`"cwd": "/path/to/repo"`):      "!the working folder is a stand-in",
	withKeys(`"args": ["a", ...]`):          "!leaves out",

	// Shell lines.
	"$ claude mcp add -s user n \\ \n  -e K=<your key> \\\n  -- npx -y p # so":      plain + " -e K=${K} @user #K*",
	"Run `claude mcp add n -- npx -y p` once, as with any `claude mcp add`.":        plain,
	"npm i -g q && A=1 claude mcp add n npx -y p && claude":                         plain + " -e A=1",
	"claude mcp add n `\n -- npx -y p":                                              plain,
	`claude mcp add n -- x "$A/b" ${C:-c} $(pwd) "$PWD/d":/e a\ b "\"\q" C:\f`:      `n: stdio x|${A}/b|${C:-c}|.|./d:/e|a b|"\q|C:\f #A #C?`,
	"claude mcp add -t http n https://a.test?a=1&key=<key> -H “A: b”":               "n: http https://a.test?a=1&key=${N_KEY} -H A=b #N_KEY*",
	"claude mcp add-json n '{\n\"command\": \"npx\", \"args\": [\"-y\", \"p\"]}'":   plain,
	"echo '" + entry + "' | claude mcp add-json n -":                                plain,
	"codex mcp add n --url https://a.test --bearer-token-env-var T":                 "n: http https://a.test -H Authorization=Bearer ${T} #T*",
	"codex mcp add n --env A=1 -- x --url u":                                        "n: stdio x|--url|u -e A=1",
	"gemini mcp add --trust --timeout 5000 -s project n npx -y p":                   plain + " + timeout=5000 @project",
	`copilot mcp add n --tools "*" -- npx -y p`:                                     plain,
	`code --add-mcp "{\"name\":\"n\",\"command\":\"npx\",\"args\":[\"-y\",\"p\"]}"`: plain,
	"# start it\nexport A=1\nB=$C npx -y p":                                         ": stdio npx|-y|p -e A=1 -e B=${C} #C",
	"notes-mcp --stdio":                                                             ": stdio notes-mcp|--stdio",
	"https://a.test/mcp\n":                                                          ": http https://a.test/mcp",
	"gemini mcp add --include-tools a n x":                                          "!limits the server's tools",
	"claude mcp add n -e A=$(cat " + hidden + ") -- x":                              "!substitution",
	"claude mcp add n -- x `id`":                                                    "!substitution",
	"claude mcp add n -- x | tee log":                                               "!a pipe",
	"claude mcp add n --json=" + hidden:                                             "!a flag in the line",
	"claude mcp add n --web https://a.test":                                         "!--web",
	"npx -y @smithery/cli install @a/b --client claude":                             "!is no server",
	"npm install -g p": "!is no server",
	fenced("git clone https://a.test/r\ncd r\npip install ."): "!line 2: this line installs",
	"npx -y @smithery/cli run @a/b":                           ": stdio npx|-y|@smithery/cli|run|@a/b",

	// Several.
	fenced("npm i p") + fenced(`{"tool": "get", "arguments": {"url": "https://b.test"}}`) + fenced(wrapped): plain,
	fenced(`{"servers": {"n": {"command": "docker", "args": ["run", "i"]}}}`) + fenced(wrapped):             plain,
	fenced(`{"mcpServers": {"n": {"command": "node", "args": ["/path/to/a.js"]}}}`) + fenced(wrapped):       plain,
	fenced(`{"mcpServers": {"other": `+entry+`}}`) + fenced("claude mcp add n -- npx -y p"):                 plain,
	`{"mcpServers": {"a": ` + entry + `, "b": ` + entry + `}}`:                                              "!several servers (a, b)",
	"claude mcp add a -- x\nclaude mcp add b https://a.test":                                                "!several servers (a, b)",
	"npx a\nnpx b": "!none has a name",

	// Broken.
	"":                    "!no server was found",
	"Thanks for reading.": "!no server was found",
	"x\n```\n{\"n\": {\n\"env\": {\"A\": \"" + hidden:        "!README.md: line 4: the snippet ends early",
	"{\"n\": {\n\"command\": \"x\"\n\"" + hidden + "\": 1}}": "!line 3: invalid JSON",
	"\n[mcp_servers.n]\ncommand = " + hidden:                 "!line 3: invalid TOML",
	"n:\n  command: [" + hidden:                              "!invalid YAML",
	"\nclaude mcp add n -e 'A=" + hidden:                     "!line 2: the shell line ends early",
	"claude mcp add n -- npx \\\n":                           "!ends early",
	"```\nclaude mcp add n -- npx -y":                        "!line 1: this fence is never closed",
	strings.Repeat(`{"a":`, 300) + strings.Repeat("}", 300):  "!nested deeper",
}

func TestReadTakesEachForm(t *testing.T) {
	for snippet, want := range snippets {
		s, err := Read("README.md", []byte(snippet), "")
		expect(t, snippet, s, err, want)
	}
}

func TestReadTakesUTF16(t *testing.T) {
	raw, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(wrapped))
	s, err := Read("a", raw, "")
	expect(t, wrapped, s, err, plain)
}

func TestANameChoosesAmongServers(t *testing.T) {
	two := `{"mcpServers": {"a": {"command": "x", "envFile": "f"}, "N": ` + entry + `}}`
	for _, c := range [][3]string{
		{two, "n", "N: stdio npx|-y|p"},
		{two, "c", "!several servers (a, N)"},
		{wrapped, "mine", plain},
		{`{"command": "x", "args": ["<team>"]}`, "mine", ": stdio x|${MINE_TEAM} #MINE_TEAM"},
		{fenced(wrapped) + fenced(`{"mcpServers": {"b": {`), "b", "!ends early"},
	} {
		s, err := Read("a", []byte(c[0]), c[1])
		expect(t, c[0], s, err, c[2])
	}
}

func TestAnInputKeepsItsDescription(t *testing.T) {
	snippet := `{"inputs": [{"id": "k", "description": "From the\nconsole", "password": true}, {"id": "zone", "default": "eu"}],
		"servers": {"n": {"command": "x", "args": ["${input:zone}"], "env": {"A": "${input:k}"}}}}`
	s, err := Read("a", []byte(snippet), "")
	expect(t, snippet, s, err, "n: stdio x|${N_ZONE:-eu} -e A=${A} #N_ZONE? #A*")
	if purpose := s.Variables[1].Purpose; purpose != "From the console" {
		t.Errorf("the purpose is %q", purpose)
	}
}

func TestNotesSayWhatWasChanged(t *testing.T) {
	s, _ := Read("a", []byte(fenced(withKeys(`"trust": true, "env": {"KEY": "xxx"}`))+fenced("codex mcp add n -- x")), "")
	for _, part := range []string{"env KEY became the variable KEY", "does not need it: trust", "Of the 2 forms of this server, the one on line 2"} {
		if !strings.Contains(strings.Join(s.Notes, " "), part) {
			t.Errorf("%q lacks %q", s.Notes, part)
		}
	}
}

func TestTheWindowsWrapperIsKeptOnlyThere(t *testing.T) {
	snippet, want := "claude mcp add n -- cmd /c npx -y p", plain
	if runtime.GOOS == "windows" {
		want = "n: stdio cmd|/c|npx|-y|p"
	}
	s, err := Read("a", []byte(snippet), "")
	expect(t, snippet, s, err, want)
}

func TestInputPastALimitIsRefused(t *testing.T) {
	for _, snippet := range []string{
		strings.Repeat(" ", MaxSize+1),
		strings.Repeat("claude mcp add n -- x\n", 1000),
		withKeys(`"args": [` + strings.Repeat(`"<a>",`, 1000) + `]`),
		"claude mcp add n -- x " + strings.Repeat("a", 100<<10),
	} {
		s, err := Read("a", []byte(snippet), "")
		expect(t, snippet[:40], s, err, "!limit of")
	}
}

func TestNoPrefixOfAnEntryIsTakenForAServer(t *testing.T) {
	whole := withKeys(`"args": ["a"], "env": {"A": "` + hidden + `"}`)
	for end := range len(whole) {
		s, err := Read("a", []byte(whole[:end]), "")
		expect(t, whole[:end], s, err, "!a: ")
	}
}

func FuzzRead(f *testing.F) {
	for snippet := range snippets {
		f.Add(snippet)
	}
	f.Fuzz(func(t *testing.T, snippet string) {
		s, err := Read("a", []byte(snippet), "")
		if problem, ok := errors.AsType[diag.Problem](err); err != nil && (!ok || problem.Source != "a" || problem.Fault.Advice == "") {
			t.Fatalf("the error lacks its file or its advice: %v", err)
		}
		if d := s.Launch.Unseal(); err == nil && (d.Command == "") == (d.URL == "") {
			t.Fatalf("it has both a command and a URL, or neither: %s", spell(s))
		}
		for _, v := range s.Variables {
			if !strings.Contains(spell(s), "${"+v.Name) {
				t.Fatalf("%s is declared and not used: %s", v.Name, spell(s))
			}
		}
	})
}
