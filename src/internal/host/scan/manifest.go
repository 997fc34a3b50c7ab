package scan

import (
	"cmp"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
)

// Bundle is a plugin with its manifest, in the layout that Codex and Copilot
// CLI share with Claude Code.
type Bundle struct {
	inventory.Plugin
	Manifest source.Node
}

// Open reads the first of the manifests that a plugin has, and reports whether
// there is one.
func (r *Reader) Open(b *Bundle, manifests ...string) bool {
	if !Exists(b.Root) {
		b.Mark(inventory.Invalid, diag.Fault{Cause: "its folder is missing", Advice: "install the plugin again"})
	}
	for _, name := range manifests {
		path := Under(b.Root, name)
		manifest, err := ReadObject(path, source.Strict)
		if diag.Absent(err) {
			continue
		}
		if !r.Note(path, err) {
			b.Mark(inventory.Invalid, diag.Fault{Cause: "its manifest cannot be read", Advice: "mend it, or install the plugin again"})
		}
		b.Source, b.Manifest = path, manifest
		b.Version, b.Description = cmp.Or(manifest.Get("version").Text(), b.Version), manifest.Get("description").Text()
		return true
	}
	return false
}

// IsPortable reports a manifest in the Agent Plugins format, whose parts lie in
// fixed places.
func IsPortable(manifest source.Node) bool {
	return strings.HasPrefix(manifest.Get("$schema").Text(), "https://agent-plugins.org/")
}

// Manifests puts a portable plugin.json at root before a host's usual files.
func Manifests(root string, usual ...string) []string {
	if manifest, _ := ReadObject(Under(root, "plugin.json"), source.Strict); IsPortable(manifest) {
		return []string{"plugin.json"}
	}
	return usual
}

// Prefix is what goes before the name of one of the plugin's parts.
func (b Bundle) Prefix() string {
	name, _, _ := strings.Cut(b.Name, "@")
	return cmp.Or(b.Manifest.Get("name").Text(), name) + ":"
}

// Prefixes maps each plugin's name to its Prefix.
func Prefixes(bundles []Bundle) map[string]string {
	prefixes := map[string]string{}
	for _, b := range bundles {
		prefixes[b.Name] = b.Prefix()
	}
	return prefixes
}

// Places returns the paths that the manifest gives under key, or else the
// folder of that name.
func (b Bundle) Places(key string) []Place {
	var places []Place
	for _, declared := range OneOrMany(b.Manifest.Get(key)) {
		if declared.IsString() && !IsPortable(b.Manifest) {
			places = append(places, PartOf(b.Plugin, declared.Text()))
		}
	}
	if places == nil {
		return []Place{PartOf(b.Plugin, key)}
	}
	return places
}

// DeclaredServers returns the entries that the manifest holds or points to.
func (r *Reader) DeclaredServers(b Bundle) source.Node {
	declared := b.Manifest.Get("mcpServers")
	if declared.IsString() {
		return r.ServerFile(Under(b.Root, declared.Text()))
	}
	return Unwrap(declared)
}

// ServerFile returns the entries of a plugin's file of servers.
func (r *Reader) ServerFile(path string) source.Node { return Unwrap(r.Object(path, source.Strict)) }

// Plugins returns the plugins of the bundles.
func Plugins(bundles []Bundle) []inventory.Plugin {
	plugins := make([]inventory.Plugin, len(bundles))
	for i, b := range bundles {
		plugins[i] = b.Plugin
	}
	return plugins
}
