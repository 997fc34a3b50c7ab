package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

func manifestPath(root string) string { return scan.Under(root, ".claude-plugin", "plugin.json") }

func (r *reader) readManifest(p *plugin) {
	path := manifestPath(p.Root)
	root, err := scan.ReadObject(path, source.Strict)
	if p.bare = diag.Absent(err); p.bare {
		p.manifest = p.entry
		if !scan.Exists(p.Root) {
			p.Mark(inventory.Invalid, diag.Fault{Cause: "its folder is missing", Advice: runPlugin("install", p.Name)})
		}
	} else {
		p.Source, p.manifest = path, root.Fields()
		if err = cmp.Or(err, p.manifestFault(), types.Table("plugin").Problem(root), types.Table("hooks").Problem(root)); err != nil {
			r.NoteEffect(path, err, "Claude Code does not load the plugin")
			p.Mark(inventory.Invalid, diag.Fault{Cause: "Claude Code rejects its plugin.json", Advice: "mend that, or update the plugin"})
		}
	}
	if p.State.Usable() {
		r.checkHooksFile(p)
	}
	p.prefix = cmp.Or(p.manifest["name"].Text(), p.prefix)
	p.Version = cmp.Or(p.manifest["version"].Text(), p.Version)
	p.Description = cmp.Or(p.manifest["description"].Text(), p.entry["description"].Text())
}

// checkHooksFile drops a plugin whose hooks may hold a guard that cannot be loaded.
func (r *reader) checkHooksFile(p *plugin) {
	path := scan.Under(p.Root, "hooks", "hooks.json")
	root, _ := scan.ReadObject(path, source.Strict) // most plugins have none
	if r.NoteEffect(path, cmp.Or(types.Table("hooks-file").Problem(root), types.Table("hooks").Problem(root)), "Claude Code does not load the plugin") {
		p.Mark(inventory.Invalid, diag.Fault{Cause: "Claude Code rejects its hooks/hooks.json", Advice: "mend that, or update the plugin"})
	}
}

// manifestFault makes those of the host's checks that authors trip over.
func (p *plugin) manifestFault() error {
	if name := p.manifest["name"].Text(); name == "" || strings.Contains(name, " ") {
		return diag.Problemf(p.Source, `its "name" is missing or has a space`).Advise(`give it one such as my-plugin`)
	}
	for _, key := range []string{"skills", "agents", "commands", "hooks", "mcpServers"} {
		if key != "mcpServers" && p.entry["strict"].Raw() == "false" && p.entry[key].Exists() {
			return diag.Problemf(p.Source, `the marketplace's entry declares %s too, with "strict": false`, key).Advise(`remove one of the two`)
		}
		for _, declared := range scan.OneOrMany(p.manifest[key]) {
			if err := declarationFault(key, declared); err != nil {
				return err
			}
		}
	}
	return nil
}

func declarationFault(key string, declared source.Node) error {
	switch path := declared.Text(); {
	case key == "mcpServers" && declared.IsObject():
		for _, entry := range declared.Members() {
			if _, fault := parseEntry(entry.Node); fault.Found() {
				return entry.Problemf("server %s is faulty:", text.Quote(entry.Name)).With(fault).About(entry.Name)
			}
		}
	case declared.IsObject() && (key == "hooks" || key == "commands"),
		key == "mcpServers" && isRemoteBundle(declared),
		key == "skills" && path == ".":
	case !strings.HasPrefix(path, "./"):
		return declared.Problemf("each path in %q must be a string that starts with ./", key).Advise("correct this one")
	case key == "agents" && !strings.HasSuffix(path, ".md"):
		return declared.Problemf(`"agents" takes .md files, not folders`).Advise(`list each file`)
	}
	return nil
}

// inside resolves a declared path. One that leaves the plugin is empty.
func (p *plugin) inside(declared source.Node) string {
	if !filepath.IsLocal(declared.Text()) {
		return ""
	}
	return scan.Under(p.Root, declared.Text())
}

// declarations returns what the manifest and the marketplace name of a kind.
func (p *plugin) declarations(kind kind) []source.Node {
	if p.bare {
		return scan.OneOrMany(p.entry[string(kind)])
	}
	return append(scan.OneOrMany(p.manifest[string(kind)]), scan.OneOrMany(p.entry[string(kind)])...)
}

// paths returns the folders and files in which a plugin keeps a kind.
func (p *plugin) paths(kind kind) []string {
	var paths []string
	if usual := scan.Under(p.Root, string(kind)); p.usesUsualFolder(kind) {
		paths = append(paths, usual)
		if kind == skillKind && len(p.declarations(kind)) == 0 && !scan.Exists(usual) && scan.Exists(scan.Under(p.Root, scan.SkillFile)) {
			return []string{p.Root} // the plugin is one skill
		}
	}
	for _, declared := range p.declarations(kind) {
		if path := p.inside(declared); path != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// usesUsualFolder: agents and commands in plugin.json replace their folder.
// Skills add to theirs, unless the plugin shares a marketplace's root with
// others and its entry picks its own.
func (p *plugin) usesUsualFolder(kind kind) bool {
	if kind == skillKind {
		return !p.entry["skills"].Exists() || p.entry["source"].Text() != "./"
	}
	return p.bare || !p.manifest[string(kind)].Exists()
}
