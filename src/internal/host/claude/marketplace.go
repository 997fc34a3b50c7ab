package claude

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"capscout/src/internal/host/scan"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
)

// marketplace is a known list of plugins.
type marketplace struct {
	folder  string                 // where a directory marketplace lies; empty for a fetched one
	entries map[string]source.Node // nil when the list is not on disk
	awaited bool                   // only settings name it so far
}

// offers maps each plugin's name to a known marketplace that offers it.
func offers(m machine.Machine) map[string]string {
	offers := map[string]string{}
	known := newReader(m).marketplaces()
	for _, name := range slices.Sorted(maps.Keys(known)) {
		for plugin := range known[name]().entries {
			offers[plugin] = cmp.Or(offers[plugin], name)
		}
	}
	return offers
}

func (r *reader) pluginsFolder() string {
	return cmp.Or(r.Abs(r.Setting("CLAUDE_CODE_PLUGIN_CACHE_DIR")), scan.Under(r.config, "plugins"))
}

// marketplaces reads each list only when asked, since one can be large.
type marketplaces map[string]func() marketplace

func (r *reader) marketplaces() marketplaces {
	known := marketplaces{}
	for _, record := range r.Object(scan.Under(r.pluginsFolder(), "known_marketplaces.json"), source.Strict).Members() {
		known[record.Name] = sync.OnceValue(func() marketplace {
			return r.readMarketplace(record.Get("installLocation").Text(), record.Get("source", "source").Text())
		})
	}
	for name, declared := range r.merged("extraKnownMarketplaces") {
		if known[name] == nil {
			known[name] = sync.OnceValue(func() marketplace { return r.declaredMarketplace(declared.Get("source")) })
		}
	}
	return known
}

// declaredMarketplace reads one that settings name and the host has not added yet.
func (r *reader) declaredMarketplace(origin source.Node) (market marketplace) {
	if kind := origin.Get("source").Text(); kind == "directory" || kind == "file" {
		market = r.readMarketplace(r.Resolve(r.Dir, origin.Get("path").Text()), kind)
	}
	market.awaited = true
	return market
}

// listing is what a marketplace says of one plugin.
type listing struct {
	entry          source.Node
	onDisk         bool   // the marketplace's list is, with or without this entry
	known, awaited bool   // its marketplace is
	original       string // the folder that it runs from, if the host uses no copy
}

func (known marketplaces) listing(id string) listing {
	name, marketName, _ := strings.Cut(id, "@")
	read, isKnown := known[marketName]
	if !isKnown {
		return listing{}
	}
	market := read()
	found := listing{entry: market.entries[name], onDisk: market.entries != nil, known: true, awaited: market.awaited}
	if relative := found.entry.Get("source"); relative.IsString() {
		found.original = scan.Under(market.folder, relative.Text())
	}
	return found
}

func (r *reader) readMarketplace(location, kind string) marketplace {
	list := scan.Under(location, ".claude-plugin", "marketplace.json")
	if filepath.Ext(location) == ".json" || kind == "url" {
		list = location
	}
	var market marketplace
	plugins := r.Object(list, source.Strict).Get("plugins")
	if plugins.IsArray() {
		market.entries = map[string]source.Node{}
	}
	if kind == "directory" || kind == "file" {
		market.folder = filepath.Dir(filepath.Dir(list))
	}
	for _, entry := range plugins.Items() {
		market.entries[entry.Get("name").Text()] = entry
	}
	return market
}
