package snippet

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// hidden is a secret in the inputs that fail. No message may repeat it.
const hidden = "Zq7hunterW9x"

// spell writes a server on one line. A secret variable ends in *, and an optional one in ?.
func spell(s Server) string {
	d := s.Launch.Unseal()
	parts := []string{s.Name + ":", string(d.Transport), strings.Join(append([]string{d.Command + d.URL}, d.Args...), "|")}
	for i, values := range []map[string]string{d.Env, d.Headers, d.Extra} {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			parts = append(parts, []string{"-e", "-H", "+"}[i]+" "+key+"="+values[key])
		}
	}
	if d.Cwd != "" {
		parts = append(parts, "in "+d.Cwd)
	}
	if s.Scope != "" {
		parts = append(parts, "@"+string(s.Scope))
	}
	for _, v := range s.Variables {
		parts = append(parts, "#"+v.Name+map[bool]string{true: "*"}[v.Secret]+map[bool]string{false: "?"}[v.Required])
	}
	return strings.Join(parts, " ")
}

// expect compares a result with want, which after ! is a part of the error.
func expect(t *testing.T, input string, s Server, err error, want string) {
	t.Helper()
	part, fails := strings.CutPrefix(want, "!")
	if said := fmt.Sprint(err, s.Name, s.Notes, s.Variables); strings.Contains(said, hidden) || strings.Contains(said, "\n") {
		t.Errorf("%s\nrepeats a value, or takes several lines: %s", input, said)
	}
	switch {
	case err != nil && (!fails || !strings.Contains(err.Error(), part)):
		t.Errorf("%s\n got error %v\nwant %s", input, err, want)
	case err == nil && spell(s) != want:
		t.Errorf("%s\n got %s\nwant %s", input, spell(s), want)
	}
}
