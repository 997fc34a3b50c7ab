package hook

import (
	"capscout/src/internal/inventory"
	"capscout/src/internal/resolve"
)

// gaps names the saved choices that do not work in this session.
func (c *call) gaps(inv inventory.Inventory) []string {
	return resolve.Request{Machine: c.machine, Data: c.data, Loadout: inv.Loadout}.Gaps()
}
