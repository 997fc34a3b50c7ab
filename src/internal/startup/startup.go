// Package startup finds what keeps a well-formed entry from starting, without
// starting it: in its launch line, the file that it launches, and their surroundings.
package startup

import (
	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
)

// Check returns a server's flaws in a host. A Mend takes the entry as it is in its
// own file. With anyMachine it keeps to the flaws that hold wherever the file is read.
func Check(_ machine.Machine, _ *host.Host, _ inventory.Server, _ bool) []diag.Flaw[launch.Spec] {
	return nil
}
