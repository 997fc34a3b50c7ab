package scan

import (
	"strings"

	"capscout/src/internal/source"
)

// ReadEnvFile returns the variables in a .env file, and none if it cannot be read.
func ReadEnvFile(path string) map[string]string {
	content, _ := source.Text(path) // often a Python environment's folder
	return ParseEnvFile(content)
}

// ParseEnvFile reads NAME=value lines. A quoted value may span lines.
func ParseEnvFile(content string) map[string]string {
	variables := map[string]string{}
	for content != "" {
		line, rest, _ := strings.Cut(content, "\n")
		name, value, assigns := strings.Cut(line, "=")
		if name = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(name), "export ")); assigns && !strings.HasPrefix(name, "#") {
			value = strings.TrimLeft(value, " \t")
			bare, _, _ := strings.Cut(value, "#")
			variables[name] = strings.TrimSpace(bare)
			if strings.IndexAny(value, "\"'`") == 0 {
				if quoted, after, closed := strings.Cut(content[len(line)-len(value)+1:], value[:1]); closed {
					variables[name] = quoted
					_, rest, _ = strings.Cut(after, "\n")
				}
			}
		}
		content = rest
	}
	return variables
}
