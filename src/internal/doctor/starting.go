package doctor

import (
	"strings"
	"sync"

	"capscout/src/internal/inventory"
	"capscout/src/internal/startup"
)

// The rules about whether a server that is loaded starts. Package startup decides them.

// flawsOf gives one rule's share of the entry's flaws.
func flawsOf(id string) func(Audit, inventory.Server) []hit {
	return func(a Audit, server inventory.Server) (hits []hit) {
		for _, flaw := range a.startupFlaws {
			if flaw.Rule != id || id == startup.MachinePath && !flaw.Stops && !a.isShared(server) {
				continue
			}
			if flaw.LacksValue {
				flaw.Advice = strings.TrimSuffix(flaw.Advice, ".") + a.orSecretSet(server) + "."
			}
			hits = append(hits, hitFor(flaw))
		}
		return hits
	}
}

// ignoredByGit keeps git's answer for each file, as asking starts a process.
var ignoredByGit sync.Map

// isShared reports an entry in a project's file that others get.
func (a Audit) isShared(server inventory.Server) bool {
	ignored, asked := ignoredByGit.Load(server.Source)
	if !asked {
		ignored = a.Machine.Project.InGit && !a.Machine.GitSees(server.Source)
		ignoredByGit.Store(server.Source, ignored)
	}
	return ignored == false && a.inProject(server) && a.Machine.Root() != a.Machine.Home
}

// orSecretSet names the other way to give a server its values, where there is one.
func (a Audit) orSecretSet(server inventory.Server) string {
	command, reached := a.Reach(a.Caller.Run("secret", "set").On(server.Name), server)
	if !reached || command.Withheld() {
		return ""
	}
	if _, err := a.Host.Writer.Locate(a.Machine, inventory.Local); err != nil && server.Scope == inventory.Project { // no private copy
		return ""
	}
	return ", or run `" + command.String() + "` in your own terminal"
}
