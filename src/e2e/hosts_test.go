//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/hosttest"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
)

// listing is what a host says that it would use.
type listing struct {
	refused bool // it does not start
	servers map[string]launch.Summary
	skills  []string // each a name and its folder
	others  []string // agents and commands by name, where the host lists them
}

// The quick suite's scripts, with each `loads HOST` put to the real host too.
func TestCapscoutAgreesWithTheOtherHosts(t *testing.T) {
	t.Parallel()
	for host, ask := range map[string]func(*testscript.TestScript) listing{
		"codex": askCodex, "gemini": askGemini, "copilot": askCopilot, "opencode": askOpenCode,
	} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			loads := func(ts *testscript.TestScript, _ bool, _ []string) {
				compare(ts, hosttest.Loads(ts, host), ask(ts))
			}
			testscript.Run(t, testscript.Params{
				Dir:   filepath.Join(checkoutDir, "src/cmd/capscout/testdata", host),
				Setup: scratchMachine,
				Cmds:  map[string]func(*testscript.TestScript, bool, []string){"loads": loads},
			})
		})
	}
}

func scratchMachine(env *testscript.Env) error {
	work := env.WorkDir
	env.Cd = work + "/project"
	env.Setenv("HOME", work+"/home")
	env.Setenv("PATH", pluginDir+"/bin:"+toolsDir+"/bin:/usr/bin:/bin")
	env.Setenv("CAPSCOUT_DATA_DIR", work+"/data")
	env.Setenv("CAPSCOUT_SYSTEM_ROOT", work+"/system")
	if err := os.MkdirAll(work+"/home/.cache/copilot", 0o755); err != nil {
		return err
	}
	if err := os.Symlink(toolsDir+"/copilot-pkg", work+"/home/.cache/copilot/pkg"); err != nil {
		return err
	}
	if _, err := os.Stat(work + "/system/etc"); err == nil && exec.Command("unshare", "--map-root-user", "--mount", "true").Run() != nil {
		env.T().Skip("this machine allows no mount namespace, in which to show a host the script's /etc")
	}
	return exec.Command("git", "init", "--quiet", env.Cd).Run()
}

// hostCommand prepares a real host in the script's folder and environment. The
// script's system files, if it has any, are /etc to that process alone.
func hostCommand(ts *testscript.TestScript, words ...string) *exec.Cmd {
	if etc := ts.Getenv("WORK") + "/system/etc"; scan.Exists(etc) {
		words = append([]string{"unshare", "--map-root-user", "--mount", "sh", "-c", `mount --bind "$0" /etc && exec "$@"`, etc}, words...)
	}
	ts.Check(ts.Exec("env"))
	cmd := exec.Command("/usr/bin/env", append([]string{"timeout", "240"}, words...)...)
	cmd.Dir, cmd.Env = ts.MkAbs("."), strings.Split(strings.TrimSpace(ts.ReadFile("stdout")), "\n")
	return cmd
}

// runHost returns what a host prints, and whether it succeeded.
func runHost(ts *testscript.TestScript, words ...string) (stdout, stderr string, ok bool) {
	var out, errs strings.Builder
	cmd := hostCommand(ts, words...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	err := cmd.Run()
	ts.Logf("%s: %v\n%.2000s%.2000s", words, err, &out, &errs)
	return out.String(), errs.String(), err == nil
}

func parse(ts *testscript.TestScript, document string) source.Node {
	root, err := source.ParseJSON("the host's answer", []byte(document), source.Strict)
	ts.Check(err)
	return root
}

func compare(ts *testscript.TestScript, ours inventory.Loadout, theirs listing) {
	stops := slices.ContainsFunc(ours.Warnings, func(p diag.Problem) bool { return strings.Contains(p.Error(), "does not start") })
	if stops != theirs.refused {
		ts.Fatalf("the host refuses to start: %t; capscout says so: %t", theirs.refused, stops)
	}
	var servers, theirServers []string
	for name, summary := range theirs.servers {
		theirServers = append(theirServers, name+" "+summary.String())
	}
	for _, server := range ours.Servers {
		if server.State != inventory.Active {
			continue
		}
		servers = append(servers, server.Name+" "+server.String())
		for _, variable := range theirs.servers[server.Name].Variables {
			if !slices.Contains(server.Variables, variable) {
				ts.Fatalf("the host gives %s the variable %s; capscout names only %q", server.Name, variable, server.Variables)
			}
		}
	}
	same(ts, "servers", servers, theirServers)

	skills := ours.Skills
	if ours.Host == "copilot" { // which lists commands as skills
		skills = slices.Concat(skills, ours.Commands)
	}
	same(ts, "skills", activeOnes(skills, func(c inventory.Component) string { return skillAt(c.Name, filepath.Dir(c.Source)) }), theirs.skills)
	if ours.Host == "opencode" {
		same(ts, "agents and commands", activeOnes(slices.Concat(ours.Agents, ours.Commands), func(c inventory.Component) string { return c.Name }), theirs.others)
	}
}

func activeOnes(components []inventory.Component, describe func(inventory.Component) string) []string {
	var active []string
	for _, component := range components {
		if component.State == inventory.Active && !strings.Contains(component.Source, ".system") {
			active = append(active, describe(component))
		}
	}
	return active
}

func skillAt(name, folder string) string { return name + " " + scan.RealPath(folder) }

func same(ts *testscript.TestScript, what string, ours, theirs []string) {
	slices.Sort(ours)
	slices.Sort(theirs)
	if !slices.Equal(ours, theirs) {
		ts.Fatalf("the %s differ\ncapscout: %q\nthe host: %q", what, ours, theirs)
	}
}
