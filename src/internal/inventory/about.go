package inventory

import (
	"cmp"
	"slices"

	"capscout/src/internal/source"
)

// About is what a skill, agent or command says of itself.
type About struct {
	Alias       string   `json:"alias,omitempty"` // another name that it answers to
	Description string   `json:"description"`
	Version     string   `json:"version,omitempty"`
	Category    string   `json:"category,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Triggers    []string `json:"triggers,omitempty"`
	Tools       []string `json:"tools,omitempty"`
	Requires    []string `json:"requires,omitempty"` // needs, such as cli:gh
}

// Describe reads the fields that authors put at the top of frontmatter or
// under its metadata key.
func Describe(front source.Frontmatter) About {
	metadata := front.Section("metadata")
	text := func(key string) string { return cmp.Or(front.Text(key), metadata.Text(key)) }
	list := func(key string) []string { return slices.Concat(front.List(key), metadata.List(key)) }
	about := About{
		Description: front.Text("description"),
		Version:     text("version"),
		Category:    text("category"),
		Tags:        list("tags"),
		Triggers:    list("triggers"),
		Tools:       front.List("tools"),
		Requires:    list("requires"),
	}
	for _, server := range front.List("requiredMcpServers") {
		about.Requires = append(about.Requires, "mcp:"+server)
	}
	return about
}
