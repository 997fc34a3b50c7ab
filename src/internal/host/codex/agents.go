package codex

import (
	"cmp"
	"path/filepath"
	"slices"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
)

// agents returns each layer's roles: those that [agents] declares, and the
// other files of its agents folder.
func (r *reader) agents() []inventory.Component {
	var agents []inventory.Component
	for _, l := range slices.Backward(r.layers) {
		declared, roleFiles := r.declaredAgents(l)
		agents = append(agents, declared...)
		if filepath.Base(l.Source) != "config.toml" {
			continue
		}
		files := r.Find([]scan.Place{l.folder().Below("agents")}, ".toml", ".md")
		files = slices.DeleteFunc(files, func(f scan.Found) bool { return slices.Contains(roleFiles, f.Path) })
		agents = append(agents, r.Components(files, readAgent)...)
	}
	r.Shadow(agents, "agent", map[string]inventory.Item{})
	return agents
}

func (r *reader) declaredAgents(l layer) (agents []inventory.Component, roleFiles []string) {
	roles := l.table["agents"].table()
	for _, name := range roles.keys() {
		role := roles[name].table()
		if role == nil { // a setting, such as max_threads
			continue
		}
		path := r.Resolve(l.folder().Source, role["config_file"].text())
		own, err := readTOML(path)
		r.Note(path, err)
		about := inventory.About{Description: cmp.Or(own["description"].text(), role["description"].text())}
		fault := roleFault(own)
		if path != "" && err != nil {
			fault = diag.Fault{Cause: "its config_file cannot be read", Advice: "correct the path or the file"}
		} else if about.Description == "" && r.setting("agents", name, "description").text() == "" {
			fault = diag.Fault{Cause: "it has no description", Advice: "add one"}
		}
		agents = append(agents, inventory.Component{Item: l.Holds(cmp.Or(own["name"].text(), name), l.Source, fault), About: about})
		roleFiles = append(roleFiles, path)
	}
	return agents, roleFiles
}

func readAgent(file scan.Found) (inventory.Component, error) {
	if filepath.Ext(file.Path) == ".md" {
		file.Ignore(diag.Fault{Cause: "Codex reads agents only as TOML", Advice: "give it a name, a description and developer_instructions in a .toml file"})
		return inventory.Component{Item: file.Place.Holds(file.Stem(), file.Path, diag.Fault{})}, nil
	}
	role, err := readTOML(file.Path)
	fault := roleFault(role)
	for _, key := range []string{"developer_instructions", "description", "name"} {
		if role[key].text() == "" {
			fault = diag.Fault{Cause: "it has no " + key, Advice: "add one"}
		}
	}
	if err != nil {
		fault = diag.AsProblem(file.Path, err).Explanation()
	}
	item := file.Place.Holds(cmp.Or(role["name"].text(), file.Stem()), file.Path, fault)
	return inventory.Component{Item: item, About: inventory.About{Description: role["description"].text()}}, nil
}
