package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
)

// kind is a sort of component, by the name of its folder and manifest key.
type kind string

const (
	skillKind   kind = "skills"
	agentKind   kind = "agents"
	commandKind kind = "commands"
)

// place is a folder of components, or one that a manifest names.
type place struct {
	kind   kind
	path   string
	scope  inventory.Scope
	plugin *plugin
}

// candidate is a file that may define a component.
type candidate struct {
	*place
	file string
	name string // as its path gives it
}

func (r *reader) components(plugins []plugin) (skills, agents, commands []inventory.Component) {
	candidates := slices.Concat(scan.Parallel(r.places(plugins), r.candidates)...)
	byKind := map[kind][]inventory.Component{}
	for i, found := range scan.Parallel(candidates, r.readCandidate) {
		byKind[candidates[i].kind] = append(byKind[candidates[i].kind], found...)
	}
	// Skills and commands share the names that follow a slash.
	slashNames := map[string]inventory.Item{}
	r.Shadow(byKind[skillKind], "skill", slashNames)
	r.Shadow(byKind[commandKind], "skill or command", slashNames)
	r.Shadow(byKind[agentKind], "agent", map[string]inventory.Item{})
	return byKind[skillKind], byKind[agentKind], byKind[commandKind]
}

// places lists where to look, strongest first within each kind.
func (r *reader) places(plugins []plugin) []*place {
	var places []*place
	for _, kind := range []kind{skillKind, agentKind, commandKind} {
		managed := []*place{{kind: kind, path: filepath.Join(r.managed, ".claude", string(kind)), scope: inventory.Managed}}
		user := []*place{{kind: kind, path: scan.Under(r.config, string(kind)), scope: inventory.User}}
		var project []*place
		for _, dir := range r.Chain() {
			if dir != r.Home {
				project = append(project, &place{kind: kind, path: filepath.Join(dir, ".claude", string(kind)), scope: inventory.Project})
			}
		}
		if kind == agentKind {
			places = slices.Concat(places, managed, project, user)
		} else {
			places = slices.Concat(places, managed, user, project)
		}
		for i := range plugins {
			for _, path := range plugins[i].paths(kind) {
				places = append(places, &place{kind, path, inventory.FromPlugin, &plugins[i]})
			}
		}
	}
	return places
}

// paths returns where a plugin keeps a kind. A manifest's paths add to the
// usual folder of skills, and replace the other two.
func (p plugin) paths(kind kind) []string {
	var paths []string
	if kind == skillKind || !p.manifest[string(kind)].Exists() {
		paths = append(paths, scan.Under(p.Root, string(kind)))
	}
	for _, declared := range oneOrMany(p.manifest[string(kind)]) {
		if path := scan.Under(p.Root, declared.Text()); declared.IsString() && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (r *reader) candidates(at *place) []candidate {
	if at.kind == skillKind {
		return r.skillCandidates(at)
	}
	if name, isFile := strings.CutSuffix(filepath.Base(at.path), ".md"); isFile {
		return []candidate{{at, at.path, name}}
	}
	var found []candidate
	for _, file := range r.MarkdownFiles(at.path) {
		name := strings.ReplaceAll(filepath.ToSlash(strings.TrimSuffix(file, ".md")), "/", ":")
		found = append(found, candidate{at, filepath.Join(at.path, file), name})
	}
	return found
}

func (r *reader) skillCandidates(at *place) []candidate {
	if own := scan.Under(at.path, skillFile); at.plugin != nil && scan.Exists(own) {
		return []candidate{{at, own, filepath.Base(at.path)}}
	}
	var found []candidate
	for _, entry := range r.List(at.path) {
		if folder := filepath.Join(at.path, entry.Name()); r.IsFolder(folder, entry) {
			found = append(found, candidate{at, filepath.Join(folder, skillFile), entry.Name()})
		}
	}
	return found
}

const skillFile = "SKILL.md"

func (r *reader) readCandidate(c candidate) []inventory.Component {
	component, err := r.readComponent(c)
	if r.Note(c.file, err) {
		return []inventory.Component{component}
	}
	if c.kind != skillKind || !source.Absent(err) {
		return nil
	}
	var nested []inventory.Component
	group := filepath.Dir(c.file)
	for _, entry := range r.List(group) {
		if component, err := r.readComponent(candidate{c.place, filepath.Join(group, entry.Name(), skillFile), entry.Name()}); err == nil {
			component.State, component.Reason = inventory.Ignored, "Claude Code looks only one folder deep; move it up into "+r.Display(c.path)
			nested = append(nested, component)
		}
	}
	return nested
}

func (r *reader) readComponent(c candidate) (inventory.Component, error) {
	front, err := source.ReadFrontmatter(c.file)
	if err != nil {
		return inventory.Component{}, err
	}
	component := inventory.Component{Item: newItem(c.name, c.scope, c.file), About: inventory.Describe(front)}
	if c.kind == agentKind {
		describeAgent(&component, front)
	} else {
		describePrompt(&component, front)
	}
	switch front.Form {
	case source.Loose:
		r.Warn(source.Problemf(c.file, "its frontmatter is not strict YAML, though Claude Code reads it; put quotes around values that hold a colon"))
	case source.Broken:
		r.Warn(source.Problemf(c.file, "its frontmatter is not YAML, so Claude Code ignores every field; check its quotes, brackets and indentation"))
	}
	if c.plugin != nil {
		component.Name = c.plugin.prefix + ":" + component.Name
		c.plugin.adopt(&component.Item)
	}
	return component, nil
}

// describePrompt completes a skill or a command, which loads whatever its header.
func describePrompt(component *inventory.Component, front source.Frontmatter) {
	if name := front.Text("name"); name != component.Name || component.Scope == inventory.FromPlugin {
		component.Alias = name
	}
	component.Description = cmp.Or(component.Description, strings.TrimLeft(front.FirstLine, "# "))
	if when := front.Text("when_to_use"); when != "" {
		component.Description += " - " + when
	}
}

func describeAgent(agent *inventory.Component, front source.Frontmatter) {
	agent.Name = cmp.Or(front.Text("name"), agent.Name)
	if agent.Scope != inventory.FromPlugin && (front.Text("name") == "" || agent.Description == "") {
		agent.Mark(inventory.Invalid, "an agent's file must open with frontmatter that has a name and a description")
	}
}
