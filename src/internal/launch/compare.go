package launch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"capscout/src/internal/text"
)

// ChangedSites returns the sites at which other has another value, or has one and
// this entry has none. It reports false if they differ in more than that.
func (s Spec) ChangedSites(other Spec) (sites []Site, onlyThose bool) {
	d, after := s.Unseal(), other.definition()
	if d.Transport != after.Transport || len(d.Args) != len(after.Args) {
		return nil, false
	}
	for _, site := range after.sites() {
		if d.At(site) != after.At(site) {
			d.Put(site, after.At(site))
			sites = append(sites, site)
		}
	}
	return sites, New(d).Fingerprint() == other.Fingerprint()
}

// ChangeTo says how another entry differs, in words that may be shown, such as
// "it runs notes@2.0.0 in place of notes@1.0.0". It is empty for equal ones.
func (s Spec) ChangeTo(other Spec) string {
	before, after := s.definition(), other.definition()
	var changes, places []string
	if was, is := s.Summary().String(), other.Summary().String(); was != is {
		changes = append(changes, fmt.Sprintf("it runs %s in place of %s", text.Name(cmp.Or(is, "something else")), text.Name(cmp.Or(was, "another"))))
	}
	var mainArgument = -1
	if main := other.line().Main; main != nil && len(changes) > 0 {
		mainArgument = main.Word.Arg
	}
	for _, site := range slices.Concat(after.sites(), before.sites()) {
		isTold := site.Part == Argument && site.Index == mainArgument
		if place := site.String(); before.At(site) != after.At(site) && !isTold && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	if before.Transport != after.Transport || !maps.Equal(before.Extra, after.Extra) {
		places = append(places, "its other keys")
	}
	if len(places) > 0 {
		changes = append(changes, "it differs in "+text.Some(places, 4))
	}
	return strings.Join(changes, ", and ")
}
