//go:build unix

package launcher

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// hookCommands lists the shell lines that the host runs.
func (r *rig) hookCommands() (commands []string) {
	wiring, err := os.ReadFile("../../hooks/hooks.json")
	r.check(err)
	for _, command := range gjson.GetBytes(wiring, "hooks.@values.@flatten.#.hooks.0.command").Array() {
		commands = append(commands, command.Str)
	}
	r.equal("hook commands found", len(commands), strings.Count(string(wiring), `"command":`))
	return commands
}

// Go exits 2 when it crashes, which to the host means "block this call".
func TestEveryHookCommandSurvivesACrash(t *testing.T) {
	r := newRig(t)
	r.prebuild(platform+"/capscout", "")
	r.check(os.Chmod(r.plugin+"/bin/capscout", 0o644))
	r.env = append(r.env, "TOY_EXIT=2", "CLAUDE_PLUGIN_ROOT="+r.plugin)
	for _, command := range r.hookCommands() {
		c := r.start("-c", command).wait()
		if !c.ProcessState.Success() || os.Remove(r.dir+"/call") != nil {
			t.Errorf("%s did not reach the binary and exit 0: %v", command, c.ProcessState)
		}
		out := c.stdout.String()
		if speaks := gjson.Get(out, "systemMessage").Exists(); speaks != strings.Contains(command, "session-start") {
			t.Errorf("%s printed %q", command, out)
		}
	}
}
