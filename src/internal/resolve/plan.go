package resolve

import (
	"cmp"
	"slices"

	"capscout/src/internal/catalog"
	"capscout/src/internal/config"
	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/text"
)

// proseLimit bounds a sentence made from other people's words.
const proseLimit = 300

// Plan is how the capabilities are provided, and what is left to do.
type Plan struct {
	Capabilities []Row           `json:"capabilities"`
	Unknown      []UnknownServer `json:"unknown_servers"`
	Learn        diag.Command    `json:"-"` // what would make their tools known, if anything
	HandOff
}

// UnknownServer is one that may already do what an install would.
type UnknownServer struct {
	Alias  string `json:"alias"`
	Reason string `json:"reason"`
}

// Row is one capability.
type Row struct {
	Name       string      `json:"name"`
	Summary    string      `json:"summary"`
	Resolution string      `json:"resolution"`
	Saved      bool        `json:"saved"`
	Available  bool        `json:"available"`
	Reason     string      `json:"reason"` // why it is not available
	NeededBy   []string    `json:"needed_by"`
	Folded     bool        `json:"folded"` // a gap that nobody has asked to fill
	Roles      []string    `json:"roles"`
	Candidates []Candidate `json:"candidates"`
	Options    []Option    `json:"options"`

	Choice config.Choice `json:"-"` // what Resolution stands for
}

// Resolve decides the named capabilities, or with no names all of them.
func (r *Resolver) Resolve(names ...string) (Plan, error) {
	capabilities := r.Capabilities.All
	if len(names) > 0 {
		capabilities = nil
	}
	for i, name := range names {
		c, err := r.capability(name)
		if err != nil {
			return Plan{}, err
		}
		if !slices.Contains(names[:i], name) {
			capabilities = append(capabilities, c)
		}
	}
	plan := Plan{Unknown: []UnknownServer{}, Learn: r.learnCommand(), HandOff: newHandOff()}
	for _, set := range r.unknownSets() {
		plan.Unknown = append(plan.Unknown, UnknownServer{set.Alias, set.Unavailable})
	}
	for _, c := range capabilities {
		row := r.row(c)
		wanted := len(names) > 0 || row.Saved || len(c.NeededBy) > 0 || r.adapter(c) != ""
		row.Folded = !wanted && !row.Available && row.Choice.Via != config.ExistingServer
		if wanted {
			r.handOff(&plan.HandOff, row.Choice)
		}
		plan.Capabilities = append(plan.Capabilities, row)
	}
	return plan, nil
}

func (r *Resolver) row(c catalog.Capability) Row {
	row := Row{Name: c.Name, Summary: text.Line(c.Summary, proseLimit), NeededBy: inventory.OrEmpty(c.NeededBy), Roles: inventory.OrEmpty(c.Roles), Candidates: r.candidates(c), Options: r.options(c)}
	choice, saved := r.Config.Choices[c.Name]
	sure := saved
	if !saved {
		choice, sure = r.decide(c, row.Candidates)
	}
	if choice.Via == config.CompanionPlugin {
		choice.Plugin = cmp.Or(choice.Plugin, c.Companion)
	}
	answer := r.unmet(c, row.Candidates)
	if sure {
		answer = r.check(c, choice)
	}
	if choice.Via == config.ExistingServer && len(c.Roles) > 0 || choice.Via == config.AddServer && answer.Available {
		choice = existing(c, r.fill(c, choice, r.addedAliases(choice)))
	}
	row.Choice, row.Resolution, row.Saved, row.Available, row.Reason = choice, choice.Resolution(), saved, answer.Available, answer.Reason
	return row
}
