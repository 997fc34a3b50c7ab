package edit

import (
	"capscout/src/internal/consent"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/splice"
)

func (e Editor) planRemove(plan *Plan, file projectFile, server inventory.Server) (err error) {
	plan.Entry = e.masked(server.Name, server.Launch)
	plan.Diff = diff(server.Name, &plan.Entry, nil)
	plan.Digest = digest(Remove, file.path, server.Name, server.Launch, launch.Spec{}, nil)
	if len(server.Launch.InlineSecrets()) > 0 {
		plan.NextSteps = append(plan.NextSteps, "Revoke the credential that the entry held, if the file was ever committed or shared.")
	}
	if latest, _ := e.consents.Latest(server); latest.Companion != "" {
		path, _ := consent.CompanionState(file.path, latest.Companion)
		plan.NextSteps = append(plan.NextSteps, "Delete "+e.machine.Display(path)+" if nothing else uses it.")
	}
	plan.content, err = splice.Delete(file.raw, serversKey, server.Name)
	return err
}
