package main

import (
	"strings"
	"testing"

	"capscout/src/internal/catalog"
)

func TestEachAnswerOfTheClientGetsItsVerdict(t *testing.T) {
	server := catalog.Server{Entry: catalog.Entry{Command: "npx", Args: []string{"-y", "@example/mcp@1.9.0"}}}
	for _, c := range []struct {
		answer, verdict string
		sound           bool
	}{
		{`{"version": "1.9.0", "versions": ["1.8.0", "1.9.0"]}`, "newest", true},
		{`[{"version": "1.9.0", "versions": ["1.9.0", "1.9.1", "1.10.0", "2.0.0-rc.1"]}]`, "newer: 1.10.0, 1.9.1", true},
		{`{"version": "1.9.0", "deprecated": "use another"}`, "FAIL: deprecated: use another", false},
		{`{"error": {"code": "E404"}}`, "FAIL: not served (E404)", false},
	} {
		var out strings.Builder
		sound := checkPins(&out, catalog.Servers{server, server}, func(string) ([]byte, error) { return []byte(c.answer), nil })
		if got := strings.Join(strings.Fields(out.String()), " "); sound != c.sound || got != "@example/mcp@1.9.0 "+c.verdict {
			t.Errorf("%s gave %q, sound: %t", c.answer, got, sound)
		}
	}
}
