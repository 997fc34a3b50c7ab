package cli

import (
	"fmt"
	"slices"

	"capscout/src/internal/doctor"
	"capscout/src/internal/report"
	"capscout/src/internal/text"
)

type doctorCmd struct {
	Servers []string `arg:"" help:"Check only the servers with these names." name:"server" optional:""`
	anyHostFlag
	onlineFlag
	Project bool `effects:"none" help:"Check only the project's files, and skip the rules about this machine. For CI and pre-commit."`
}

func (doctorCmd) Help() string {
	return example("doctor", "doctor github", "doctor --host all", "doctor --project --host all", "doctor --host codex --json")
}

func (c doctorCmd) Run(a *app) error {
	audits, run := c.audits(a)
	service, done := c.lookup(a)
	for i := range audits {
		audits[i].Lookup, audits[i].Names = service, c.Servers
	}
	result := run(audits)
	done()
	if err := c.checkNames(a, audits); err != nil && result.Count(doctor.Error) > 0 { // it may lie in a file that cannot be read
		a.warnf("%v", err)
	} else if err != nil {
		return err
	}
	if err := a.emit(result, func(page *report.Page) { page.Doctor(result) }); err != nil {
		return err
	}
	if result.Count(doctor.Error) > 0 {
		return errNo
	}
	return nil
}

// audits returns what to check, and how to make one report of it.
func (c doctorCmd) audits(a *app) ([]doctor.Audit, func([]doctor.Audit) doctor.Report) {
	if c.about(a) == doctor.AllHosts {
		audits, problems := a.Audits(c.Project)
		a.warn(problems...)
		return audits, doctor.RunAll
	}
	audit, problems := a.Audit(c.Project)
	a.warn(problems...)
	audits := []doctor.Audit{audit}
	if c.Project {
		further, problems := a.FurtherAudits()
		a.warn(problems...)
		audits = append(audits, further...)
	}
	return audits, doctor.RunFolders
}

// checkNames fails for a name that no server has, which must not pass for a sound one.
func (c doctorCmd) checkNames(a *app, audits []doctor.Audit) error {
	var known []string
	for _, audit := range audits {
		known = append(known, audit.ServerNames()...)
	}
	for _, name := range c.Servers {
		if !slices.Contains(known, name) {
			return fmt.Errorf("none of the servers checked is named %s%s; %s shows the names",
				text.Quote(name), text.DidYouMean(name, known), a.Caller().Run("list", "--type", "servers").For(c.about(a)))
		}
	}
	return nil
}
