package cmdline

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"capscout/src/internal/pkgref"
	"capscout/src/internal/text"
)

// scriptRunners are npm packages that run a script of the project's, so that
// they are not the server.
const scriptRunners = "tsx ts-node vite-node jiti esno node bun deno"

// runRunner reads the packages that a runner fetches, and what it starts.
func (p *parser) runRunner(c *call, in scope) {
	p.noteFetching(c)
	first := len(p.Uses)
	named, byOperand := c.packageWords()
	if value, set := p.Variables[c.PackageVariable]; set && c.PackageVariable != "" {
		p.suspectValue(c, value)
		p.doubt(in, "the variable "+c.PackageVariable+" names it")
		in.inner = true
	}
	for _, w := range named {
		p.addPackage(c, w, byOperand, in)
	}
	main := p.pickMain(c, first)
	for _, w := range c.values(c.Extra) {
		p.addExtras(c, w, in)
	}
	if main < 0 && c.Operand == commandOperand {
		main = p.promoteExtra(c, first, in)
	}
	if in.programs = fromRunner; c.LocalFirst && len(named) == 0 {
		in.programs = fromProject
	}
	if main < 0 {
		p.runOperands(c, byOperand, in)
		return
	}
	c.takeVersionFlag(&p.Uses[main])
	if command := c.wrapped(p.Uses[main]); byOperand && command != nil {
		c.words, in.programs = append(c.words, c.operands[0]), fromPath
		if c.LocalFirst {
			in.programs = fromProject
		}
		p.run(command, in)
		return
	}
	p.offerServer(main, in)
	in.inner = true
	own := len(p.Uses)
	p.runOperands(c, byOperand, in)
	startsAnother := c.Ecosystem != pkgref.Image && slices.ContainsFunc(p.Uses[own:], func(u Use) bool { return !u.Package.Suspected })
	p.Uses[main].Rivalled = startsAnother || !c.starts(p.Uses[main]) && len(named)-countScriptRunners(p.Uses[first:own]) > 1
}

func countScriptRunners(uses []Use) (n int) {
	for _, use := range uses {
		if text.Listed(scriptRunners, use.Package.Name) {
			n++
		}
	}
	return n
}

// wrapped returns the call's operands as a command if its package is itself a
// wrapper or a runner, as in `npx dotenv-cli -- npx x` and `npx pnpm@9 dlx x`.
// The server is then what that command starts.
func (c *call) wrapped(use Use) []Word {
	name := use.Package.Name
	if bare := path.Base(name); name == "@"+bare+"/"+bare {
		name = bare
	}
	if len(c.operands) < 2 || c.Ecosystem == pkgref.Image || c.has(c.ShellMode) || strings.Contains(name, "/") {
		return nil
	}
	command := append([]Word{{Text: name, Arg: -1}}, c.operands[1:]...)
	if readCall(command) == nil {
		return nil
	}
	return command
}

func (p *parser) noteFetching(c *call) {
	if c.Ecosystem != "" && c.Ecosystem != pkgref.DotnetTool && !c.has(c.Offline) {
		p.noteDownload(c.family.name)
	}
}

// packageWords returns the words that say what to fetch: the values of the
// package flags, or else the first operand.
func (c *call) packageWords() (words []*Word, byOperand bool) {
	if words = c.values(c.Package); len(words) > 0 {
		if c.LastPackageWins {
			return words[len(words)-1:], false
		}
		return words, false
	}
	if len(c.operands) == 0 || c.Operand == commandOperand {
		return nil, false
	}
	if name, _, _ := strings.Cut(c.operands[0].Text, "@"); c.has(c.LocalOperand) || c.Interpreters.has(strings.TrimRight(name, "0123456789.")) {
		return nil, true
	}
	return []*Word{&c.operands[0]}, true
}

