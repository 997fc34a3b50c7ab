package machine

import "cmp"

// HostFlag returns what a pasted command needs in order to be about host.
func (m Machine) HostFlag(host Host) []string {
	if running, _ := m.RunningHost(); host == cmp.Or(running, Claude) {
		return nil
	}
	return []string{"--host", string(host)}
}
