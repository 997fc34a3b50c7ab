package inventory

import (
	"cmp"
	"slices"

	"capscout/src/internal/launch"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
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

// Bounds on an About in JSON, each far above real use.
const (
	labelLimit       = 256
	descriptionLimit = 2000
	mostLabels       = 100
)

// Bounded cuts what an author could make as long as the file. Tools stay whole,
// since a caller needs their names.
func (a About) Bounded() About {
	cutAll := func(labels []string) (cut []string) {
		for _, label := range labels[:min(len(labels), mostLabels)] {
			cut = append(cut, text.Cut(label, labelLimit))
		}
		return cut
	}
	a.Alias, a.Version, a.Category = text.Cut(a.Alias, labelLimit), text.Cut(a.Version, labelLimit), text.Cut(a.Category, labelLimit)
	a.Description = text.Cut(a.Description, descriptionLimit)
	a.Tags, a.Triggers, a.Requires = cutAll(a.Tags), cutAll(a.Triggers), cutAll(a.Requires)
	return a
}

// Summarise is a launch's summary with the same bounds.
func Summarise(spec launch.Spec) launch.Summary {
	s := spec.Summary()
	for _, label := range []*string{&s.Program, &s.Package, &s.Version, &s.URLHost} {
		*label = text.Cut(*label, labelLimit)
	}
	for i, variable := range s.Variables {
		s.Variables[i] = text.Cut(variable, labelLimit)
	}
	return s
}

// Describe reads the fields that authors put at the top of frontmatter or
// under its metadata key.
func Describe(front source.Frontmatter) About {
	metadata := front.Section("metadata")
	scalar := func(key string) string { return cmp.Or(front.Text(key), metadata.Text(key)) }
	list := func(key string) []string { return slices.Concat(front.List(key), metadata.List(key)) }
	about := About{
		Description: front.Text("description"),
		Version:     scalar("version"),
		Category:    scalar("category"),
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