// runOperands reads what a runner starts once it has its packages.
func (p *parser) runOperands(c *call, byOperand bool, in scope) {
	for _, line := range c.values(c.ShellLine) {
		p.runLine(line, posix, in)
	}
	switch {
	case len(c.operands) == 0:
	case c.has(c.ShellMode):
		p.runJoined(c, c.operands, posix, in)
	case !byOperand:
		p.run(allAs(Argument, c.operands), in)
	case c.Ecosystem == pkgref.Image:
		p.runContainer(c, in)
	default:
		c.words = append(c.words, c.operands[0])
		p.passOn(c, c.operands[1:], in)
	}
}

// runContainer reads the words after an image. They are a command only if the
// image has no entry point, so they are taken for one only when they start with
// a known program.
func (p *parser) runContainer(c *call, in scope) {
	in.elsewhere = true
	entrypoints, command := c.values(c.Entrypoint), c.operands[1:]
	if n := len(entrypoints); n > 0 && entrypoints[n-1].Text != "" {
		command = append([]Word{*entrypoints[n-1]}, command...)
	}
	c.words = append(c.words, c.operands[0])
	if len(command) == len(c.operands) || len(command) > 0 && familyOf(command[0].Text) != nil {
		p.run(command, in)
		return
	}
	p.passOn(c, command, in)
}

// addPackage notes the package or repository that a word names.
func (p *parser) addPackage(c *call, w *Word, byOperand bool, in scope) {
	use, found := c.parseUse(*w)
	if !found || use.Repository != nil {
		p.noteLocation(c, *w, false)
	}
	if !found {
		if inModules(w.Text) {
			p.addStarted(*w, in)
		}
		if !c.namesOwnCode(w.Text) {
			p.doubt(in, fmt.Sprintf("what %s is given in argument %d is not the name of one", c.title, w.Arg+1))
			p.suspectAll(c, c.operands)
			p.suspectValue(c, p.Variables[strings.ToLower(strings.Trim(w.Text, "${}"))])
		}
		return
	}
	if c.AtVersion && byOperand && strings.HasPrefix(use.version.Text, "@") {
		use.separator = "@"
	}
	w.Role = Package
	use.Indirect = in.guessed
	use.RunsOwnCode = c.has(c.InstalledOnly) || use.Package.Ecosystem == pkgref.NPM && text.Listed(scriptRunners, use.Package.Name)
	use.LocalFirst, use.Dir = c.LocalFirst && !in.elsewhere, p.dir
	use.MayBeProgram = use.LocalFirst && byOperand && w.Text == path.Base(use.Package.Name)
	p.use(use, in)
}

// namesOwnCode reports an operand that is a file, a folder or a URL. A variable
// counts as one when its name says so, as CLAUDE_PLUGIN_ROOT does.
func (c *call) namesOwnCode(spec string) bool {
	if c.Ecosystem == pkgref.Image || strings.HasPrefix(spec, "@") && strings.Count(spec, "/") == 1 {
		return false
	}
	name := strings.ToLower(strings.TrimRight(spec, "})"))
	isFolder := func(ending string) bool { return strings.HasPrefix(spec, "$") && strings.HasSuffix(name, ending) }
	return c.Operand == scriptOperand || c.Ecosystem == pkgref.Go || pkgref.IsLocation(spec) ||
		slices.ContainsFunc([]string{"root", "dir", "path", "folder", "home", "pwd"}, isFolder)
}

// addExtras notes the packages that a word lists for installing beside the program.
func (p *parser) addExtras(c *call, w *Word, in scope) {
	for _, item := range p.requirements(*w) {
		if use, found := c.parseUse(item); found {
			use.Indirect, w.Role = use.Repository == nil || in.guessed, Package
			p.use(use, in)
		} else {
			p.noteLocation(c, item, false)
		}
	}
}

// requirements splits at commas, but not at those in a[b,c] or a>=1,<2.
func (p *parser) requirements(w Word) (items []Word) {
	if p.suspects == maxSuspects {
		return nil // there is no room for them
	}
	start, inBrackets := 0, false
	for i, c := range w.Text[:min(len(w.Text), maxShellText)] {
		inBrackets = c == '[' || inBrackets && c != ']'
		if c != ',' || inBrackets {
			continue
		}
		if next := strings.TrimLeft(w.Text[i+1:], " "); next != "" && !strings.ContainsAny(next[:1], "<>=!~") {
			items, start = append(items, w.slice(start, i)), i+1
		}
	}
	return append(items, w.from(start))
}

