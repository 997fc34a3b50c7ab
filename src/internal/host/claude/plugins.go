package claude

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// skillsFolderMarket stands as the marketplace of a plugin kept among the skills.
const skillsFolderMarket = "skills-dir"

// plugin is a plugin with what is needed to find its parts.
type plugin struct {
	inventory.Plugin
	prefix   string // of the names of its parts
	manifest map[string]source.Node
	servers  []inventory.Server
}

// plugins returns those that are installed for the start folder.
func (r *reader) plugins() []plugin {
	var found []inventory.Plugin
	registry := r.Watch(scan.Under(r.pluginsFolder(), "installed_plugins.json"))
	for _, installs := range r.object(registry).Get("plugins").Members() {
		if install, applies := r.applicableInstall(installs); applies {
			found = append(found, install)
		}
	}
	found = append(found, r.skillsFolderPlugins()...)
	enabled, markets, variables := r.merged("enabledPlugins"), r.marketplaces(), r.variables()
	return scan.Parallel(found, func(install inventory.Plugin) plugin {
		p := plugin{Plugin: install}
		name, marketName, _ := strings.Cut(p.Name, "@")
		var market marketplace
		if read, known := markets[marketName]; known {
			market = read()
		}
		r.applySwitch(&p, enabled[p.Name])
		r.readManifest(&p, name, market)
		p.servers = r.pluginServers(p, maps.Clone(variables))
		return p
	})
}

// applicableInstall picks the narrowest of a plugin's install records.
func (r *reader) applicableInstall(installs source.Member) (inventory.Plugin, bool) {
	records := installs.Items()
	if installs.IsObject() { // version 1 of the file
		records = []source.Node{installs.Node}
	}
	for _, scope := range []inventory.Scope{inventory.Managed, inventory.Local, inventory.Project, inventory.User} {
		for _, record := range records {
			fields := record.Fields()
			project := fields["projectPath"].Text()
			here := project == "" || r.samePath(project, r.Dir) || r.samePath(project, r.Project.MainRoot)
			if here && inventory.Scope(cmp.Or(fields["scope"].Text(), "user")) == scope {
				return inventory.Plugin{Item: newItem(installs.Name, scope, record.Path()), Version: fields["version"].Text(), Root: fields["installPath"].Text()}, true
			}
		}
	}
	return inventory.Plugin{}, false
}

func (r *reader) skillsFolderPlugins() []inventory.Plugin {
	skills := scan.Under(r.config, "skills")
	return slices.Concat(scan.Parallel(r.List(skills), func(entry os.DirEntry) []inventory.Plugin {
		root := filepath.Join(skills, entry.Name())
		if !scan.Exists(manifestPath(root)) {
			return nil
		}
		return []inventory.Plugin{{Item: newItem(entry.Name()+"@"+skillsFolderMarket, inventory.User, manifestPath(root)), Root: root}}
	})...)
}

func manifestPath(root string) string { return scan.Under(root, ".claude-plugin", "plugin.json") }

// applySwitch applies enabledPlugins: to be installed is not to be enabled.
func (r *reader) applySwitch(p *plugin, setting source.Node) {
	enable := "enable it with `" + text.Shell("claude", "plugin", "enable", text.Name(p.Name)) + "`"
	switch {
	case setting.IsTrue(), setting.IsArray():
	case setting.Exists():
		p.Mark(inventory.Disabled, "enabledPlugins in "+r.Display(setting.Path())+" switches it off")
	case !strings.HasSuffix(p.Name, "@"+skillsFolderMarket):
		p.Mark(inventory.Disabled, "installed but not enabled; "+enable)
	}
}

func (r *reader) readManifest(p *plugin, name string, market marketplace) {
	entry := market.entries[name]
	// The host makes a copy of such a plugin, but runs the original.
	if relative := entry.Get("source"); market.folder != "" && relative.IsString() {
		p.Root = filepath.Join(market.folder, relative.Text())
	}
	path := manifestPath(p.Root)
	manifest, err := readObject(path)
	switch {
	case err == nil:
		p.Source = path
	case !source.Absent(err):
		r.Note(path, err)
		p.Mark(inventory.Invalid, "its plugin.json cannot be read; mend it, or install the plugin again")
	case !scan.Exists(p.Root):
		p.Mark(inventory.Invalid, "its folder is missing; install the plugin again")
	default:
		manifest = entry
	}
	p.manifest = manifest.Fields()
	p.prefix = cmp.Or(p.manifest["name"].Text(), name)
	p.Version = cmp.Or(p.manifest["version"].Text(), p.Version)
	p.Description = cmp.Or(p.manifest["description"].Text(), entry.Get("description").Text())
}

// adopt makes an item one of the plugin's parts, which share its fate.
func (p plugin) adopt(item *inventory.Item) {
	item.Plugin = p.Name
	if p.State != inventory.Active {
		item.State, item.Reason = p.State, "its plugin "+text.Name(p.Name)+" is "+string(p.State)
	}
}

// oneOrMany reads a manifest key that holds a value or an array of them.
func oneOrMany(value source.Node) []source.Node {
	if value.IsArray() || !value.Exists() {
		return value.Items()
	}
	return []source.Node{value}
}
