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
		known[record.Name] = sync.OnceValue(func() marketplace { return r.readMarketplace(record.Node) })
	}
	return known
}

// listing is what a marketplace says of one plugin.
type listing struct {
	entry    source.Node
	onDisk   bool   // the marketplace's list is, with or without this entry
	original string // the folder that it runs from, if the host uses no copy
}

func (known marketplaces) listing(id string) listing {
	name, marketName, _ := strings.Cut(id, "@")
	read, isKnown := known[marketName]
	if !isKnown {
		return listing{}
	}
	market := read()
	found := listing{entry: market.entries[name], onDisk: market.entries != nil}
	if relative := found.entry.Get("source"); relative.IsString() {
		found.original = scan.Under(market.folder, relative.Text())
	}
	return found
}

func (r *reader) readMarketplace(record source.Node) marketplace {
	location := record.Get("installLocation").Text()
	list := scan.Under(location, ".claude-plugin", "marketplace.json")
	if filepath.Ext(location) == ".json" || record.Get("source", "source").Text() == "url" {
		list = location
	}
	var market marketplace
	plugins := r.Object(list, source.Strict).Get("plugins")
	if plugins.IsArray() {
		market.entries = map[string]source.Node{}
	}
	if kind := record.Get("source", "source").Text(); kind == "directory" || kind == "file" {
		market.folder = filepath.Dir(filepath.Dir(list))
	}
	for _, entry := range plugins.Items() {
		market.entries[entry.Get("name").Text()] = entry
	}
	return market
}