// parseUse reads a word in the runner's own spelling of a package.
func (c *call) parseUse(w Word) (Use, bool) {
	ecosystem := c.Ecosystem
	if c.Prefixes {
		prefix, _, _ := strings.Cut(w.Text, ":")
		switch {
		case text.Listed("npm jsr", prefix) && prefix != w.Text:
			ecosystem, w = pkgref.Ecosystem(prefix), withoutSubpath(w.from(len(prefix)+1))
		case c.Operand != "":
			return Use{}, false
		}
	}
	if repository, found := pkgref.ParseRepository(ecosystem, w.Text); found && !c.Prefixes {
		return Use{Repository: &repository, Word: w, stem: w.slice(0, repository.Start), version: w.slice(repository.Start, repository.End), separator: repository.Mark}, true
	}
	separator := "@"
	switch ecosystem {
	case pkgref.PyPI: // a marker may follow the version
		separator, w = "==", w.slice(0, strings.IndexByte(w.Text+";", ';')).trim()
	case pkgref.Image:
		separator = ":"
	}
	pkg, found := pkgref.Parse(ecosystem, w.Text)
	return Use{Package: pkg, Word: w, Registries: c.registries(), stem: w, version: w.from(len(pkg.Stem)), separator: separator}, found
}

// registries returns FLAG=value for each flag that says where packages come from.
func (c *call) registries() (settings []string) {
	for _, f := range c.flags {
		if f.value > 0 && (c.family.Registry.has(f.name) || strings.HasSuffix(f.name, ":registry")) {
			settings = append(settings, f.name+"="+c.words[f.value].Text)
		}
	}
	return settings
}

// withoutSubpath makes @scope/a@1 of Deno's /@scope/a@1/bin.
func withoutSubpath(w Word) Word {
	w = w.from(len(w.Text) - len(strings.TrimPrefix(w.Text, "/")))
	parts := 1
	if strings.HasPrefix(w.Text, "@") {
		parts = 2
	}
	all := strings.SplitN(w.Text, "/", parts+1)
	return w.slice(0, len(strings.Join(all[:min(parts, len(all))], "/")))
}

// pickMain chooses among a call's packages, which start at index first: the one
// named like the program, or else the first that runs no script of the project's.
func (p *parser) pickMain(c *call, first int) int {
	uses := p.Uses[first:]
	for _, fits := range []func(Use) bool{
		func(u Use) bool { return !u.RunsOwnCode && c.starts(u) },
		func(u Use) bool { return !u.RunsOwnCode && !u.Package.Suspected },
		func(u Use) bool { return !u.Package.Suspected },
	} {
		if i := slices.IndexFunc(uses, fits); i >= 0 {
			return first + i
		}
	}
	return -1
}

func (c *call) starts(u Use) bool {
	return len(c.operands) > 0 && !u.Package.Suspected && strings.EqualFold(path.Base(u.Package.Name), c.operands[0].Text)
}

// promoteExtra finds the server in `uv run --with x x`.
func (p *parser) promoteExtra(c *call, first int, in scope) int {
	i := slices.IndexFunc(p.Uses[first:], c.starts)
	if i < 0 || slices.ContainsFunc(c.operands, func(w Word) bool { return strings.Contains(w.Text, ".py") }) {
		return -1
	}
	p.Uses[first+i].Indirect = in.guessed
	return first + i
}

// takeVersionFlag reads a version that is given apart, as in `dnx x --version 1.0.0`.
func (c *call) takeVersionFlag(use *Use) {
	for _, w := range c.values(c.Version) {
		w.Role, use.Package, use.version, use.separator = Version, use.Package.At(w.Text), *w, ""
	}
}
