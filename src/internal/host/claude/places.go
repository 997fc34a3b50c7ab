package claude

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
)

// kind is a sort of component, by the name of its folder and manifest key.
type kind string

const (
	skillKind   kind = "skills"
	agentKind   kind = "agents"
	commandKind kind = "commands"
)

// place is a folder of components, or a file that a manifest names.
type place struct {
	kind   kind
	scope  inventory.Scope
	path   string
	plugin *plugin
	named  source.Node // instead of a path, a manifest's object of commands by name
}

// candidate is a file that may define a component.
type candidate struct {
	*place
	file     string
	name     string      // as its path gives it
	identity string      // the file or folder behind any links; empty in a plugin
	ignored  diag.Fault  // why the host does not look at it
	inline   source.Node // a command that a manifest spells out
}

// places lists where to look, strongest first within each kind.
func (r *reader) places(plugins []plugin) []*place {
	var places []*place
	for _, kind := range []kind{skillKind, agentKind, commandKind} {
		add := func(scope inventory.Scope, configs ...string) {
			for _, config := range configs {
				places = append(places, &place{kind: kind, scope: scope, path: scan.Under(config, string(kind))})
			}
		}
		add(inventory.Managed, filepath.Join(r.managed, ".claude"))
		if kind == agentKind {
			add(inventory.Project, r.projectConfigs(kind)...)
			add(inventory.User, r.config)
		} else {
			add(inventory.User, r.config)
			add(inventory.Project, r.projectConfigs(kind)...)
		}
		for i := range plugins {
			places = append(places, plugins[i].places(kind)...)
		}
	}
	return places
}

// projectConfigs returns the .claude folders from the start folder up to the
// repository's root, or outside one up to the home. A worktree that has none
// of a kind borrows the main checkout's.
func (r *reader) projectConfigs(kind kind) []string {
	dirs := machine.Ancestors(r.Dir)
	if r.Project.InGit {
		dirs = r.Chain()
	}
	if home := slices.IndexFunc(dirs, func(dir string) bool { return machine.SameFile(dir, r.Home) }); home >= 0 {
		dirs = dirs[:home]
	}
	if r.Project.MainRoot != r.Project.Root && !scan.Exists(filepath.Join(r.Project.Root, ".claude", string(kind))) {
		dirs = append(dirs, r.Project.MainRoot)
	}
	var configs []string
	for _, dir := range dirs {
		if config := filepath.Join(dir, ".claude"); config != r.config {
			configs = append(configs, config)
		}
	}
	return configs
}

func (p *plugin) places(kind kind) []*place {
	var places []*place
	for _, path := range p.paths(kind) {
		// The skills folder that holds such a plugin has given that skill already.
		if path != p.Root || kind != skillKind || !p.amongSkills() {
			places = append(places, &place{kind: kind, scope: inventory.FromPlugin, path: path, plugin: p})
		}
	}
	for _, declared := range p.declarations(kind) {
		if kind == commandKind && declared.IsObject() {
			places = append(places, &place{kind: kind, scope: inventory.FromPlugin, plugin: p, named: declared})
		}
	}
	return places
}

func (r *reader) candidates(at *place) []candidate {
	name, isFile := strings.CutSuffix(filepath.Base(at.path), ".md")
	switch {
	case at.named.Exists():
		return namedCommands(at)
	case at.kind == skillKind:
		return r.skillCandidates(at)
	case isFile:
		return []candidate{{place: at, file: at.path, name: name}}
	}
	return r.markdownCandidates(at)
}

func namedCommands(at *place) []candidate {
	var found []candidate
	for _, command := range at.named.Members() {
		c := candidate{place: at, file: at.plugin.inside(command.Get("source")), name: command.Name}
		if command.Get("content").IsString() {
			c.file, c.inline = command.Path(), command.Node
		}
		found = append(found, c)
	}
	return found
}

// markdownCandidates names each file by its path. Among commands, a folder with
// a SKILL.md is one command, and its other files are only its material.
func (r *reader) markdownCandidates(at *place) []candidate {
	files := r.Files(at.path, ".md")
	skillFolders := map[string]bool{}
	for _, file := range files {
		if at.kind == commandKind && path.Base(file.Relative) == scan.SkillFile {
			skillFolders[path.Dir(file.Relative)] = true
		}
	}
	var found []candidate
	for _, file := range files {
		name := file.Stem()
		if folder := path.Dir(file.Relative); skillFolders[folder] {
			if path.Base(file.Relative) != scan.SkillFile {
				continue
			}
			if name = folder; folder == "." {
				name = filepath.Base(at.path)
			}
		}
		c := candidate{place: at, file: file.Path, name: strings.ReplaceAll(name, "/", ":")}
		if at.plugin == nil {
			c.identity = file.Real
		}
		found = append(found, c)
	}
	return found
}

func (r *reader) skillCandidates(at *place) []candidate {
	entries := r.List(at.path)
	if at.plugin != nil && slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == scan.SkillFile }) {
		return []candidate{{place: at, file: filepath.Join(at.path, scan.SkillFile), name: filepath.Base(at.path)}}
	}
	resolved := ""
	if at.plugin == nil && len(entries) > 0 {
		resolved = scan.RealPath(at.path)
	}
	var found []candidate
	for _, entry := range entries {
		path := filepath.Join(at.path, entry.Name())
		c := candidate{place: at, file: filepath.Join(path, scan.SkillFile), name: entry.Name(), identity: scan.Under(resolved, entry.Name())}
		if !r.IsFolder(path, entry) {
			name, isMarkdown := strings.CutSuffix(entry.Name(), ".md")
			if !isMarkdown || name == "README" {
				continue
			}
			c = candidate{place: at, file: path, name: name, ignored: scan.NotInAFolder()}
		} else if !entry.IsDir() && at.plugin == nil {
			c.identity = scan.RealPath(path)
		}
		found = append(found, c)
	}
	return found
}

// misplacedSkills looks into a folder that has no SKILL.md for what its author
// may have meant.
func (r *reader) misplacedSkills(group candidate) []candidate {
	var found []candidate
	folder := filepath.Dir(group.file)
	if file, reason := r.Misnamed(folder); file != "" && !scan.Exists(manifestPath(folder)) {
		found = append(found, candidate{place: group.place, file: file, name: group.name, ignored: reason})
	}
	tooDeep := diag.Fault{Cause: "Claude Code looks only one folder deep", Advice: "move it up into " + r.Display(group.path)}
	for _, entry := range r.List(folder) {
		found = append(found, candidate{place: group.place, file: filepath.Join(folder, entry.Name(), scan.SkillFile), name: entry.Name(), ignored: tooDeep})
	}
	return found
}
