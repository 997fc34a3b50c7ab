// Package report turns results into text and Markdown for people.
package report

import (
	"strings"

	"github.com/rivo/uniseg"

	"capscout/src/internal/diag"
	"capscout/src/internal/machine"
	"capscout/src/internal/text"
)

// Style is how a stretch of text is coloured on a terminal.
type Style string

// The styles, as ANSI attributes.
const (
	Normal Style = ""
	Strong Style = "1"
	Faint  Style = "2"
	Bad    Style = "31"
	Good   Style = "32"
	Notice Style = "33"
)

// Cell is one piece of a table row.
type Cell struct {
	Text  string
	Style Style
}

// Page collects text for a terminal or a pipe. Every method escapes control
// characters, so callers may pass what they read from files.
type Page struct {
	Machine machine.Machine // for short paths
	Caller  diag.Caller     // for commands
	Width   int             // of the terminal; 0 when piped, and then nothing wraps
	Colour  bool

	out strings.Builder
}

// narrowestColumn is the least room worth wrapping text into.
const narrowestColumn = 24

func (p *Page) String() string { return p.out.String() }

// Gap leaves one blank line, except at the top.
func (p *Page) Gap() {
	if p.out.Len() > 0 && !strings.HasSuffix(p.out.String(), "\n\n") {
		p.out.WriteByte('\n')
	}
}

// Heading starts a section.
func (p *Page) Heading(title string) {
	p.Gap()
	p.Styled(0, Strong, title)
}

// Text adds a paragraph, wrapped to the terminal.
func (p *Page) Text(indent int, paragraph string) { p.Styled(indent, Normal, paragraph) }

// Styled is Text in a style.
func (p *Page) Styled(indent int, style Style, paragraph string) {
	for _, line := range p.wrap(text.Printable(paragraph), indent) {
		p.line(indent, p.paint(style, line))
	}
}

// Verbatim adds lines that are never wrapped: a command to paste, or a file.
func (p *Page) Verbatim(indent int, style Style, lines string) {
	for line := range strings.Lines(lines) {
		p.line(indent, p.paint(style, text.Printable(strings.TrimRight(line, "\r\n"))))
	}
}

// Table aligns rows in columns. A row's last cell wraps, and moves to a line of
// its own when the others leave it no room.
func (p *Page) Table(indent int, rows [][]Cell) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(text.Printable(cell.Text))+2)
		}
	}
	for _, row := range rows {
		p.row(indent, widths, row)
	}
}

func (p *Page) row(indent int, widths []int, row []Cell) {
	lead, column, last := "", indent, row[len(row)-1]
	for i, cell := range row[:len(row)-1] {
		content := text.Printable(cell.Text)
		lead += p.paint(cell.Style, content) + strings.Repeat(" ", widths[i]-uniseg.StringWidth(content))
		column += widths[i]
	}
	content := text.Printable(last.Text)
	if room := p.Width - column; p.Width > 0 && room < min(narrowestColumn, uniseg.StringWidth(content)) {
		p.line(indent, lead)
		p.Styled(indent+4, last.Style, content)
		return
	}
	for _, line := range p.wrap(content, column) {
		p.line(indent, lead+p.paint(last.Style, line))
		lead = strings.Repeat(" ", column-indent)
	}
}

// wrap breaks at spaces only, so that a path or a name can still be copied.
func (p *Page) wrap(paragraph string, indent int) []string {
	if p.Width == 0 {
		return []string{paragraph}
	}
	lines := []string{""}
	for word := range strings.FieldsSeq(paragraph) {
		switch last := &lines[len(lines)-1]; {
		case *last == "":
			*last = word
		case uniseg.StringWidth(*last+" "+word) <= p.Width-indent:
			*last += " " + word
		default:
			lines = append(lines, word)
		}
	}
	return lines
}

func (p *Page) line(indent int, content string) {
	p.out.WriteString(strings.TrimRight(strings.Repeat(" ", indent)+content, " ") + "\n")
}

func (p *Page) paint(style Style, content string) string {
	if !p.Colour || style == Normal || content == "" {
		return content
	}
	return "\x1b[" + string(style) + "m" + content + "\x1b[0m"
}
