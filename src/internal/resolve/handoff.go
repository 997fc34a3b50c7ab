package resolve

import (
	"reflect"
	"slices"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/config"
	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
)

// HandOff is what the user still has to install. Its commands are only ever
// printed.
type HandOff struct {
	Install []string `json:"install"` // companion plugins
	Only    string   `json:"only"`    // the same as --only=a,b, for a plugin's own installer
	Steps   []Step   `json:"steps"`
}

// Step is one command for the user to run.
type Step struct {
	Command diag.Command `json:"command"`
	Note    string       `json:"note"`
}

func newHandOff() HandOff { return HandOff{Install: []string{}, Steps: []Step{}} }

// step warns the user of another host, for whom a claude command changes nothing.
func (r *Resolver) step(h *HandOff, command diag.Command, note string) {
	if r.Host != r.Native {
		note = strings.TrimSpace("This is for " + r.Native.Title + "; " + r.Host.Title + " keeps its own servers and plugins. " + note)
	}
	if step := (Step{command, note}); !slices.ContainsFunc(h.Steps, func(earlier Step) bool { return reflect.DeepEqual(earlier, step) }) {
		h.Steps = append(h.Steps, step)
	}
}

// handOff adds what a choice still needs.
func (r *Resolver) handOff(h *HandOff, choice config.Choice) {
	switch {
	case choice.Via == config.CompanionPlugin && !r.enabled(choice.Plugin) && validPlugin(choice.Plugin):
		note, name := "", config.PluginName(choice.Plugin)
		_, installed := r.plugin(choice.Plugin)
		if !installed && r.marketplace(choice.Plugin) == "" {
			note = "No known marketplace offers it. First add one that does, with claude plugin marketplace add."
		}
		r.step(h, r.pluginCommand(choice.Plugin), note)
		if !installed && !slices.Contains(h.Install, name) {
			h.Install = append(h.Install, name)
			h.Only = "--only=" + strings.Join(h.Install, ",")
		}
	case choice.Via == config.AddServer:
		for _, id := range r.stillToAdd(choice) {
			if server, known := r.Servers().Find(id); known {
				command, note := r.serverStep(server)
				r.step(h, command, note)
			}
		}
	}
}

// validPlugin keeps a name from config.json from being read as a flag.
func validPlugin(id string) bool {
	name, marketplace, qualified := strings.Cut(id, "@")
	return catalog.IsPlainName(name) && (!qualified || catalog.IsPlainName(marketplace))
}

func (r *Resolver) marketplace(id string) string {
	if _, marketplace, qualified := strings.Cut(id, "@"); qualified {
		return marketplace
	}
	return r.Offers()[id]
}

func (r *Resolver) pluginCommand(id string) diag.Command {
	if plugin, installed := r.plugin(id); installed {
		return r.Native.Advice.EnablePlugin(plugin.Name, false)
	}
	return r.Native.Advice.InstallPlugin(id, r.Offers(), false).Command
}

func (r *Resolver) serverStep(server catalog.Server) (command diag.Command, note string) {
	note = "Risk " + string(server.Risk) + ": " + server.RiskNote()
	var required []string
	for _, variable := range server.Variables {
		if variable.Required && !r.HasVariable(variable.Name) {
			required = append(required, variable.Name)
		}
	}
	if len(required) > 0 {
		note = "Set " + strings.Join(required, " and ") + " before you start Claude Code. " + note
	}
	command = r.Caller.Run("add").On(server.ID)
	if server.Companion != nil { // that file lies in the project
		return command.Or("/mcp-discover"), note
	}
	return command.With("--scope", string(inventory.User)), note // choices hold in every project
}
