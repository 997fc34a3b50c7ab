// Package snippet reads a server as a user hands it over: the words of an add
// command, a piece of a README, or a listing of the MCP registry. It runs
// nothing, and no error or note repeats a value.
package snippet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/secret"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// Server is one server that was handed over. All but Launch may be shown.
type Server struct {
	Name string // empty if the text gives none
	// Launch is in Claude Code's spelling. A value that was given stays as it is,
	// and a stand-in such as YOUR_API_KEY has become a placeholder.
	Launch    launch.Spec
	Variables []catalog.Variable // what is known of the placeholders
	Scope     inventory.Scope    // that a pasted line names, if any
	Notes     []string           // sentences on what was changed or left out
}

// MaxSize is the most bytes that Read takes.
const MaxSize = 1 << 20

// Limits on a text's lines and servers, and on the work of finding those: an
// object counts as one, and so does each KiB that the shell parser is given.
const maxLines, maxCandidates, maxWork = 20000, 200, 2000

var errInstaller = refuse("this line installs or sets up something, and is no server", "paste the README's JSON entry or its claude mcp add line")

var errNoServer = refuse("no server was found in it", "paste the block with its command or URL, or use add NAME -- COMMAND")

// form is how a server is written. An earlier one is more likely to work in Claude Code.
type form int

const (
	claudeLine form = iota
	claudeEntry
	otherHosts
	looseEntry // this and the next count only where there is none of the above
	bareLine
)

// candidate is one place where the text gives a server.
type candidate struct {
	*draft
	server      Server
	err         error // why it cannot be added
	form        form
	line, block int
}

// reader gathers what a text holds.
type reader struct {
	name       string // that the user gave
	block      int
	work       int
	candidates []candidate
	broken     []diag.Problem
	installer  int // the line of the first
}

func (r *reader) isFull() bool { return len(r.candidates) > maxCandidates || r.work > maxWork }

func (r *reader) add(c candidate) {
	c.block = r.block
	if secret.IsStandIn("", c.name) || secret.Resembles(c.name) || strings.Contains(c.name, "://") {
		c.name = ""
	}
	name := c.plainName(c.name)
	if c.name = cmp.Or(name, r.name); c.err == nil { // variables are named after it
		c.server, c.err = c.finish()
	}
	c.name, c.server.Name = name, name
	r.candidates = append(r.candidates, c)
}

// Read returns the server in a text. Of several it takes the one called name.
// Every error is a diag.Problem.
func Read(path string, raw []byte, name string) (Server, error) {
	if len(raw) > MaxSize || bytes.Count(raw, []byte("\n")) > maxLines {
		return Server{}, diag.Problemf(path, "is past the limit of %d MiB or %d lines", MaxSize>>20, maxLines).Advise("paste only the server's block")
	}
	r := reader{name: name}
	blocks := splitBlocks(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(source.Decode(raw), "\x00")))
	blocks = slices.DeleteFunc(blocks, func(b block) bool { return strings.TrimSpace(b.content) == "" })
	for i, b := range blocks {
		if r.block = i; !r.isFull() {
			r.readBlock(b, len(blocks) == 1)
		}
	}
	chosen, err := r.choose()
	if err == nil {
		return chosen.server, nil
	}
	problem := problemAt(chosen.line, err)
	problem.Source = path
	return Server{}, problem
}

// problemAt places an error, unless it has its place.
func problemAt(line int, err error) diag.Problem {
	if problem, placed := errors.AsType[diag.Problem](err); placed {
		return problem
	}
	if r, refused := errors.AsType[refusal](err); refused {
		return diag.Problem{Line: line, Fault: r.Fault}
	}
	return diag.ProblemAt("", line, 0, "%v", err).Advise("correct that line")
}

// refusal is a fault as an error, before its place is known.
type refusal struct{ diag.Fault }

func (r refusal) Error() string { return r.String() }

func refuse(cause, advice string) error { return refusal{diag.Fault{Cause: cause, Advice: advice}} }

