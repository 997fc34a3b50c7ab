package edit

import (
	"cmp"
	"fmt"

	"capscout/src/internal/catalog"
	"capscout/src/internal/consent"
	"capscout/src/internal/inventory"
	"capscout/src/internal/text"
)

// planAccept consents to an entry that the user edited or wrote by hand, so
// that only changes after this one count as drift.
func (e Editor) planAccept(plan *Plan, file configFile, server inventory.Server) error {
	plan.Entry = e.masked(server.Name, server.Launch)
	plan.showChange(server.Name, plan.Entry, plan.Entry)
	latest, approved := e.Consents.Latest(server)
	drift, drifted := e.Consents.Drift(server)
	if approved && !drifted {
		plan.Unneeded = fmt.Sprintf("%s is as you consented to it.", text.Name(server.Name))
		return nil
	}
	var companion *catalog.Companion
	if _, hash := consent.CompanionState(file.File, latest.Companion); hash != "" {
		companion = &catalog.Companion{Path: latest.Companion, Content: hash} // its text may hold a secret by now
	}
	plan.Digest = digest(Accept, file.File, server.Name, server.Launch, server.Launch, companion)
	plan.approval.Fingerprint, plan.approval.Companion = server.Launch.Fingerprint(), latest.Companion
	plan.warnf("Values are masked here, so read %s before you accept it.", e.Machine.Display(cmp.Or(drift.File, file.File)))
	return e.checkAdvisories(plan, server.Launch)
}
