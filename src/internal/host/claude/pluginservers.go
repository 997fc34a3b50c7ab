package claude

import (
	"archive/zip"
	"io"
	"path/filepath"
	"strings"

	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
)

// maxBundleManifest bounds what is unpacked from a bundle.
const maxBundleManifest = 4 << 20

// pluginServers reads .mcp.json and then the manifest; the last of a name wins.
func (r *reader) pluginServers(p plugin, variables map[string]string) []inventory.Server {
	variables["CLAUDE_PLUGIN_ROOT"] = p.Root
	variables["CLAUDE_PLUGIN_DATA"] = scan.Under(r.pluginsFolder(), "data", strings.ReplaceAll(p.Name, "@", "-"))
	variables["CLAUDE_PROJECT_DIR"] = r.Dir

	servers := r.pluginServerFile(scan.Under(p.Root, ".mcp.json"), variables)
	for _, declared := range oneOrMany(p.manifest["mcpServers"]) {
		path := scan.Under(p.Root, declared.Text())
		switch extension := filepath.Ext(path); {
		case declared.IsObject():
			servers = append(servers, r.entries(declared, inventory.FromPlugin, variables)...)
		case extension == ".mcpb", extension == ".dxt":
			servers = append(servers, r.bundledServer(path, variables)...)
		case path != scan.Under(p.Root, ".mcp.json"):
			servers = append(servers, r.pluginServerFile(path, variables)...)
		}
	}
	earlier := map[string]*inventory.Server{}
	for i := range servers {
		server := &servers[i]
		server.Name = "plugin:" + p.prefix + ":" + server.Name
		if server.State == inventory.Active {
			if loser, clash := earlier[server.Name]; clash {
				loser.Mark(inventory.Shadowed, r.Outranks(server.Item, "server"))
			}
			earlier[server.Name] = server
		}
		p.adopt(&server.Item)
	}
	return servers
}

// pluginServerFile reads a file in which the mcpServers wrapper is optional.
func (r *reader) pluginServerFile(path string, variables map[string]string) []inventory.Server {
	entries := r.object(path)
	if wrapped := entries.Get("mcpServers"); wrapped.Exists() {
		entries = wrapped
	}
	return r.entries(entries, inventory.FromPlugin, variables)
}

// bundledServer reads the one server of an .mcpb file.
func (r *reader) bundledServer(path string, variables map[string]string) []inventory.Server {
	manifest, err := bundleManifest(path)
	if !r.Note(path, err) {
		return nil
	}
	item := newItem(manifest.Get("name").Text(), inventory.FromPlugin, path)
	definition, fault := parseEntry(manifest.Get("server", "mcp_config"))
	if fault != "" {
		item.Mark(inventory.Invalid, "in the bundle's server.mcp_config, "+fault)
	}
	definition.Supplied = variables
	return []inventory.Server{inventory.NewServer(item, 0, launch.New(definition))}
}

func bundleManifest(path string) (source.Node, error) {
	file, size, err := source.Open(path)
	if err != nil {
		return source.Node{}, err
	}
	defer file.Close()
	damaged := source.Problemf(path, "is not a zip with a valid manifest.json; install the plugin again")
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return source.Node{}, damaged
	}
	member, err := archive.Open("manifest.json")
	if err != nil {
		return source.Node{}, damaged
	}
	defer member.Close()
	raw, readErr := io.ReadAll(io.LimitReader(member, maxBundleManifest))
	manifest, err := source.ParseJSON(path, raw, source.Strict)
	if readErr != nil || err != nil || manifest.Get("name").Text() == "" {
		return source.Node{}, damaged
	}
	return manifest, nil
}
