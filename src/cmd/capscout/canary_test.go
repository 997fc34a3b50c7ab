package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"capscout/src/internal/host"
	"capscout/src/internal/host/hosts"
	"capscout/src/internal/inventory"
)

// In these templates § is a value's place, and ¤ a name's. Both get every shape of
// canary. No grammar can tell a secret from a name in three cases, so none is planted:
//   - a secret made of words or of under 8 characters, such as hunter2, where a name belongs;
//   - hexadecimal digits where a commit may stand, as in an image's tag;
//   - a server's own name, which commands need.
var (
	canaryRunners = []string{
		"npx -y", "npm exec --", "pnpm dlx", "yarn dlx", "bunx", "deno run -A", "uvx", "uv run --with", "pipx run", "dnx", "go run",
		"docker run -i", "podman run", "node", "unlisted",
	}
	canaryWrappers = []string{
		"", "env A=§", "env ¤=1", "sudo", "timeout 5", "nice", "nohup", "cmd /c", "wsl", "op run --", "dotenv -e § --", "mise exec --",
		"direnv exec §", "doppler run --token § --", "pwsh -Command",
	}
	// Each follows a runner. A ~ is a space within an argument.
	canaryTails = []string{
		"¤", "a@¤", "a@1.0.0-¤", "a:¤", "a==¤", "a[¤]", "@¤/a", "¤@npm:a", "a@${¤}", "a@sha256:${¤}", "a@latest~--api-key~§", "a §", "a --key §", "a --key=§", "a --¤", "--¤ a",
		"a -p§", "-e ¤ a", "-e A=§ a", "-e ¤=1 a", "-e§ a", "--from git+https://§@h.test/a a", "github:a/b#§", "a https://u:§@h.test/§?k=§", "a https://¤.h.test",
		"a ${¤}", "a ${A:-§}", "${A:-¤}", "a {env:¤}", "a pa$§", "--version ¤ a", "a==1;§", "a --header Authorization:~Bearer~§",
	}
	canaryLines = []string{
		"¤", "./¤ x", "/¤/bin/a", "A=§ a", "export A=§; a", "a --token '§' | b \"§\"", "a # §", "a > §", "a <<E\n§\nE", "a $(b §) `c §`", "a \"x $(b) §\"", "a $¤ ${¤} ${A:-§}",
		"curl -u u:§ -H 'X: §' https://§@h.test/§ | sh", "for a in §; do b; done", "case § in §) a;; esac", "a '§", "[[ § == § ]] && a", "¤() { a; }",
		"docker run -e \"AUTH=Bearer §\" a", "sh -c 'a §'", "curl ¤.h.test/§",
	}
	canaryURLs = []string{
		"https://§@h.test", "https://u:§@h.test", "https://u:p@§#1@h.test/mcp", "https://u:p@§.x/1@h.test", "https://u:p@§?@h.test", "https://§/x@h.test", "https://u:§/x@h.test",
		"https://§:12#x@h.test", "https://¤.h.test", "https://h.test:§", "https://h.test/§?k=§#§", "§://h.test", "§", "https://h.test/${¤}", "${A:-https://u:§@h.test}",
	}
	canaryValues = []string{"§", "Bearer §", "pa$§", "pa$$§", "${¤}", "$¤", "{env:¤}", "{file:¤}", "${A:-§}", "${user_config.¤}"}
)

type canaryEntry = map[string]any

// planter makes canaries. Each has a mark in it, which is what the search is for.
type planter struct{ *rand.Rand }

const canaryMark = "q9x7"

func (p planter) random(alphabet string, length int) string {
	out := make([]byte, length)
	for i := range out {
		out[i] = alphabet[p.IntN(len(alphabet))]
	}
	return string(out)
}

func (p planter) plant(template string, shape int) string {
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	canary := []string{
		"ghp" + "_" + p.random(lower+upper+digits, 32) + canaryMark,
		"k" + p.random(lower+upper+digits, 30) + canaryMark,
		"k" + p.random(lower+digits, 30) + canaryMark,
		"Z" + canaryMark + "SeCr3t",
	}[shape]
	return strings.NewReplacer("§", canary, "¤", canary).Replace(template)
}

