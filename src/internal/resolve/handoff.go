package resolve

import (
	"maps"
	"slices"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/config"
	"capscout/src/internal/machine"
	"capscout/src/internal/text"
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
	Command string `json:"command"`
	Note    string `json:"note"`
}

func newHandOff() HandOff { return HandOff{Install: []string{}, Steps: []Step{}} }

// step warns the user of another host, for whom a claude command changes nothing.
func (r *Resolver) step(h *HandOff, command, note string) {
	if host := r.Loadout.Host; host != machine.Claude {
		note = strings.TrimSpace("This is for Claude Code; " + host.Title() + " keeps its own servers and plugins. " + note)
	}
	if step := (Step{command, note}); !slices.Contains(h.Steps, step) {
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

func (r *Resolver) pluginCommand(id string) string {
	if plugin, installed := r.plugin(id); installed {
		return text.Shell("claude", "plugin", "enable", plugin.Name)
	}
	if marketplace := r.marketplace(id); marketplace != "" {
		id = config.PluginName(id) + "@" + marketplace
	}
	return text.Shell("claude", "plugin", "install", id)
}

func (r *Resolver) serverStep(server catalog.Server) (command, note string) {
	note = "Risk " + string(server.Risk) + ": " + server.RiskNote()
	if server.Companion != nil { // claude mcp add would leave that file out
		return r.Machine.Remedy("/mcp-discover "+server.ID, "add", server.ID), note
	}
	var required []string
	for _, variable := range server.Variables {
		if variable.Required && r.Machine.Setting(variable.Name) == "" {
			required = append(required, variable.Name)
		}
	}
	if len(required) > 0 {
		note = "Set " + strings.Join(required, " and ") + " before you start Claude Code. " + note
	}
	return addCommand(server), note
}

// addCommand uses the user scope, because choices hold in every project. The
// name stands before --env and --header, which would swallow it, and the
// quoting leaves each ${VAR} for the host to expand.
func addCommand(server catalog.Server) string {
	entry := server.Entry
	words := []string{"claude", "mcp", "add", "--scope", "user"}
	if entry.Hosted() {
		words = append(words, "--transport", entry.Type, server.ID, entry.URL)
		for _, name := range slices.Sorted(maps.Keys(entry.Headers)) {
			words = append(words, "--header", name+": "+entry.Headers[name])
		}
		return text.Shell(words...)
	}
	words = append(words, server.ID)
	for _, name := range slices.Sorted(maps.Keys(entry.Env)) {
		words = append(words, "--env", name+"="+entry.Env[name])
	}
	return text.Shell(slices.Concat(words, []string{"--", entry.Command}, entry.Args)...)
}
