package resolve

import (
	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/text"
	"capscout/src/internal/toolset"
)

// resolveCommand repeats the flags that made this Situation, so that the call
// sees the same one.
func (r *Resolver) resolveCommand(argument string) diag.Command {
	command := r.Caller.Run(append([]string{"resolve", argument}, r.configFlag()...)...).For(r.Host.ID)
	if r.InventoryFile != "" {
		return command.With("--inventory", r.InventoryFile)
	}
	return command
}

// toolsCommand names what lists the servers, or the tools of those given.
func (r *Resolver) toolsCommand(aliases ...string) string {
	if r.InventoryFile != "" {
		return text.Printable(r.InventoryFile)
	}
	return r.Caller.Run("tools").On(aliases...).For(r.Host.ID).String()
}

func (r *Resolver) configFlag() []string {
	if r.ConfigFile == "" {
		return nil
	}
	return []string{"--config", r.ConfigFile}
}

// detectCommand is /detect-mcps, and outside a session the line that starts one on it.
func (r *Resolver) detectCommand() diag.Command {
	command := diag.Line(detectSlashCommand, r.configFlag()...)
	if r.Caller.InSession || command.Withheld() {
		return command
	}
	return r.Caller.InFolder(diag.Line(r.Native.Program, command.String()))
}

const detectSlashCommand = "/detect-mcps"

// reviewRemedy shows the ways to provide a capability.
func (r *Resolver) reviewRemedy(capability string) diag.Command {
	if r.Caller.InSession {
		return r.detectCommand()
	}
	return r.resolveCommand(capability)
}

// learnRemedy makes the tools of sets known. Only the host itself can do that
// for a connector, or for a server that awaits approval.
func (r *Resolver) learnRemedy(sets ...inventory.Toolset) diag.Command {
	switch {
	case r.Caller.InSession:
	case toolset.CouldLearn(r.Loadout, sets):
		return r.Caller.Run("tools", "--probe").For(r.Host.ID)
	case r.Host.Session == nil:
		return r.Caller.InFolder(diag.Line(r.Host.Program))
	}
	return r.detectCommand()
}

// learnCommand is learnRemedy for the table, which /detect-mcps itself shows:
// in a session only a probe is left to try.
func (r *Resolver) learnCommand() diag.Command {
	switch {
	case toolset.CouldLearn(r.Loadout, r.Toolsets):
		return r.Caller.Run("tools", "--probe").For(r.Host.ID)
	case r.Caller.InSession:
		return diag.Command{}
	}
	return r.learnRemedy()
}
