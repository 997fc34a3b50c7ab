package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"capscout/src/internal/doctor"
	"capscout/src/internal/text"
)

// Doctor lists findings, worst first. A clean setup is one line.
func (p *Page) Doctor(result doctor.Report) {
	checked := text.Count(result.Checked, hostTitle(result.Host)+" server")
	if result.Host == doctor.AllHosts {
		checked = text.Count(result.Checked, "server") + " of " + strings.Join(result.Hosts, ", ")
	}
	caveat := fmt.Sprintf("Advisories are as of %s; %s.", result.AdvisoryDate, result.Caveat)
	if len(result.Findings) == 0 {
		p.Text(0, "No problems found in "+checked+". "+caveat)
		return
	}
	styles := map[doctor.Severity]Style{doctor.Error: Bad, doctor.Warning: Notice}
	for _, finding := range result.Findings {
		place := []string{p.Machine.Display(finding.Source)}
		for _, number := range []int{finding.Line, finding.Column} {
			if number > 0 {
				place = append(place, strconv.Itoa(number))
			}
		}
		p.Gap()
		row := []Cell{{string(finding.Severity), styles[finding.Severity]}, {finding.Rule, Strong}, {Text: cmp.Or(text.Name(finding.Server), "-")}}
		if len(finding.Hosts) > 0 {
			row = append(row, Cell{Text: "in " + strings.Join(finding.Hosts, ", ")})
		}
		p.Table(0, [][]Cell{append(row, Cell{strings.Join(place, ":"), Faint})})
		p.Text(2, finding.Message)
		if finding.Fix.Command.IsZero() { // a command must not wrap
			p.Text(2, "Fix: "+finding.Fix.String())
		} else {
			p.Verbatim(2, Normal, "Fix: "+finding.Fix.String())
		}
	}
	p.Gap()
	p.Text(0, fmt.Sprintf("%s, %s and %s in %s. %s", text.Count(result.Count(doctor.Error), "error"),
		text.Count(result.Count(doctor.Warning), "warning"), text.Count(result.Count(doctor.Info), "note"), checked, caveat))
}
