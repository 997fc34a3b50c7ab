package scan

import (
	"maps"
	"strings"
	"testing"
)

func TestEnvFilesReadAsDotenvDoes(t *testing.T) {
	got := ParseEnvFile("# A=no\r\nexport A = bare # note\r\nB='x # y'\nKEY=\"one\nC=inside\"\nOPEN=\"never closed\nEMPTY=\nstray")
	want := map[string]string{"A": "bare", "B": "x # y", "KEY": "one\nC=inside", "OPEN": `"never closed`, "EMPTY": ""}
	if !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzEnvFile(f *testing.F) {
	f.Add("export A='1' # c\nB=\"x\ny\"\nC=")
	f.Fuzz(func(t *testing.T, content string) {
		for name, value := range ParseEnvFile(content) {
			if !strings.Contains(content, name) || !strings.Contains(content, value) {
				t.Errorf("%q=%q is not in the file", name, value)
			}
		}
	})
}
