package host

import (
	"slices"

	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/splice"
)

// A Writer says where a host's entries live and how they are spelled. It writes
// nothing: package edit does that, in the same way for every host.
type Writer interface {
	// Locate returns the places that hold a scope's entries, strongest first.
	// It fails for a scope that cannot be written.
	Locate(machine.Machine, inventory.Scope) ([]Location, error)
	// Parse reads a file's bytes with the reader's own parser. Each server is
	// Active or Invalid. An error means that the host rejects the whole file.
	Parse(Location, []byte) ([]inventory.Server, error)
	// Import puts an entry that is in Claude Code's spelling into this host's, so
	// that it works the same. It fails on anything that this host cannot say.
	Import(launch.Spec) (launch.Spec, error)
	// Export is the reverse, for an entry from Parse.
	Export(launch.Spec) (launch.Spec, error)
	// Encode returns the value to store for an entry in this host's spelling. It
	// fails rather than drop a part.
	Encode(launch.Definition) (any, error)
	// Field returns the keys that lead from an entry to one of its values.
	Field(launch.Site) []string
}

// Location is the object in a file that holds entries by name.
type Location struct {
	Scope  inventory.Scope
	File   string
	Keys   []string
	Syntax splice.Syntax
	ForNew bool   // new entries of this scope go here
	Lock   string // the folder that the host makes while it writes the file, if any
	// Owner is the id of the host whose file this is, when that is another. The file
	// is edited through that host's Writer.
	Owner string
}

// Path returns the keys that lead to an entry, or on to a field of it.
func (l Location) Path(name string, field ...string) []string {
	return slices.Concat(l.Keys, []string{name}, field)
}
