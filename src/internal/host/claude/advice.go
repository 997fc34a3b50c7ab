package claude

import (
	"cmp"
	"strings"

	"capscout/src/internal/diag"
)

func installPlugin(plugin string, offers map[string]string, inSession bool) diag.Remedy {
	name, marketplace, _ := strings.Cut(plugin, "@")
	install := pluginCommand(inSession, "install")
	if offers[name] == "" {
		return diag.Remedy{Advice: "Add its marketplace with " + pluginCommand(inSession, "marketplace", "add").String() + ", then install it", Command: install.On(plugin)}
	}
	return diag.Remedy{Advice: "Install the plugin", Command: install.On(name + "@" + cmp.Or(marketplace, offers[name]))}
}

func pluginCommand(inSession bool, words ...string) diag.Command {
	if inSession {
		return diag.Line("/plugin", words...)
	}
	return diag.Line(id, append([]string{"plugin"}, words...)...)
}

// runPlugin advises a plugin command for the user's terminal.
func runPlugin(verb, plugin string) string {
	command := pluginCommand(false, verb).On(plugin)
	if command.Withheld() {
		return verb + " it in /plugin"
	}
	return "run `" + command.String() + "`"
}
