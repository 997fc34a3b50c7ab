package match

import (
	"slices"
	"strings"

	"capscout/src/internal/inventory"
)

// server is the tools that come from one maker: those of an MCP server, or of
// one of the servers behind an aggregator.
type server struct {
	alias    string
	upstream string
	name     phrase // the alias, and the words that open every tool's name
	tools    []tool
	terms    map[int]string // every term in the tools' names, as first spelled
	evidence map[*field]evidence
}

type tool struct {
	inventory.Tool
	phrase
	prefix  span // words that it shares with all its siblings, or with the alias
	label   span // words that only name the server
	numbers span
}

// readServers takes a toolset apart by upstream server.
func (m *Matcher) readServers(source Source) []*server {
	var servers []*server
	byUpstream := map[string]*server{}
	for _, given := range source.Tools {
		t := tool{Tool: given, phrase: m.read(given.Name)}
		upstream := m.upstreamOf(t, source.Aggregator)
		if byUpstream[upstream] == nil {
			byUpstream[upstream] = &server{alias: source.Alias, upstream: upstream, terms: map[int]string{}, evidence: map[*field]evidence{}}
			servers = append(servers, byUpstream[upstream])
		}
		byUpstream[upstream].tools = append(byUpstream[upstream].tools, t)
	}
	for _, s := range servers {
		m.study(s, source.Maker)
	}
	return servers
}

// upstreamOf returns the server that an aggregator put before a tool's name.
// Most join the two with "__". For the others, it is a product or a strange
// word that opens the name.
func (m *Matcher) upstreamOf(t tool, aggregator bool) string {
	if i := strings.LastIndex(t.Name, "__"); i > 0 {
		return t.Name[:i]
	}
	if !aggregator || len(t.words) < 2 {
		return ""
	}
	opening := ^t.known & 1
	for _, at := range t.places(m.products, false) {
		if at&1 != 0 {
			opening |= at
		}
	}
	return t.spell(opening)
}

func (l *lexicon) study(s *server, maker string) {
	prefix := s.commonPrefix()
	s.name = l.read(strings.Join(append([]string{ownName(s.alias), maker, s.upstream}, prefix...), " "))
	for i := range s.tools {
		t := &s.tools[i]
		t.prefix = before(len(prefix))
		for position, word := range t.words {
			at := span(1) << position
			if slices.Contains(s.name.words, word) {
				t.prefix |= at & (t.prefix + 1) // only while the run from the start is unbroken
				t.label |= at &^ t.known
			}
			if isNumber(word) {
				t.numbers |= at
			}
		}
		for _, hit := range t.hits {
			if _, seen := s.terms[hit.term]; !seen {
				s.terms[hit.term] = t.spell(hit.at)
			}
		}
	}
}

// ownName drops what the host puts before a connector's name, which says
// nothing of what it does.
func ownName(alias string) string {
	return strings.TrimPrefix(inventory.ToolAlias(alias), "claude_ai_")
}

// commonPrefix returns the words that open every tool's name.
func (s *server) commonPrefix() []string {
	if len(s.tools) < 2 {
		return nil
	}
	prefix := s.tools[0].words
	for _, t := range s.tools {
		shared := 0
		for shared < min(len(prefix), len(t.words)-1) && prefix[shared] == t.words[shared] {
			shared++
		}
		prefix = prefix[:shared]
	}
	return prefix
}
