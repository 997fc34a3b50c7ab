package stack

import (
	"strings"

	"github.com/tidwall/match"
)

// pattern is one entry of a list of signals in the catalog.
type pattern struct {
	technology string
	glob       string // a star spans slashes, and brackets are plain text
	excludes   bool
	weak       bool
}

// patterns finds those that match a name. Most are plain, and cost one look-up.
type patterns struct {
	plain map[string][]pattern
	globs []pattern
	edges []edges // of each glob
}

// edges is the bytes that a glob starts and ends with. Every file's name meets
// every marker's glob, and comparing these first rules most out.
type edges struct{ first, last byte }

func (e edges) allow(name string) bool {
	return (e.first == name[0] || e.first == '*') && (e.last == name[len(name)-1] || e.last == '*')
}

func (ps *patterns) add(technology, list string) {
	for entry := range strings.FieldsSeq(list) {
		name := strings.TrimLeft(entry, "!?")
		p := pattern{technology: technology, excludes: entry[0] == '!', weak: entry[0] == '?'}
		if strings.Contains(name, "*") {
			p.glob = name
			ps.globs = append(ps.globs, p)
			ps.edges = append(ps.edges, edges{name[0], name[len(name)-1]})
			continue
		}
		if ps.plain == nil {
			ps.plain = map[string][]pattern{}
		}
		ps.plain[name] = append(ps.plain[name], p)
	}
}

func parsePatterns(list string) *patterns {
	var ps patterns
	ps.add("", list)
	return &ps
}

func (ps *patterns) matching(names ...string) []pattern {
	var found []pattern
	for _, name := range names {
		if name == "" {
			continue
		}
		found = append(found, ps.plain[name]...)
		for i, edges := range ps.edges {
			if edges.allow(name) && match.Match(name, ps.globs[i].glob) {
				found = append(found, ps.globs[i])
			}
		}
	}
	return found
}

func (ps *patterns) match(names ...string) bool { return len(ps.matching(names...)) > 0 }
