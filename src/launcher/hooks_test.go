//go:build unix

package launcher

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// Go exits 2 when it crashes, which to the host means "block this call".
func TestEveryHookCommandSurvivesACrash(t *testing.T) {
	r := newRig(t)
	r.prebuild(platform+"/capscout", "")
	r.check(os.Chmod(r.plugin+"/bin/capscout", 0o644))
	wiring, err := os.ReadFile("../../hooks/hooks.json")
	r.check(err)
	commands := gjson.GetBytes(wiring, "hooks.@values.@flatten.#.hooks.0.command").Array()
	if len(commands) != strings.Count(string(wiring), `"command":`) {
		t.Fatalf("found only these commands: %v", commands)
	}
	for _, command := range commands {
		hook := exec.Command("sh", "-c", command.Str)
		hook.Env = slices.Concat(r.env, []string{"CLAUDE_PLUGIN_ROOT=" + r.plugin, "TOY_EXIT=2"})
		out, err := hook.Output()
		if err != nil || os.Remove(r.dir+"/call") != nil {
			t.Errorf("%s did not reach the binary and exit 0: %v", command, err)
		}
		if speaks := gjson.GetBytes(out, "systemMessage").Exists(); speaks != strings.Contains(command.Str, "session-start") {
			t.Errorf("%s printed %q", command, out)
		}
	}
}
