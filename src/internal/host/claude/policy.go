package claude

import (
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
)

// applyPolicy blocks servers. A repository cannot keep out those that the
// organisation provides, and a managed entry with no variables needs no place
// on an allowlist.
func (r *reader) applyPolicy(servers []inventory.Server) {
	const deny, allow = "deniedMcpServers", "allowedMcpServers"
	managed, allowing := r.only(settingsFile.isManaged), r.settings
	if managed.scalar("allowManagedMcpServersOnly").IsTrue() {
		allowing = managed
	}
	allowing = allowing.only(func(f settingsFile) bool { return f.fields[allow].IsArray() })
	outside := r.only(settingsFile.outsideRepository)

	usual := scan.NewPolicy(r.union(deny), allowing.union(allow), allowing.scalar(allow).Path())
	provided := scan.NewPolicy(outside.union(deny), allowing.union(allow), allowing.only(settingsFile.outsideRepository).scalar(allow).Path())
	fixed := scan.NewPolicy(outside.union(deny), nil, "")
	managedPlugins := managed.merged("enabledPlugins")
	for i := range servers {
		switch server := &servers[i]; {
		case server.Scope == inventory.Managed && !server.Launch.ExpandsInTarget():
			r.Enforce(fixed, server)
		case server.Scope == inventory.Managed, managedPlugins[server.Plugin].IsTrue():
			r.Enforce(provided, server)
		default:
			r.Enforce(usual, server)
		}
	}
}
