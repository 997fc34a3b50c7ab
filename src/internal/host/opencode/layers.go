package opencode

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
)

const inlineConfig = "OPENCODE_CONFIG_CONTENT"

// layer is a config file, or a folder of skills, agents, commands and plugins.
type layer struct {
	scan.Place
	config   source.Node
	isFolder bool
}

func (l layer) active() bool { return l.State == inventory.Active }

func (r *reader) readLayers() {
	user := r.Place(inventory.User, home(r.Machine))
	r.addFile(user.Below("config.json"))
	r.addFiles(user)
	r.addFile(r.Place(inventory.User, r.Abs(r.Setting("OPENCODE_CONFIG"))))
	project := r.projectFolders()
	for i := range project {
		r.disableBy(&project[i], "OPENCODE_DISABLE_PROJECT_CONFIG")
	}
	for _, at := range slices.Backward(project) {
		r.addFiles(at)
	}
	r.layers = append(r.layers, layer{Place: user, isFolder: true})

	// Unlike the files above, an outer .opencode beats an inner one.
	folders := append(scan.Below(project, ".opencode"), r.Place(inventory.User, r.InHome(".opencode")), r.Place(inventory.User, r.Abs(r.Setting("OPENCODE_CONFIG_DIR"))))
	for _, at := range folders {
		if !slices.ContainsFunc(r.layers, func(l layer) bool { return l.active() && l.Source == at.Source }) {
			r.addFiles(at)
			r.layers = append(r.layers, layer{Place: at, isFolder: true})
		}
	}
	if content := r.Setting(inlineConfig); content != "" {
		r.addConfig(r.Place(inventory.Local, inlineConfig), []byte(content))
	}
	r.addFiles(r.Place(inventory.Managed, r.SystemFolder("/etc/opencode", "/Library/Application Support/opencode", "opencode")))
}

// projectFolders goes up to the repository's root, nearest first, and outside
// a repository all the way.
func (r *reader) projectFolders() []scan.Place {
	dirs := r.Chain()
	if !r.Project.InGit {
		dirs = machine.Ancestors(r.Dir)
	}
	var places []scan.Place
	for _, dir := range dirs {
		at := r.Place(inventory.Project, dir)
		if dir == r.Home {
			at.Scope = inventory.User
		}
		places = append(places, at)
	}
	return places
}

func (r *reader) addFiles(folder scan.Place) {
	r.addFile(folder.Below("opencode.json"))
	r.addFile(folder.Below("opencode.jsonc"))
}

func (r *reader) addFile(at scan.Place) {
	raw, err := scan.Config(r.Watch(at.Source))
	if r.reject(at, err); len(raw) > 0 {
		r.addConfig(at, raw)
	}
}

func (r *reader) addConfig(at scan.Place, raw []byte) {
	config, err := scan.AsObject(source.ParseJSON(at.Source, raw, source.JSONC))
	if err != nil {
		config, err = scan.AsObject(source.ParseJSON(at.Source, r.fillBareVariables(raw), source.JSONC))
	}
	if err == nil && !config.Exists() && source.Decode(raw) != "" {
		err = scan.Blank(at.Source)
	}
	r.reject(at, err)
	r.checkFileReferences(at, config)
	r.layers = append(r.layers, layer{Place: at, config: config})
}

// reject notes a fault in a file, which stops the host if it reads that file.
func (r *reader) reject(at scan.Place, err error) {
	if at.State == inventory.Active {
		r.Stop(at.Source, err)
	}
}

// fillBareVariables expands each {env:X} that stands outside a string, as in
// "enabled": {env:X}. The host expands the text before it parses it.
func (r *reader) fillBareVariables(raw []byte) []byte {
	return regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|//.*|\{env:\w+\}`).ReplaceAllFunc(raw, func(token []byte) []byte {
		if name, isVariable := strings.CutPrefix(string(token), "{env:"); isVariable {
			return []byte(r.Setting(strings.TrimSuffix(name, "}")))
		}
		return token
	})
}

func (r *reader) checkFileReferences(at scan.Place, value source.Node) {
	if r.asWritten || !strings.Contains(value.Raw(), launch.FileOpener) {
		return
	}
	if _, paths := r.anchored(value); slices.ContainsFunc(paths, func(path string) bool { return !scan.Exists(path) }) {
		r.reject(at, value.Problemf("a {file:…} here names a file that does not exist").Advise("create it, or correct the path"))
	}
	for _, item := range value.Items() {
		r.checkFileReferences(at, item)
	}
	for _, member := range value.Members() {
		r.checkFileReferences(at, member.Node)
	}
}

// anchored makes the path in each {file:path} absolute, since entries from
// several folders are merged, and returns those paths too.
func (r *reader) anchored(value source.Node) (text string, paths []string) {
	pieces := strings.Split(value.Text(), launch.FileOpener)
	for i := 1; i < len(pieces); i++ {
		path, rest, closed := strings.Cut(pieces[i], "}")
		if closed && path != "" && !strings.Contains(path, "{") {
			path = r.Resolve(r.Abs(filepath.Dir(value.Path())), path)
			pieces[i], paths = path+"}"+rest, append(paths, path)
		}
	}
	return strings.Join(pieces, launch.FileOpener), paths
}
