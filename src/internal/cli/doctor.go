package cli

import (
	"path/filepath"

	"capscout/src/internal/catalog"
	"capscout/src/internal/consent"
	"capscout/src/internal/doctor"
	"capscout/src/internal/host"
	"capscout/src/internal/report"
	"capscout/src/internal/source"
)

type doctorCmd struct {
	hostFlag
	Project bool `help:"Check only the project's files, and skip the rules about this machine. For CI and pre-commit."`
}

func (doctorCmd) Help() string {
	return example("doctor", "doctor --project", "doctor --host codex --json")
}

func (c doctorCmd) Run(a *app) error {
	servers, problems := catalog.LoadServers(a.data.Path(catalog.UserServersFile))
	a.warn(problems...)
	consents, err := consent.Load(a.machine, a.data)
	if err != nil {
		a.warnf("could not check for drift: %v", err)
	}
	result := doctor.Audit{
		Machine:      a.machine,
		Loadout:      host.Read(a.machine, c.chosen(a.machine)),
		Catalog:      servers,
		Advisories:   catalog.Advisories(),
		Consents:     consents,
		Dependencies: npmDependencies(a.machine.Project.Root),
		ProjectOnly:  c.Project,
	}.Run()
	if err := a.emit(result, func(page *report.Page) { page.Doctor(result) }); err != nil {
		return err
	}
	if result.Count(doctor.Error) > 0 {
		return errNo
	}
	return nil
}

func npmDependencies(root string) (names []string) {
	manifest, _ := source.JSON(filepath.Join(root, "package.json"), source.Strict) // without it, no entry is excused
	for _, section := range []string{"dependencies", "devDependencies"} {
		for _, dependency := range manifest.Get(section).Members() {
			names = append(names, dependency.Name)
		}
	}
	return names
}
