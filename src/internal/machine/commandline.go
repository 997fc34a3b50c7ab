package machine

import (
	"cmp"
	"slices"
	"strings"

	"capscout/src/internal/text"
)

// CommandOn is Command for names from a config file, which must not be read as
// flags.
func (m Machine) CommandOn(command, names, flags []string) string {
	if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(text.Plain(name), "-") }) {
		return m.Command(slices.Concat(command, flags)...) + " -- " + text.Shell(names...)
	}
	return m.Command(slices.Concat(command, names, flags)...)
}

// HostFlag returns what a pasted command needs in order to be about host.
func (m Machine) HostFlag(host Host) []string {
	if running, _ := m.RunningHost(); host == cmp.Or(running, Claude) {
		return nil
	}
	return []string{"--host", string(host)}
}
