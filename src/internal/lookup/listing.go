package lookup

import "github.com/modelcontextprotocol/registry/pkg/model"

// Listing is a server.json of the MCP registry. Anyone can publish one, so its
// strings are untrusted text.
type Listing struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Version     string            `json:"version"`
	Repository  *model.Repository `json:"repository,omitempty"`
	Packages    []model.Package   `json:"packages,omitempty"`
	Remotes     []model.Transport `json:"remotes,omitempty"`
	Status      model.Status      `json:"status,omitempty"` // from the registry's own part of the answer
}
