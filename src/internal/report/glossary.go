package report

import (
	"strings"

	"github.com/rivo/uniseg"

	"capscout/src/internal/text"
)

// widestTerm keeps one long name from squeezing every definition.
const widestTerm = 26

// Term is a name with the paragraphs that go beside it.
type Term struct {
	Name       Cell
	Paragraphs []Cell
	MaxLines   int // of the first paragraph, on a terminal; 0 for all
}

// Glossary aligns paragraphs beside their terms. Unlike a table it never runs
// past the terminal's edge, so nothing in it should be meant for pasting.
func (p *Page) Glossary(indent int, terms []Term) {
	limit := widestTerm
	if p.Width > 0 {
		limit = min(limit, p.Width/3)
	}
	width := 0
	for _, term := range terms {
		width = max(width, min(uniseg.StringWidth(text.Printable(term.Name.Text)), limit))
	}
	for _, term := range terms {
		p.term(indent, indent+width+2, term)
	}
}

func (p *Page) term(indent, column int, term Term) {
	var lines []string
	for i, paragraph := range term.Paragraphs {
		fitted := p.fit(paragraph.Text, column)
		if i == 0 && term.MaxLines > 0 && len(fitted) > term.MaxLines {
			fitted = fitted[:term.MaxLines]
			last := &fitted[term.MaxLines-1]
			*last = p.fit(*last, column+1)[0] + "…"
		}
		for _, line := range fitted {
			lines = append(lines, p.paint(paragraph.Style, line))
		}
	}
	name := text.Printable(term.Name.Text)
	if gap := column - indent - uniseg.StringWidth(name); gap >= 2 && len(lines) > 0 {
		p.line(indent, p.paint(term.Name.Style, name)+strings.Repeat(" ", gap)+lines[0])
		lines = lines[1:]
	} else {
		for _, line := range p.fit(name, indent) {
			p.line(indent, p.paint(term.Name.Style, line))
		}
	}
	for _, line := range lines {
		p.line(column, line)
	}
}

// fit is wrap that also breaks inside a word, as it must for a long URL or a
// script that has no spaces. An empty paragraph has no lines.
func (p *Page) fit(paragraph string, indent int) []string {
	var lines []string
	for _, line := range p.wrap(text.Printable(paragraph), indent) {
		start, used := 0, 0
		for characters := uniseg.NewGraphemes(line); p.Width > 0 && characters.Next(); {
			if used += characters.Width(); used > p.Width-indent && used > characters.Width() {
				end, _ := characters.Positions()
				lines, start, used = append(lines, line[start:end]), end, characters.Width()
			}
		}
		if line != "" {
			lines = append(lines, line[start:])
		}
	}
	return lines
}
