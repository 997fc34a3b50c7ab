package cli

import (
	"capscout/src/internal/host"
	"capscout/src/internal/machine"
)

// hostFlag is embedded in the commands that are about one host.
type hostFlag struct {
	Host *machine.Host `enum:"claude,codex,gemini,copilot,opencode" help:"Read this host (${enum}) instead of the running one." placeholder:"HOST"`
}

func (f hostFlag) chosen(m machine.Machine) machine.Host {
	if f.Host != nil {
		return *f.Host
	}
	return host.Default(m)
}
