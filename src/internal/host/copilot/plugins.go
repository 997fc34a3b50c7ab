package copilot

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// plugins returns those from marketplaces, then those installed directly.
func (r *reader) plugins() []scan.Bundle {
	switches, governed := r.merged("enabledPlugins")
	var listed, direct []scan.Bundle
	for _, record := range r.state.Get("installedPlugins").Items() {
		name, marketplace := record.Get("name").Text(), record.Get("marketplace").Text()
		b := r.newBundle(name, record)
		b.Version = record.Get("version").Text()
		b.Root = cmp.Or(record.Get("cache_path").Text(), scan.Under(r.home, "installed-plugins", cmp.Or(marketplace, "_direct"), name))
		if marketplace == "" || !governed {
			r.DisableIfFalse(&b.Item, record.Get("enabled"))
		}
		if marketplace == "" {
			direct = append(direct, b)
			continue
		}
		if b.Name += "@" + marketplace; governed && !switches[b.Name].Exists() {
			b.Mark(inventory.Disabled, diag.Fault{Cause: "installed, but enabledPlugins does not list it", Advice: "enable it with /plugin in Copilot CLI"})
		}
		listed = append(listed, b)
	}
	live := r.livePlugins(switches)
	listed = slices.DeleteFunc(listed, func(b scan.Bundle) bool {
		return slices.ContainsFunc(live, func(other scan.Bundle) bool { return other.Name == b.Name })
	})
	installed := slices.Concat(listed, live, direct)
	return scan.Collect(append(installed, r.missingPlugins(installed)...), func(b scan.Bundle) []scan.Bundle {
		r.DisableIfFalse(&b.Item, switches[b.Name])
		r.Open(&b, scan.Manifests(b.Root, ".plugin/plugin.json", "plugin.json", ".github/plugin/plugin.json", ".claude-plugin/plugin.json")...)
		return []scan.Bundle{b}
	})
}

// missingPlugins returns those that the host's own settings enable and that are not
// installed. It fetches one whose marketplace it knows.
func (r *reader) missingPlugins(installed []scan.Bundle) (missing []scan.Bundle) {
	marketplaces, _ := r.merged("extraKnownMarketplaces")
	switches, _ := r.merged("enabledPlugins")
	for _, name := range slices.Sorted(maps.Keys(switches)) {
		isBorrowed := slices.ContainsFunc(r.claude, func(file source.Node) bool { return file.Path() == switches[name].Path() })
		if !switches[name].IsTrue() || isBorrowed || slices.ContainsFunc(installed, func(b scan.Bundle) bool { return b.Name == name }) {
			continue
		}
		b := r.newBundle(name, switches[name])
		if _, marketplace, _ := strings.Cut(name, "@"); marketplaces[marketplace].Exists() || text.Listed("copilot-plugins awesome-copilot", marketplace) {
			b.Mark(inventory.Pending, diag.Fault{Cause: "enabled but not installed yet", Advice: "install it with `copilot plugin install`"})
		}
		b.Mark(inventory.Invalid, diag.Fault{Cause: "enabled but not installed, and no known marketplace has the name after its @", Advice: "add that with `copilot plugin marketplace add`, then install it"})
		missing = append(missing, b)
	}
	return missing
}

func (r *reader) newBundle(name string, record source.Node) scan.Bundle {
	return scan.Bundle{Plugin: inventory.Plugin{Item: r.Place(inventory.User, record.Path()).Holds(name, record.Path(), diag.Fault{})}}
}

// merged joins an object over all settings files, and reports whether any has it.
func (r *reader) merged(key string) (map[string]source.Node, bool) {
	objects := values(key, slices.Concat([]source.Node{r.managed}, r.project, r.claude, []source.Node{r.user})...)
	members := map[string]source.Node{}
	for _, object := range slices.Backward(objects) {
		maps.Copy(members, object.Fields())
	}
	return members, len(objects) > 0
}

// livePlugins returns the plugins of directory marketplaces, which the host
// reads in place and keeps no record of.
func (r *reader) livePlugins(switches map[string]source.Node) []scan.Bundle {
	var plugins []scan.Bundle
	marketplaces, _ := r.merged("extraKnownMarketplaces")
	for _, marketplace := range slices.Sorted(maps.Keys(marketplaces)) {
		origin := marketplaces[marketplace].Get("source")
		if origin.Get("source").Text() != "directory" {
			continue
		}
		folder := r.Resolve(r.Project.Root, origin.Get("path").Text())
		for _, offer := range r.index(folder).Get("plugins").Items() {
			name := offer.Get("name").Text() + "@" + marketplace
			if switches[name].Exists() && offer.Get("source").IsString() {
				b := r.newBundle(name, switches[name])
				b.Root = scan.Under(folder, offer.Get("source").Text())
				plugins = append(plugins, b)
			}
		}
	}
	return plugins
}

func (r *reader) index(marketplace string) source.Node {
	for _, folder := range []string{"", ".plugin", ".github/plugin", ".claude-plugin"} {
		if index := r.Object(scan.Under(marketplace, folder, "marketplace.json"), source.JSONC); index.Exists() {
			return index
		}
	}
	return source.Node{}
}

// parts returns the places of a plugin's agents or commands.
func parts(b scan.Bundle, kind string) []scan.Place {
	if scan.IsPortable(b.Manifest) {
		return []scan.Place{scan.PartOf(b.Plugin, "com.github.copilot", kind)}
	}
	return b.Places(kind)
}