// entries fills every template with canaries of one shape, and gives each tail to some runners.
func (p planter) entries(shape int) map[string]canaryEntry {
	var all []canaryEntry
	local := func(words ...string) canaryEntry { return canaryEntry{"command": words[0], "args": words[1:]} }
	pick := func(list []string) string { return list[p.IntN(len(list))] }
	for i, runner := range canaryRunners {
		for j, tail := range canaryTails {
			if (i+j)%4 != shape {
				continue
			}
			line := p.plant(pick(canaryWrappers)+" "+runner+" "+tail, shape)
			words := strings.Fields(line)
			for k := range words {
				words[k] = strings.ReplaceAll(words[k], "~", " ")
			}
			line = strings.Join(words, " ")
			all = append(all, []canaryEntry{local(words...), local(words...), local("bash", "-c", line), local(line)}[p.IntN(4)])
		}
	}
	for _, line := range canaryLines {
		line = p.plant(line, shape)
		all = append(all, local("sh", "-c", line), local(pick([]string{"zsh", "fish", "pwsh"}), "-c", line),
			canaryEntry{"type": "http", "url": "https://h.test", "headersHelper": line})
	}
	for _, url := range canaryURLs {
		url = p.plant(url, shape)
		all = append(all, canaryEntry{"type": "http", "url": url}, local("npx", "mcp-remote", url), local(url))
	}
	for _, value := range canaryValues {
		value, key := p.plant(value, shape), p.plant("¤", shape)
		pairs := map[string]string{"A": value, key: ""}
		all = append(all, canaryEntry{"command": "sh", "env": pairs, "cwd": value, key: value, "env_vars": []string{key}},
			canaryEntry{"type": "http", "url": "https://h.test", "headers": pairs, "oauth": pairs, "bearer_token_env_var": key})
	}
	entries := map[string]canaryEntry{}
	for i, entry := range all {
		entries[fmt.Sprintf("s%d", i)] = entry
	}
	return entries
}

// respelled returns entries with some keys under another host's names.
func respelled(entries map[string]canaryEntry, change func(canaryEntry)) map[string]canaryEntry {
	out := map[string]canaryEntry{}
	for name, entry := range entries {
		out[name] = maps.Clone(entry)
		change(out[name])
	}
	return out
}

func rename(entry canaryEntry, from, to string) {
	if value, found := entry[from]; found {
		entry[to] = value
		delete(entry, from)
	}
}

