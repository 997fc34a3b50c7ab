package claude

import (
	"slices"
	"strings"
	"testing"
)

const deltaLine = `{"attachment":{"type":"deferred_tools_delta","addedNames":["mcp__a__b"]}}` + "\n"

func FuzzTranscriptSurvivesAnyEarlierLines(f *testing.F) {
	f.Add(`{"attachment":{"type":"deferred_tools_delta","removedNames":["mcp__a__b"],"failedMcpServers":[1,{"name":{}}]}}`)
	f.Add(`{"type":"api-request-shape","shape":{"tools":[{"name":`)
	f.Add(`{"attachment":{"type":"prompt_snapshot","tools":7}}`)
	f.Fuzz(func(t *testing.T, earlier string) {
		if names := readTranscript(strings.NewReader(earlier + "\n" + deltaLine)).Names; !slices.Contains(names, "mcp__a__b") {
			t.Errorf("got %q", names)
		}
	})
}

func BenchmarkReadTranscript(b *testing.B) {
	turn := `{"type":"user","message":{"content":"` + strings.Repeat(`some \"quoted\" words, `, 200) + `"}}` + "\n"
	transcript := deltaLine + strings.Repeat(turn, 4000)
	b.SetBytes(int64(len(transcript)))
	for b.Loop() {
		readTranscript(strings.NewReader(transcript))
	}
}

func TestAListAfterAnOverlongLineIsRead(t *testing.T) {
	const list = `{"attachment":{"type":"deferred_tools_delta","addedNames":["mcp__a__x"]}}`
	if got := readTranscript(strings.NewReader(strings.Repeat("x", maxTranscriptLine+1<<20) + "\n" + list + "\n")).Names; len(got) != 1 {
		t.Errorf("got %q", got)
	}
}
