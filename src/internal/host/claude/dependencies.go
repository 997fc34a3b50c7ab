package claude

import (
	"cmp"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/text"
)

// requireDependencies fails each plugin that needs one that does not load.
func requireDependencies(plugins []plugin) {
	active := map[string]bool{}
	for _, p := range plugins {
		active[p.Name] = p.State == inventory.Active
	}
	for changed := true; changed; {
		changed = false
		for i := range plugins {
			p := &plugins[i]
			for _, id := range p.dependencies() {
				if active[p.Name] && !active[id] {
					p.Mark(inventory.Invalid, diag.Fault{Cause: "it depends on " + text.Name(id), Advice: "install and enable that"})
					active[p.Name], changed = false, true
				}
			}
		}
	}
}

// dependencies returns ids. A bare name means the plugin's own marketplace.
func (p *plugin) dependencies() []string {
	_, ownMarket, _ := strings.Cut(p.Name, "@")
	var ids []string
	for _, dependency := range p.manifest["dependencies"].Items() {
		name, market, _ := strings.Cut(cmp.Or(dependency.Text(), dependency.Get("name").Text()), "@")
		market, _, _ = strings.Cut(market, "@") // a version range may follow
		if strings.HasPrefix(market, "^") {
			market = ""
		}
		ids = append(ids, name+"@"+cmp.Or(market, dependency.Get("marketplace").Text(), ownMarket))
	}
	return ids
}
