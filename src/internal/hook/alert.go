package hook

import (
	"fmt"
	"slices"

	"capscout/src/internal/catalog"
	"capscout/src/internal/inventory"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

// alerts returns one line on the malicious packages and drifted entries that
// the user has not been told of, and a key for each that stands now.
func (c *call) alerts(inv inventory.Inventory, told []string) (notice string, keys []string) {
	consents, _ := c.Consents() // doctor reports a damaged record
	var malicious, drifted []string
	isNews := func(parts ...string) bool {
		keys = append(keys, store.Hash(parts...))
		return !slices.Contains(told, keys[len(keys)-1])
	}
	for _, server := range inv.UsableServers() {
		for _, accusation := range catalog.Malware(c.Machine, server.Launch) {
			if isNews(server.Source, server.Name, accusation) {
				malicious = append(malicious, fmt.Sprintf("MCP server %q: %s. ", text.Line(server.Name, 40), accusation))
			}
		}
		if drift, found := consents.Drift(server); found && isNews(server.Source, server.Name, drift.State) {
			drifted = append(drifted, server.Name)
		}
	}
	if len(malicious) > 0 {
		notice = malicious[0]
	}
	if len(malicious) > 1 {
		notice += fmt.Sprintf("The malicious list also matches %s. ", text.Count(len(malicious)-1, "other server"))
	}
	if len(drifted) > 0 {
		notice += "Changed since you consented: MCP server " + text.Some(drifted, 2) + ". "
	}
	if notice != "" {
		notice += "Run " + c.Caller().Run("doctor").Or("/mcp-doctor").String()
	}
	return notice, keys
}
