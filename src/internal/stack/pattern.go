package stack

import "strings"

// pattern is one entry of a list of signals in the catalog.
type pattern struct {
	technology string
	parts      []string // the text between its stars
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
			p.parts = strings.Split(name, "*")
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
			if edges.allow(name) && ps.globs[i].matches(name) {
				found = append(found, ps.globs[i])
			}
		}
	}
	return found
}

func (ps *patterns) match(names ...string) bool { return len(ps.matching(names...)) > 0 }

// matches differs from path.Match in that a star spans slashes and brackets
// are plain text.
func (p *pattern) matches(name string) bool {
	first, last := p.parts[0], p.parts[len(p.parts)-1]
	if len(name) < len(first)+len(last) || !strings.HasPrefix(name, first) || !strings.HasSuffix(name, last) {
		return false
	}
	rest, found := name[len(first):len(name)-len(last)], true
	for _, part := range p.parts[1 : len(p.parts)-1] {
		if _, rest, found = strings.Cut(rest, part); !found {
			break
		}
	}
	return found
}
