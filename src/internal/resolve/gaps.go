package resolve

import (
	"slices"

	"capscout/src/internal/config"
	"capscout/src/internal/text"
)

// gapLimit bounds a reason in the session's context.
const gapLimit = 200

// ChoicesHold reports that every saved choice plainly works. It needs no
// definitions, so it is the quick test before Gaps.
func (r *Resolver) ChoicesHold() bool {
	for _, choice := range r.Config.Choices {
		if !r.holds(choice) {
			return false
		}
	}
	return true
}

func (r *Resolver) holds(choice config.Choice) bool {
	switch choice.Via {
	case config.Markdown, config.None:
		return true
	case config.CompanionPlugin:
		return r.enabled(choice.Plugin)
	case config.ExistingServer:
		return len(choice.Picks) > 0 && !slices.ContainsFunc(choice.Picks, func(saved config.Pick) bool {
			pick := choice.Pick(saved.Role)
			reason, _ := r.obstacle(pick)
			// A connector shows itself only once the session is under way.
			return reason != "" && !isConnector(pick.Alias)
		})
	}
	return false
}

// Gaps returns a line for the model on each saved choice that does not work here.
// It passes over a capability that only another project defines.
func (r *Resolver) Gaps() (lines []string) {
	for _, c := range r.Capabilities.All {
		choice, saved := r.Config.Choices[c.Name]
		if !saved || r.holds(choice) {
			continue
		}
		if answer := r.check(c, choice); !answer.Available {
			lines = append(lines, "Gap in "+text.Mention(c.Name)+": "+text.Excerpt(answer.Reason, gapLimit)+" ("+detectSlashCommand+")")
		}
	}
	return lines
}
