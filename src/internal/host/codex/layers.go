package codex

import (
	"path/filepath"
	"slices"

	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
)

// layer is one config file. It is active unless its folder lacks trust.
type layer struct {
	scan.Place
	table
}

func (l layer) active() bool { return l.State == inventory.Active }

// folder is the place that holds the file, and its skills and agents.
func (l layer) folder() scan.Place { return l.Below("..") }

func (r *reader) readLayers() {
	own := []layer{
		r.readLayer(r.Place(inventory.Managed, filepath.Join(r.system, "config.toml"))),
		r.readLayer(r.Place(inventory.User, scan.Under(r.home, "config.toml"))),
	}
	managed := r.readLayer(r.Place(inventory.Managed, filepath.Join(r.system, "managed_config.toml")))

	// A project can neither move its own root nor trust itself.
	r.layers = append(slices.Clone(own), managed)
	r.chain = r.projectChain()
	levels := r.trustLevels()
	for _, dir := range scan.Reversed(r.chain) {
		if folder := filepath.Join(dir, ".codex"); !machine.SameFile(folder, r.home) {
			at := r.Place(inventory.Project, filepath.Join(folder, "config.toml"))
			r.applyTrust(&at, levels, dir)
			own = append(own, r.readLayer(at))
		}
	}
	r.layers = append(own, managed) //nolint:gocritic // own is not used again
	for _, l := range r.layers {
		r.checkTypes(l)
	}
}

func (r *reader) readLayer(at scan.Place) layer {
	settings, err := readTOML(r.Watch(at.Source))
	l := layer{at, settings}
	if !l.active() {
		r.Note(at.Source, err)
		return l
	}
	r.Stop(at.Source, err)
	r.Stop(at.Source, l.checkProfile())
	return l
}

func (l layer) checkProfile() error {
	if profile := l.table["profile"]; profile.exists() && l.Scope != inventory.Project {
		return profile.problemf(`"profile" is no longer supported`).Advise(`move that profile to NAME.config.toml and pass --profile NAME`)
	}
	return nil
}

func (l layer) entries() (table, error) {
	entries := l.table["mcp_servers"]
	if entries.exists() && entries.table() == nil {
		return nil, entries.problemf("mcp_servers must be a table").Advise("write each server as [mcp_servers.NAME]")
	}
	return entries.table(), nil
}

// setting returns the strongest value at keys among the active layers.
func (r *reader) setting(keys ...string) value {
	for _, l := range slices.Backward(r.layers) {
		if found := l.at(keys...); found.exists() && l.active() {
			return found
		}
	}
	return value{}
}

// projectChain ends at the nearest folder that holds a root marker.
func (r *reader) projectChain() []string {
	var markers []string
	if !r.setting("project_root_markers").decode(&markers) {
		return r.Chain()
	}
	dirs := machine.Ancestors(r.Dir)
	root := slices.IndexFunc(dirs, func(dir string) bool {
		return slices.ContainsFunc(markers, func(marker string) bool { return scan.Exists(filepath.Join(dir, marker)) })
	})
	return dirs[:max(root, 0)+1]
}

// trustLevels maps each folder under [projects] to its trust_level.
func (r *reader) trustLevels() table {
	levels := table{}
	for _, l := range r.layers {
		for dir, project := range l.table["projects"].table() {
			level := project.table()["trust_level"]
			if word := level.text(); word == "trusted" || word == "untrusted" {
				levels[dir] = level
			} else if level.exists() {
				r.Stop(l.Source, level.problemf(`trust_level is unknown`).Advise(`use "trusted" or "untrusted"`))
			}
		}
	}
	return levels
}

// applyTrust goes by the folder itself, else the project's root, else the main
// checkout. Trust in any other folder above it does not count.
func (r *reader) applyTrust(at *scan.Place, levels table, dir string) {
	for _, candidate := range []string{dir, r.chain[len(r.chain)-1], r.Project.MainRoot} {
		for folder, level := range levels {
			if !r.SamePath(folder, candidate) {
				continue
			}
			if level.text() == "untrusted" {
				at.Mark(inventory.Rejected, diag.Fault{Cause: r.Display(level.Path()) + " marks this project as untrusted"})
			}
			return
		}
	}
	at.Mark(inventory.Pending, diag.Fault{Cause: "Codex does not trust this project yet", Advice: "start it here and accept its trust prompt"})
}

// projectVariables reads what a project's config adds to the model's shell.
func projectVariables(dir string) host.Settings {
	settings := host.Settings{Set: map[string]host.Setting{}}
	path := filepath.Join(dir, ".codex", "config.toml")
	config, err := readTOML(path)
	settings.NoteUnread(path, err)
	for name, value := range config["shell_environment_policy"].table()["set"].table() {
		settings.Set[name] = host.Setting{Value: value.text(), File: value.Path()}
	}
	return settings
}
