package report

import (
	"cmp"
	"fmt"
	"strings"

	"capscout/src/internal/doctor"
	"capscout/src/internal/text"
)

// Doctor lists findings, worst first. A clean setup is one line.
func (p *Page) Doctor(result doctor.Report) {
	checked := text.Count(result.Checked, result.Host.Title()+" server")
	caveat := fmt.Sprintf("Advisories are as of %s; %s.", result.AdvisoryDate, result.Caveat)
	if len(result.Findings) == 0 {
		p.Text(0, "No problems found in "+checked+". "+caveat)
		return
	}
	styles := map[doctor.Severity]Style{doctor.Error: Bad, doctor.Warning: Notice}
	for _, finding := range result.Findings {
		place := fmt.Sprintf("%s:%d:%d", p.Machine.Display(finding.Source), finding.Line, finding.Column)
		place = strings.TrimSuffix(strings.TrimSuffix(place, ":0"), ":0") // 0 is unknown
		p.Gap()
		p.Table(0, [][]Cell{{{string(finding.Severity), styles[finding.Severity]}, {finding.Rule, Strong}, {Text: cmp.Or(text.Name(finding.Server), "-")}, {place, Faint}}})
		p.Text(2, finding.Message)
		// Advice is a sentence; a command has no full stop, and must not wrap.
		if strings.HasSuffix(finding.Fix, ".") {
			p.Text(2, "Fix: "+finding.Fix)
		} else {
			p.Verbatim(2, Normal, "Fix: "+finding.Fix)
		}
	}
	p.Gap()
	p.Text(0, fmt.Sprintf("%s, %s and %s in %s. %s", text.Count(result.Count(doctor.Error), "error"),
		text.Count(result.Count(doctor.Warning), "warning"), text.Count(result.Count(doctor.Info), "note"), checked, caveat))
}
