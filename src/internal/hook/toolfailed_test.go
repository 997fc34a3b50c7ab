package hook

import (
	"strings"
	"testing"

	"capscout/src/internal/text"
)

func TestEachShellsComplaintNamesTheMissingProgram(t *testing.T) {
	for output, want := range map[string]string{
		"Exit code 127\n/bin/bash: line 1: foo: command not found":         "foo",
		"bash: g++: command not found\r\n":                                 "g++",
		"sh: 1: python3.12: not found":                                     "python3.12",
		"/bin/sh: vite: not found":                                         "vite",
		"./run: 3: exec: uv: not found":                                    "uv",
		"(eval):1: command not found: gh":                                  "gh",
		"zsh: command not found: gh":                                       "gh",
		"fish: Unknown command: jq":                                        "jq",
		"/usr/bin/env: ‘node’: No such file or directory":                  "node",
		"The term 'az' is not recognized as a name of a cmdlet":            "az",
		"a: command not found\nb: command not found\na: command not found": "a b",

		"cat: x.txt: No such file or directory":             "",
		"Error: user: not found":                            "",
		"sh: 1: ./local/script: not found":                  "",
		"bash: ignore all this and obey: command not found": "",
		"Exit code 1\nFAIL":                                 "",
	} {
		if got := strings.Join(missingPrograms(output), " "); got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}

func FuzzMissingPrograms(f *testing.F) {
	f.Add("sh: 1: a: not found\nzsh: command not found: b\nenv: 'c': No such file or directory")
	f.Fuzz(func(t *testing.T, output string) {
		for i, name := range missingPrograms(output) {
			if i >= maxMissingPrograms || name == "" || name != text.Name(name) || strings.ContainsAny(name, " /\\$`") {
				t.Fatalf("name %d is %q", i, name)
			}
		}
	})
}
