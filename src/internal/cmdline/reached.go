package cmdline

import (
	"slices"
	"strings"

	"capscout/src/internal/pkgref"
	"capscout/src/internal/text"
)

// Started is a program or a script that may belong to an installed npm package.
// Only the machine's files can tell.
type Started struct {
	Path string // with forward slashes; a bare name is searched for
	Dir  string // the way from the start folder to where it is started
	// LocalFirst is set when the project's node_modules/.bin is searched before PATH.
	LocalFirst bool
}

// programSource is where a program is found that a command names.
type programSource int

const (
	fromPath    programSource = iota
	fromProject               // as behind `pnpm exec`
	fromRunner                // a runner has just fetched them
)

// noteStarted notes a command's program, and each script in node_modules that
// it gives to an interpreter.
func (p *parser) noteStarted(words []Word, hasTable bool, in scope) {
	interpreted := false
	for _, w := range words {
		isProgram := w.Role == Program && !hasTable
		switch {
		case isProgram && (inModules(w.Text) || !in.elsewhere && in.programs != fromRunner), interpreted && inModules(w.Text):
			p.addStarted(w, in)
		case interpreted && inModules(p.dir):
			p.addStarted(Word{Text: "./" + w.Text}, in)
		}
		name, _, _ := strings.Cut(ProgramName(w.Text), "@")
		interpreted = interpreted || name == "nodejs" || text.Listed(scriptRunners, name)
	}
}

func inModules(path string) bool { return strings.Contains(path, "node_modules") }

func (p *parser) addStarted(w Word, in scope) {
	path := strings.ReplaceAll(w.Text, `\`, "/")
	if strings.HasPrefix(path, "-") { // as in --import=PATH
		_, path, _ = strings.Cut(path, "=")
	}
	started := Started{path, p.dir, in.programs == fromProject}
	switch {
	case path == "", len(path) > maxPath, slices.Contains(p.Started, started):
	case len(p.Started) < maxStarted:
		p.Started = append(p.Started, started)
	default:
		p.doubt(in, "it starts too many programs")
	}
}

// noteLocation handles a spec that is no name in a registry: a repository, a
// URL or a path. An archive's address still tells its package.
func (p *parser) noteLocation(c *call, w Word, suspected bool) {
	p.OffRegistry = p.OffRegistry || c.Ecosystem == pkgref.NPM
	if pkg, found := pkgref.ParseArchive(c.Ecosystem, w.Text); found && len(p.Archives) < maxSuspects {
		pkg.Suspected = suspected
		p.Archives = append(p.Archives, pkg)
	}
}
