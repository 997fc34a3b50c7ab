// Package snippet reads a server as a user hands it over: the words of an add
// command, a piece of a README, or a listing of the MCP registry. It runs
// nothing, and no error or note repeats a value.
package snippet

import (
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

// Limits on the servers in a text, and on the lines and values that are examined for one.
const maxCandidates, maxWork = 200, 5000

var errNoServer = errors.New("no server was found in it; paste the block with its command or URL, or use add NAME -- COMMAND")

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
	c.draft, c.block = cmp.Or(c.draft, newDraft("")), r.block
	if secret.IsStandIn("", c.name) || secret.Resembles(c.name) || strings.Contains(c.name, "://") {
		c.name = ""
	}
	name := c.name
	if c.name = cmp.Or(name, r.name); c.err == nil { // variables are named after it
		c.server, c.err = c.finish()
	}
	c.name, c.server.Name = name, name
	r.candidates = append(r.candidates, c)
}

// Read returns the server in a text. Of several it takes the one called name.
// Every error is a diag.Problem.
func Read(path string, raw []byte, name string) (Server, error) {
	if len(raw) > MaxSize {
		return Server{}, diag.Problemf(path, "is larger than the limit of %d MiB", MaxSize>>20).Advise("paste only the server's block")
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
	problem, placed := errors.AsType[diag.Problem](err)
	if !placed {
		cause, advice, _ := strings.Cut(err.Error(), "; ")
		problem = diag.Problem{Line: chosen.line, Fault: diag.Fault{Cause: cause, Advice: cmp.Or(advice, "correct that line")}}
	}
	problem.Source = path
	return Server{}, problem
}

// choose picks the server that is meant, in its best form.
func (r *reader) choose() (candidate, error) {
	found := slices.DeleteFunc(slices.Clone(r.candidates), func(c candidate) bool { return r.name == "" || !strings.EqualFold(c.name, r.name) })
	if len(found) == 0 && len(r.candidates) > 0 {
		surest := max(otherHosts, slices.MinFunc(r.candidates, func(a, b candidate) int { return int(a.form - b.form) }).form)
		found = slices.DeleteFunc(r.candidates, func(c candidate) bool { return c.form > surest })
	}
	switch {
	case r.isFull():
		return candidate{}, fmt.Errorf("it is past the limit of %d servers or %d lines of code; paste only the server's block", maxCandidates, maxWork)
	case len(r.broken) > 0 && (len(found) == 0 || found[0].form > otherHosts):
		return candidate{}, r.broken[0]
	case len(found) == 0 && r.installer > 0:
		return candidate{line: r.installer}, errors.New("this line installs or sets up something, and is no server; paste the README's JSON entry or its claude mcp add line")
	case len(found) == 0:
		return candidate{}, errNoServer
	}
	if names := differentServers(found); len(names) > 1 {
		if slices.Contains(names, "") {
			return candidate{}, errors.New("it holds several servers, and not each has a name; paste only the one to add")
		}
		return candidate{}, fmt.Errorf("it holds several servers (%s); name the one to add, as in add NAME --from FILE", text.Some(names, 12))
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

// differentServers names each server once. Two candidates are one server if their
// names are alike, or if different blocks give the same package or address.
func differentServers(found []candidate) (names []string) {
	generic := strings.NewReplacer("mcp", "", "server", "")
	stems, targets := make([]string, len(found)), make([]string, len(found))
	group := make([]int, len(found))
	for i, c := range found {
		summary := c.server.Launch.Summary()
		group[i], stems[i], targets[i] = i, generic.Replace(text.Letters(c.name)), cmp.Or(summary.Package, summary.URLHost)
		for j, other := range found[:i] {
			sameTarget := targets[i] != "" && targets[i] == targets[j] && targets[i] != "mcp-remote"
			unnamed := c.name == "" && c.err != nil || other.name == "" && other.err != nil
			if c.name != "" && c.name == other.name || unnamed || (c.block != other.block || c.name == "") && (sameTarget || stems[i] != "" && stems[i] == stems[j]) {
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
