//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"capscout/src/internal/host/scan"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
)

// summarise names a listed server by its program or its URL's host.
func summarise(command, url string, env source.Node) launch.Summary {
	d := launch.Definition{Transport: launch.Stdio, Command: command, URL: url, Dialect: launch.Literal}
	if command == "" {
		d.Transport = launch.HTTP
	}
	d.Env, _ = env.StringMap()
	return launch.New(d).Summary()
}

func askCodex(ts *testscript.TestScript) listing {
	out, _, ok := runHost(ts, "codex", "mcp", "list", "--json")
	l := listing{refused: !ok, servers: map[string]launch.Summary{}}
	if !ok {
		return l
	}
	for _, server := range parse(ts, out).Items() {
		if transport := server.Get("transport"); server.Get("enabled").IsTrue() {
			l.servers[server.Get("name").Text()] = summarise(transport.Get("command").Text(), transport.Get("url").Text(), transport.Get("env"))
		}
	}
	answer, err := askAppServer(hostCommand(ts, "codex", "app-server"), "skills/list")
	ts.Check(err)
	for _, skill := range parse(ts, answer).Get("result", "data").Items()[0].Get("skills").Items() {
		folder := filepath.Dir(skill.Get("path").Text())
		if strings.HasPrefix(folder, "/etc/") {
			folder = ts.Getenv("CAPSCOUT_SYSTEM_ROOT") + folder
		}
		if skill.Get("enabled").IsTrue() && skill.Get("scope").Text() != "system" {
			l.skills = append(l.skills, skillAt(skill.Get("name").Text(), folder))
		}
	}
	return l
}

// askAppServer puts one question about its folder to `codex app-server`.
func askAppServer(cmd *exec.Cmd, method string) (string, error) {
	stdin, _ := cmd.StdinPipe() // these fail only after Start
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		return "", err
	}
	defer cmd.Wait() //nolint:errcheck // the answer is all that counts
	defer stdin.Close()
	fmt.Fprintf(stdin, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"e2e","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":%q,"params":{"cwds":[%q]}}
`, method, cmd.Dir)
	for lines := bufio.NewReader(stdout); ; {
		if line, err := lines.ReadString('\n'); err != nil || strings.HasPrefix(line, `{"id":2,`) {
			return line, err
		}
	}
}

func askGemini(ts *testscript.TestScript) listing {
	_, servers, ok := runHost(ts, "gemini", "mcp", "list")
	l := listing{refused: !ok, servers: map[string]launch.Summary{}}
	if !ok {
		return l
	}
	// That listing shows the servers of extensions that are off, too.
	off := map[string]bool{}
	if strings.Contains(servers, "(from ") {
		_, extensions, _ := runHost(ts, "gemini", "extensions", "list", "-o", "json")
		_, extensions, _ = strings.Cut(extensions, "[\n") // after its warnings
		for _, extension := range parse(ts, "["+extensions).Items() {
			off[extension.Get("name").Text()] = scan.IsFalse(extension.Get("isActive"))
		}
	}
	for _, row := range regexp.MustCompile(`(?m)^\S+ (\S+)(?: \(from (\S+)\))?: (\S+).* \((\w+)\) - (?:Connected|Disconnected)$`).FindAllStringSubmatch(servers, -1) {
		name, extension, target, transport := row[1], row[2], row[3], row[4]
		if !off[extension] && transport == "stdio" {
			l.servers[name] = summarise(target, "", source.Node{})
		} else if !off[extension] {
			l.servers[name] = summarise("", target, source.Node{})
		}
	}
	skills, _, _ := runHost(ts, "gemini", "skills", "list")
	for _, row := range regexp.MustCompile(`(?m)^(\S+) \[Enabled\]\n.*\n *Location: *(.*)$`).FindAllStringSubmatch(skills, -1) {
		l.skills = append(l.skills, skillAt(row[1], filepath.Dir(row[2])))
	}
	return l
}

func askCopilot(ts *testscript.TestScript) listing {
	out, _, ok := runHost(ts, "copilot", "mcp", "list", "--json")
	l := listing{refused: !ok, servers: map[string]launch.Summary{}}
	for _, server := range parse(ts, out).Get("mcpServers").Members() {
		env := server.Get("env")
		if server.Get("source").Text() == "plugin" { // where it adds variables of its own
			env = source.Node{}
		}
		if server.Get("enabled").IsTrue() {
			l.servers[server.Name] = summarise(server.Get("command").Text(), server.Get("url").Text(), env)
		}
	}
	out, _, _ = runHost(ts, "copilot", "skill", "list", "--json")
	for _, skill := range parse(ts, out).Items() {
		if skill.Get("enabled").IsTrue() && skill.Get("source").Text() != "builtin" {
			l.skills = append(l.skills, skillAt(skill.Get("name").Text(), ts.MkAbs(skill.Get("path").Text())))
		}
	}
	return l
}

func askOpenCode(ts *testscript.TestScript) listing {
	out, _, ok := runHost(ts, "opencode", "debug", "config", "--pure")
	l := listing{refused: !ok, servers: map[string]launch.Summary{}}
	if !ok {
		return l
	}
	config := parse(ts, out)
	for _, server := range config.Get("mcp").Members() {
		if kind := server.Get("type").Text(); kind != "" && !scan.IsFalse(server.Get("enabled")) {
			command := scan.First(server.Get("command").Items()...).Text()
			l.servers[server.Name] = summarise(command, server.Get("url").Text(), server.Get("environment"))
		}
	}
	for _, defined := range append(config.Get("agent").Members(), config.Get("command").Members()...) {
		if !defined.Get("disable").IsTrue() {
			l.others = append(l.others, defined.Name)
		}
	}
	// It lists the skills that a permission denies, too.
	denied := config.Get("permission", "skill").Members()
	out, _, _ = runHost(ts, "opencode", "debug", "skill", "--pure")
	for _, skill := range parse(ts, out).Items() {
		name, location, allowed := skill.Get("name").Text(), skill.Get("location").Text(), true
		for _, rule := range denied {
			if matches, _ := filepath.Match(rule.Name, name); matches {
				allowed = rule.Text() != "deny"
			}
		}
		if allowed && filepath.IsAbs(location) {
			l.skills = append(l.skills, skillAt(name, filepath.Dir(location)))
		}
	}
	return l
}
