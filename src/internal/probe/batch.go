package probe

import "strings"

// batchLine is the command line by which Windows runs a script such as npx.cmd.
// os/exec quotes for programs, so cmd.exe would act on the & of a URL and split
// "Program Files".
func batchLine(script string, args []string) (line string, isBatch bool) {
	if lower := strings.ToLower(script); !strings.HasSuffix(lower, ".cmd") && !strings.HasSuffix(lower, ".bat") {
		return "", false
	}
	words := []string{`"` + script + `"`}
	for _, arg := range args {
		// Backslashes count double before a quote, and a quote is written twice.
		parts := strings.Split(arg, `"`)
		for i, part := range parts {
			parts[i] = part + part[len(strings.TrimRight(part, `\`)):]
		}
		// An empty slice of %cd% after each percent sign keeps %NAME% from expanding.
		words = append(words, `"`+strings.NewReplacer("%", "%%cd:~,%", "\r", " ", "\n", " ").Replace(strings.Join(parts, `""`))+`"`)
	}
	return `cmd.exe /e:on /v:off /d /s /c "` + strings.Join(words, " ") + `"`, true
}