// choose picks the server that is meant, in its best form.
func (r *reader) choose() (candidate, error) {
	found := slices.DeleteFunc(slices.Clone(r.candidates), func(c candidate) bool {
		return r.name == "" || !strings.EqualFold(c.name, newDraft("").plainName(r.name))
	})
	mayBeBroken := r.name != "" && len(found) == 0
	if len(found) == 0 && len(r.candidates) > 0 {
		surest := max(otherHosts, slices.MinFunc(r.candidates, func(a, b candidate) int { return int(a.form - b.form) }).form)
		found = slices.DeleteFunc(r.candidates, func(c candidate) bool { return c.form > surest })
	}
	switch {
	case r.isFull():
		return candidate{}, refuse(fmt.Sprintf("it is past the limit of %d servers or %d objects and commands", maxCandidates, maxWork), "paste only the server's block")
	case len(r.broken) > 0 && (mayBeBroken || len(found) == 0 || found[0].form > otherHosts):
		return candidate{}, r.broken[0]
	case len(found) == 0 && r.installer > 0:
		return candidate{line: r.installer}, errInstaller
	case len(found) == 0:
		return candidate{}, errNoServer
	}
	if names := differentServers(found); len(names) > 1 {
		if names = slices.DeleteFunc(names, func(name string) bool { return name == "" }); len(names) == 0 {
			return candidate{}, refuse("it holds several servers, and none has a name", "paste only the one to add")
		}
		return candidate{}, refuse(fmt.Sprintf("it holds several servers (%s)", text.Some(names, 12)), "name the one to add, as in add NAME --from FILE")
	}
	best := slices.MinFunc(found, func(a, b candidate) int { return slices.Compare(a.drawbacks(), b.drawbacks()) })
	if len(found) > 1 {
		best.server.Notes = append(best.server.Notes, fmt.Sprintf("Of the %d forms of this server, the one on line %d was taken, as the most likely to work here.", len(found), best.line))
	}
	if len(r.broken) > 0 {
		best.server.Notes = append(best.server.Notes, fmt.Sprintf("A block that cannot be parsed at line %d was passed over.", r.broken[0].Line))
	}
	return best, best.err
}

// drawbacks lists what speaks against a form, the weightiest first.
func (c candidate) drawbacks() (weights []int) {
	summary := c.server.Launch.Summary()
	for _, applies := range []bool{
		c.err != nil, c.Cwd != "", c.forWindows,
		text.Listed("localhost 127.0.0.1 0.0.0.0", summary.URLHost),           // something must have started it
		summary.Program != "" && summary.Package == "" && c.form > claudeLine, // something must have installed it
		c.form > claudeLine, text.Listed("docker podman", summary.Program), c.form > claudeEntry,
	} {
		if weights = append(weights, 0); applies {
			weights[len(weights)-1] = 1
		}
	}
	return weights
}

// stemOf returns a name without the words that any server's may have.
func stemOf(name string) string {
	return strings.NewReplacer("mcp", "", "server", "").Replace(text.Letters(name))
}

// differentServers names each server once. Two candidates are one server if their
// names are alike, or if different blocks give the same package or address.
func differentServers(found []candidate) (names []string) {
	stems, targets := make([]string, len(found)), make([]string, len(found))
	group := make([]int, len(found))
	for i, c := range found {
		summary := c.server.Launch.Summary()
		group[i], stems[i], targets[i] = i, stemOf(c.name), cmp.Or(summary.Package, summary.URLHost)
		for j, other := range found[:i] {
			sameTarget := targets[i] != "" && targets[i] == targets[j] && targets[i] != "mcp-remote"
			unknown := c.name == "" && c.err != nil || other.name == "" && other.err != nil
			if c.name != "" && c.name == other.name || unknown && c.form >= looseEntry || (c.block != other.block || c.name == "") && (sameTarget || stems[i] != "" && stems[i] == stems[j]) {
				group[i] = min(group[i], group[j])
			}
		}
	}
	for i, c := range found {
		twin := slices.ContainsFunc(found[:i], func(other candidate) bool { return other.block == c.block && other.name != c.name })
		if group[i] == i || twin && c.name != "" && !slices.Contains(names, c.name) {
			names = append(names, c.name)
		}
	}
	return names
}
