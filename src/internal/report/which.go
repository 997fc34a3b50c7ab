package report

import (
	"maps"
	"slices"

	"capscout/src/internal/config"
	"capscout/src/internal/resolve"
	"capscout/src/internal/text"
)

// Which shows what to call for a capability, or why there is nothing.
func (p *Page) Which(capability string, answer resolve.Answer) {
	if !answer.Available {
		p.Styled(0, Bad, capability+" is not available: "+answer.Reason+".")
		p.Verbatim(0, Normal, "Run: "+answer.Remedy.String())
		return
	}
	via, origin := string(answer.Via), "not saved"
	if answer.Via == config.CompanionPlugin {
		via += ":" + text.Name(answer.Plugin)
	}
	if answer.Saved {
		origin = "saved"
	}
	p.Styled(0, Good, capability+": "+via+" ("+origin+")")
	p.roles(answer.Tools)
}

func (p *Page) roles(tools map[string]string) {
	var rows [][]Cell
	for _, role := range slices.Sorted(maps.Keys(tools)) {
		rows = append(rows, []Cell{{role, Faint}, {Text: tools[role]}})
	}
	p.Table(2, rows)
}
