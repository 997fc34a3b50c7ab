package edit

import (
	"fmt"

	"capscout/src/internal/catalog"
	"capscout/src/internal/launch"
)

// checkAdvisories refuses an entry that runs a malicious package, and warns of the rest.
func (e Editor) checkAdvisories(plan *Plan, spec launch.Spec) error {
	for _, pkg := range spec.Packages(e.Machine) {
		advisories := catalog.Advisories().For(pkg)
		if len(advisories.Malicious) > 0 {
			return fmt.Errorf("%s, so capscout will not take it; choose another version or server", advisories.Malicious[0].Accusation(pkg, "malicious"))
		}
		for _, advisory := range advisories.Vulnerable {
			plan.warnf("%s.", advisory.Accusation(pkg, "vulnerable"))
		}
		for _, advisory := range advisories.Deprecated {
			plan.warnf("%s %s.", pkg.Name, advisory.Note)
		}
	}
	return nil
}
