package edit

import (
	"capscout/src/internal/consent"
	"capscout/src/internal/inventory"
)

func (e Editor) planRemove(plan *Plan, file configFile, server inventory.Server) (err error) {
	plan.Entry = e.masked(server.Name, server.Launch)
	plan.showChange(server.Name, plan.Entry, nil)
	if len(server.Launch.InlineSecrets()) > 0 || holdsOne(e.Host.Dialect.FileSecrets(file.File, file.raw, file.Keys), server.Name) {
		plan.NextSteps = append(plan.NextSteps, "Revoke the credential that the entry held, if the file was ever committed or shared.")
	}
	if latest, _ := e.Consents.Latest(server); latest.Companion != "" {
		path, _ := consent.CompanionState(file.File, latest.Companion)
		plan.NextSteps = append(plan.NextSteps, "Delete "+e.Machine.Display(path)+" if nothing else uses it.")
	}
	plan.content, err = e.without(file, server.Name)
	return err
}
