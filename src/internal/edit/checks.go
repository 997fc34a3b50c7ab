package edit

import (
	"fmt"

	"capscout/src/internal/catalog"
	"capscout/src/internal/launch"
)

// checkAdvisories refuses an entry that runs a malicious package, and warns of the rest.
func (e Editor) checkAdvisories(plan *Plan, spec launch.Spec) error {
	if doubt := spec.Doubt(); doubt != "" {
		plan.warnf("A package in it cannot be told, and was not checked: %s.", doubt)
	}
	for _, advisories := range catalog.Advisories().Against(spec.Packages(e.Machine)) {
		pkg := advisories.Package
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
