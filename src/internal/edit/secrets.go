package edit

import (
	"slices"

	"capscout/src/internal/host"
	"capscout/src/internal/launch"
)

// exposedEntries decides whether the file is safe to commit. It looks at every
// string, since a credential under a key that no host reads is committed all
// the same.
func (e Editor) exposedEntries(at host.Location) (names []string, safe bool) {
	file, err := e.read(at)
	found := e.Host.Dialect.FileSecrets(at.File, file.raw, at.Keys)
	for _, server := range file.servers {
		if len(server.Launch.InlineSecrets()) > 0 || holdsOne(found, server.Name) {
			names = append(names, server.Name)
		}
	}
	return names, err == nil && len(names)+len(found) == 0
}

func holdsOne(found []launch.FileSecret, entry string) bool {
	return slices.ContainsFunc(found, func(secret launch.FileSecret) bool { return secret.Entry == entry })
}
