package catalog

import "strings"

// RiskNote says in one line how far to trust the server, and what its entry
// cannot guard against.
func (s Server) RiskNote() string {
	clauses := []string{s.trust()}
	if s.Entry.Hosted() {
		clauses = append(clauses, "hosted, so it cannot be pinned and may change at any time")
	}
	switch s.Access {
	case ReadOnly:
	case ReadWrite:
		clauses = append(clauses, "no read-only mode")
	default:
		clauses = append(clauses, "no read-only mode is known")
	}
	clauses = append(clauses, s.Caveats...)
	switch {
	case s.UserDefined:
		clauses = append(clauses, "from your servers.toml, not checked by capscout")
	case s.Evidence.Kind != Started:
		clauses = append(clauses, "only read about, not tested")
	}
	return strings.Join(clauses, "; ") + "."
}

func (s Server) trust() string {
	switch {
	case s.Risk == HighRisk:
		return "Unverified: audit the source first"
	case s.Evidence.Kind == ThirdPartyWord:
		return "The vendor's own on third-party word alone: confirm that with the vendor"
	case s.Risk == MediumRisk && s.Entry.Hosted():
		return "A community server: check who runs it"
	case s.Risk == MediumRisk:
		return "A community server: stay pinned"
	case s.Entry.Hosted():
		return "The vendor's own"
	}
	return "The vendor's own: review the changelog before updating"
}
