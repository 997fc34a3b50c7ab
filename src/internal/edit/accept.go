package edit

import (
	"cmp"
	"fmt"

	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/text"
)

// planAccept consents to an entry that the user edited or wrote by hand, so
// that only changes after this one count as drift.
func (e Editor) planAccept(plan *Plan, file configFile, server inventory.Server) error {
	if server.State == inventory.Invalid {
		return diag.ProblemAt(file.File, server.Line, 0, "%s cannot be accepted, as %s skips it:", text.Quote(server.Name), e.Host.Title).With(server.Reason)
	}
	plan.Entry = e.masked(server.Name, server.Launch)
	plan.showChange(server.Name, plan.Entry, plan.Entry)
	_, approved := e.Consents.Latest(server)
	drift, drifted := e.Consents.Drift(server)
	if approved && !drifted {
		plan.Unneeded = fmt.Sprintf("%s is as you consented to it.", text.Name(server.Name))
		return nil
	}
	e.approveAs(plan, server, server.Launch)
	plan.warnf("Values are masked here, so read %s before you accept it.", e.Machine.Display(cmp.Or(drift.File, file.File)))
	return e.checkAdvisories(plan, server.Launch)
}
