package opencode

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/pkgref"
	"capscout/src/internal/secret"
	"capscout/src/internal/source"
)

// plugins returns the modules in the plugin folders and under the plugin key.
func (r *reader) plugins() []inventory.Plugin {
	var plugins []inventory.Plugin
	taken := map[string]bool{}
	for _, l := range slices.Backward(r.layers) {
		r.disableBy(&l.Place, "OPENCODE_PURE")
		for _, at := range l.folders("plugin") {
			for _, entry := range r.List(at.Source) {
				if extension := filepath.Ext(entry.Name()); extension == ".js" || extension == ".ts" {
					plugins = append(plugins, inventory.Plugin{Item: at.Holds(entry.Name(), filepath.Join(at.Source, entry.Name()), diag.Fault{})})
				}
			}
		}
		for _, spec := range l.config.Get("plugin").Items() {
			spec = scan.First(scan.OneOrMany(spec)...)
			name, version := pluginName(spec)
			plugin := inventory.Plugin{Item: l.Holds(name, l.Source, diag.Fault{}), Version: version}
			path := strings.TrimPrefix(spec.Text(), "file://")
			if isPath := strings.HasPrefix(path, ".") || filepath.IsAbs(path); isPath && !strings.ContainsAny(path, "{%") && !scan.Exists(r.Resolve(filepath.Dir(l.Source), path)) {
				plugin.Mark(inventory.Invalid, diag.Fault{Cause: "its path leads nowhere", Advice: "write it from the folder of the config that names it"})
			}
			if taken[name] {
				plugin.Mark(inventory.Shadowed, diag.Fault{Cause: "a stronger config names this package too"})
			}
			taken[name] = taken[name] || plugin.State == inventory.Active
			plugins = append(plugins, plugin)
		}
	}
	return plugins
}

// pluginName never gives a URL, which may hold a credential.
func pluginName(spec source.Node) (name, version string) {
	if pkg, ok := pkgref.Parse(pkgref.NPM, spec.Text()); ok && !pkg.ResemblesSecret() {
		return pkg.Name, pkg.Version
	}
	if path := spec.Text(); strings.HasPrefix(path, "file:") || strings.HasPrefix(path, ".") || filepath.IsAbs(path) {
		if name := filepath.Base(path); secret.Name(name, "._-@ ") == name {
			return name, ""
		}
	}
	return fmt.Sprintf("the plugin on line %d", spec.Line()), ""
}
