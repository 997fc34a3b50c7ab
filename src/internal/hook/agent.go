package hook

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"capscout/src/internal/inventory"
	"capscout/src/internal/need"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// Bounds on what an agent's file can put before the model.
const (
	maxAgentFindings = 6
	maxAgentFinding  = 400
)

// guardAgent refuses a subagent that requires something known to be missing.
// What is only doubtful, and a listed tool that is not there, get a note.
func guardAgent(c *call) error {
	name := gjson.GetBytes(c.event.ToolInput, "subagent_type").Str
	if name == "" {
		return nil
	}
	loadout := c.Loadout()
	i := slices.IndexFunc(loadout.Agents, func(a inventory.Component) bool { return a.Name == name && a.State == inventory.Active })
	if i < 0 {
		return nil
	}
	agent := loadout.Agents[i]
	missing, notes, lacksServers := c.vet(agent)
	if lacksServers {
		// Only the transcript shows a connector, and it can lag behind a session's first call.
		c.Tools().AwaitSession()
		missing, notes, _ = c.vet(agent)
	}
	switch subject := "capscout: the subagent " + text.Name(name); {
	case len(missing) > 0:
		c.answer(reply{Decision: deny, Reason: subject + " is " + string(need.Blocked) + ". It requires:" + bullets(missing) +
			"\nTell the user, and do not hand the same task to another agent that lacks the same."})
	case len(notes) > 0:
		c.answer(reply{Context: subject + " runs, but may lack what it expects, so check its results:" + bullets(notes)})
	}
	return nil
}

func (c *call) vet(agent inventory.Component) (missing, notes []string, lacksServers bool) {
	checker, own := c.Checker(), ownServers(agent)
	for _, written := range agent.Requires {
		n, err := need.Parse(written)
		var result need.Result
		if err == nil {
			result, err = checker.Check(n)
		}
		switch finding := n.String() + " (" + result.Detail + "). " + result.Setup.String(); {
		case err != nil:
			notes = append(notes, "not checked: "+err.Error())
		case result.Met, n.Kind == need.MCP && slices.Contains(own, n.Name):
		case result.Missing():
			missing, lacksServers = append(missing, finding), lacksServers || n.Kind == need.MCP || n.Kind == need.Capability
		default:
			notes = append(notes, finding)
		}
	}
	for _, tool := range agent.Tools {
		isOwn := slices.ContainsFunc(own, func(server string) bool { return strings.HasPrefix(tool+"__", inventory.ToolPrefix(server)) })
		if !isOwn && checker.LacksTool(tool) {
			notes = append(notes, "it lists the tool "+text.Name(tool)+", which no server here provides")
		}
	}
	return missing, notes, lacksServers
}

// ownServers names the servers that an agent's frontmatter defines for it alone.
func ownServers(agent inventory.Component) (names []string) {
	front, _ := source.ReadFrontmatter(agent.Source) // it was read a moment ago
	for _, item := range front.List("mcpServers") {
		if name, defined := strings.CutSuffix(item, ":"); defined {
			names = append(names, name)
		}
	}
	return names
}

func bullets(findings []string) string {
	var list strings.Builder
	for _, finding := range findings[:min(len(findings), maxAgentFindings)] {
		list.WriteString("\n- " + text.Line(finding, maxAgentFinding))
	}
	if rest := len(findings) - maxAgentFindings; rest > 0 {
		list.WriteString("\n- and " + text.Count(rest, "other"))
	}
	return list.String()
}
