// Package snippet reads a server as a user hands it over: the words of an add
// command, a piece of a README, or a listing of the MCP registry.
package snippet

import (
	"errors"

	"capscout/src/internal/catalog"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/lookup"
)

// Server is one server that was handed over. All but Launch may be shown.
type Server struct {
	Name string // empty if the text gives none
	// Launch is in Claude Code's spelling. A value that was given stays as it is,
	// and a stand-in such as YOUR_API_KEY has become a placeholder.
	Launch    launch.Spec
	Variables []catalog.Variable // what is known of the placeholders
	Scope     inventory.Scope    // that a pasted line names, if any
	Notes     []string           // sentences on what was changed or left out
}

// Read returns the server in a text. Of several it takes the one called name.
func Read(_ string, _ []byte, _ string) (Server, error) { return Server{}, errors.ErrUnsupported }

// FromListing returns the server that a listing describes.
func FromListing(lookup.Listing) (Server, error) { return Server{}, errors.ErrUnsupported }