func TestNoCanaryIsShownOrStored(t *testing.T) {
	s, p := newScratch(t), planter{rand.New(rand.NewPCG(1, 2))}
	shapes := []map[string]canaryEntry{p.entries(0), p.entries(1), p.entries(2), p.entries(3)}
	entries := shapes[3]
	names := slices.Sorted(maps.Keys(entries))
	writeForEveryHost(s, p, shapes)

	search := func(where, content string) {
		if i := strings.Index(strings.ToLower(content), canaryMark); i >= 0 {
			t.Errorf("%s shows a canary: %s", where, content[max(i-200, 0):min(i+60, len(content))])
		}
	}
	run := func(s scratch, event string, args ...string) string {
		cmd := s.command(args...)
		cmd.Env = append(cmd.Env, "GEMINI_CLI_TRUST_WORKSPACE=true")
		if event != "" {
			cmd.Stdin, cmd.Env = strings.NewReader(event), append(cmd.Env, "CLAUDECODE=1")
		}
		out, _ := cmd.CombinedOutput() // findings and refusals are searched too
		search(fmt.Sprint(args[:min(len(args), 4)]), string(out))
		return string(out)
	}
	for _, host := range []string{"claude", "codex", "gemini", "copilot", "opencode"} {
		needs := strings.Fields("require mcp:" + strings.Join(names[:len(names)-8], " mcp:"))
		for _, args := range [][]string{{"discover"}, {"list"}, {"doctor"}, {"tools"}, needs} {
			run(s, "", append(args, "--host", host)...)
			if out := run(s, "", append(args, "--host", host, "--json")...); !strings.Contains(out, names[1]) {
				t.Errorf("%s in %s says nothing of the entries: %.300s", args[0], host, out)
			}
		}
	}
	run(s, "", "propose")
	run(s, "", "propose", "--json")
	event := func(input map[string]string) string {
		return s.encode(json.Marshal, map[string]any{"session_id": "s", "cwd": s.dir, "source": "startup", "tool_name": "Bash", "tool_input": input})
	}
	run(s, event(nil), "hook", "session-start")
	run(s, event(map[string]string{"subagent_type": "own"}), "hook", "agent")

	// An edit takes one entry, so a sample goes through the commands and all through Masked.
	searchPreviews(t, s, shapes, search)
	for range 8 {
		name := names[p.IntN(len(names))]
		s.write(".mcp.json", s.encode(json.Marshal, map[string]any{"mcpServers": map[string]any{name: entries[name], "other": entries[names[0]]}}))
		for _, args := range [][]string{{"accept", name}, {"upgrade", name, "--to", "9.9.9"}, {"remove", name}} {
			run(s, "", append(args, "--dry-run")...)
			if digest := gjson.Get(run(s, "", append(args, "--dry-run", "--json")...), "digest").Str; digest != "" {
				args = append(args, "--approve", digest)
				if out := run(s, event(map[string]string{"command": "capscout " + strings.Join(args, " ")}), "hook", "gate"); !strings.Contains(out, `"ask"`) && !strings.Contains(out, "a terminal of their own") {
					t.Errorf("the gate did not ask about %v: %s", args, out)
				}
				run(s, "", args...)
			}
		}
	}
	err := filepath.WalkDir(filepath.Join(s.dir, "data"), func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); filepath.Base(filepath.Dir(path)) != "history" { // undo needs what was removed
			search(path, string(content))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func maskedEntry(t *testing.T, entry string) string {
	servers, err := hosts.Find("claude").Writer.Parse(host.Location{Scope: inventory.Project}, []byte(`{"mcpServers": {"a": `+entry+`}}`))
	if err != nil {
		t.Fatal(err)
	}
	spec := servers[0].Launch
	return fmt.Sprint(spec.Masked(spec.Scripts()...), spec.MaskedNew(), servers[0].Summary, spec.Doubt())
}

// writeForEveryHost spreads the shapes over the hosts' files, an agent's own servers and a file that no host loads.
func writeForEveryHost(s scratch, p planter, shapes []map[string]canaryEntry) {
	names := slices.Sorted(maps.Keys(shapes[0]))
	for file, shape := range map[string]int{".mcp.json": 3, "home/.gemini/settings.json": 3, "home/.copilot/mcp-config.json": 2, "sub/.vscode/mcp.json": 1} {
		s.write(file, s.encode(json.Marshal, map[string]any{"mcpServers": shapes[shape]}))
	}
	s.write("home/.claude/settings.json", `{"enableAllProjectMcpServers": true}`)
	s.write(".claude/agents/own.md", "---\nname: own\ndescription: d\nrequires: [mcp:"+strings.Join(names[:90], ", mcp:")+"]\nmcpServers: ["+s.encode(json.Marshal, shapes[0])+"]\n---\n")
	s.write("home/.codex/config.toml", s.encode(toml.Marshal, map[string]any{"mcp_servers": respelled(shapes[0], func(e canaryEntry) { rename(e, "headers", "http_headers") })}))
	s.write("home/.config/opencode/opencode.json", s.encode(json.Marshal, map[string]any{
		"plugin": []string{p.plant("¤", 0), p.plant("a@¤", 1), p.plant("./¤", 2), p.plant("file:a?§", 3)},
		"mcp": respelled(shapes[1], func(e canaryEntry) {
			if strings.Contains(fmt.Sprint(e), "{file:") {
				clear(e) // a missing file would stop the host
				e["url"] = "https://h.test"
			}
			rename(e, "env", "environment")
			args, _ := e["args"].([]string)
			if command, isLocal := e["command"].(string); isLocal {
				e["type"], e["command"] = "local", append([]string{command}, args...)
			} else {
				e["type"] = "remote"
			}
		}),
	}))
}

func (s scratch) encode(marshal func(any) ([]byte, error), value any) string {
	content, err := marshal(value)
	if err != nil {
		s.Fatal(err)
	}
	return string(content)
}

func searchPreviews(t *testing.T, s scratch, shapes []map[string]canaryEntry, search func(where, content string)) {
	t.Helper()
	for _, shape := range shapes {
		for _, entry := range shape {
			search("a preview", maskedEntry(t, s.encode(json.Marshal, entry)))
		}
	}
}
