package doctor

import (
	"time"

	"capscout/src/internal/inventory"
)

func (a Audit) drift(server inventory.Server) []hit {
	drift, drifted := a.Consents.Drift(server)
	if !drifted {
		return nil
	}
	what := "The entry"
	if drift.File != server.Source {
		what = "Its settings file " + a.Machine.Display(drift.File)
	}
	return []hit{found("%s changed after you consented to it on %s, and %s approves by name, so it would run as changed", what, drift.Approval.At.Format(time.DateOnly), a.Host.Title)}
}
