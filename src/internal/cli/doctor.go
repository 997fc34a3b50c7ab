package cli

import (
	"capscout/src/internal/doctor"
	"capscout/src/internal/report"
)

type doctorCmd struct {
	hostFlag
	onlineFlag
	Project bool `effects:"none" help:"Check only the project's files, and skip the rules about this machine. For CI and pre-commit."`
}

func (doctorCmd) Help() string {
	return example("doctor", "doctor --project", "doctor --host codex --json")
}

func (c doctorCmd) Run(a *app) error {
	audit, problems := a.Audit(c.Project)
	a.warn(problems...)
	service, done := c.lookup(a)
	audit.Lookup = service
	result := audit.Run()
	done()
	if err := a.emit(result, func(page *report.Page) { page.Doctor(result) }); err != nil {
		return err
	}
	if result.Count(doctor.Error) > 0 {
		return errNo
	}
	return nil
}
