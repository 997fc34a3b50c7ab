package edit

import (
	"slices"

	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
)

// exposedEntries decides whether the file is safe to commit. It looks at every
// string, since a credential under a key that no host reads is committed all
// the same.
func (e Editor) exposedEntries(at host.Location) (names []string, safe bool) {
	file, fileErr := e.read(at)
	root, err := source.ParseJSON(at.File, file.raw, source.Strict)
	entries := root.Get(at.Keys...).Fields()
	for _, server := range file.servers {
		if len(server.Launch.InlineSecrets()) > 0 || holdsCredential("", entries[server.Name]) {
			names = append(names, server.Name)
		}
	}
	// The arguments of an invalid entry were not read as arguments.
	allRead := err == nil && fileErr == nil && len(inventory.Names(file.servers, inventory.Invalid)) == 0
	return names, allRead && len(names) == 0 && !holdsCredential("", root)
}

func holdsCredential(key string, node source.Node) bool {
	return node.IsString() && launch.Braced.IsCredential(key, node.Text()) ||
		slices.ContainsFunc(node.Members(), func(member source.Member) bool { return holdsCredential(member.Name, member.Node) }) ||
		slices.ContainsFunc(node.Items(), func(item source.Node) bool { return holdsCredential("", item) })
}
