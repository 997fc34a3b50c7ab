package report

import (
	"capscout/src/internal/resolve"
	"capscout/src/internal/text"
)

// Decision confirms a choice that was saved at path.
func (p *Page) Decision(decision resolve.Decision, path string) {
	p.Text(0, "Saved "+decision.Capability+" as "+text.Name(decision.Resolution)+" in "+p.Machine.Display(path))
	p.roles(decision.Tools)
	if len(decision.Steps) > 0 {
		p.handOff(decision.HandOff)
	}
}
