package resolve

import (
	"slices"

	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/probe"
	"capscout/src/internal/text"
)

// resolveCommand repeats the flags that made this Situation, so that the call
// sees the same one.
func (r *Resolver) resolveCommand(argument string) string {
	args := slices.Concat([]string{"resolve", argument}, r.configFlag(), r.Machine.HostFlag(r.Loadout.Host))
	if r.InventoryFile != "" {
		args = append(args, "--inventory", r.InventoryFile)
	}
	return r.Machine.Command(args...)
}

// toolsCommand names what lists the servers, or the tools of those given.
func (r *Resolver) toolsCommand(aliases ...string) string {
	if r.InventoryFile != "" {
		return text.Printable(r.InventoryFile)
	}
	return r.Machine.CommandOn([]string{"tools"}, aliases, r.Machine.HostFlag(r.Loadout.Host))
}

func (r *Resolver) configFlag() []string {
	if r.ConfigFile == "" {
		return nil
	}
	return []string{"--config", r.ConfigFile}
}

// detectCommand is /detect-mcps, and outside a session the line that starts one on it.
func (r *Resolver) detectCommand() string {
	command := text.Shell(append([]string{detectSlashCommand}, r.configFlag()...)...)
	if r.Machine.InClaudeSession() {
		return command
	}
	return text.Shell("claude", command)
}

const detectSlashCommand = "/detect-mcps"

// reviewRemedy shows the ways to provide a capability.
func (r *Resolver) reviewRemedy(capability string) string {
	if r.Machine.InClaudeSession() {
		return r.detectCommand()
	}
	return r.resolveCommand(capability)
}

// learnRemedy makes the tools of sets known. Only the host itself can do that
// for a connector, or for a server that awaits approval.
func (r *Resolver) learnRemedy(sets ...inventory.Toolset) string {
	switch {
	case r.Machine.InClaudeSession():
	case probe.CouldLearn(r.Loadout, sets):
		return probe.Command(r.Machine, r.Loadout.Host)
	case r.Loadout.Host != machine.Claude:
		return string(r.Loadout.Host)
	}
	return r.detectCommand()
}

// learnCommand is learnRemedy for the table, which /detect-mcps itself shows:
// in a session only a probe is left to try.
func (r *Resolver) learnCommand() string {
	switch {
	case probe.CouldLearn(r.Loadout, r.Toolsets):
		return probe.Command(r.Machine, r.Loadout.Host)
	case r.Machine.InClaudeSession():
		return ""
	}
	return r.learnRemedy()
}
