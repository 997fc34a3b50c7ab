package doctor

import (
	"capscout/src/internal/catalog"
	"capscout/src/internal/inventory"
)

// The rules that ask a registry.

// onlineFacts is what the registries said of the configured packages.
type onlineFacts struct{}

// lookUp asks about every package at once, before the rules run.
func (a *Audit) lookUp([]inventory.Server) { a.online = onlineFacts{} }

// accusedIn returns the packages with advisories in an entry.
func (a Audit) accusedIn(server inventory.Server) []catalog.Accused {
	return a.Advisories.Against(server.Launch.Packages(a.Machine))
}

func (a Audit) unknownPackage(inventory.Server) []hit { return nil }

func (a Audit) notChecked(inventory.Server) []hit { return nil }
