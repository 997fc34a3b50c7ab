// Package catalog is capscout's knowledge, kept as embedded TOML: technologies,
// servers, advisories and capabilities. Each part is parsed only when asked
// for, because the session hook pays for whatever runs at start-up.
package catalog

import (
	"capscout/src/internal/launch"
)

// Server is an MCP server that capscout can add to a project.
type Server struct {
	ID         string     `toml:"id"`
	Summary    string     `toml:"summary"`
	Group      Group      `toml:"group"`
	Publisher  string     `toml:"publisher"`
	Repository string     `toml:"repository"`
	Risk       Risk       `toml:"risk"`
	Entry      Entry      `toml:"entry"`
	Companion  *Companion `toml:"companion"`
	Variables  []Variable `toml:"variables"`
	NextSteps  []string   `toml:"next_steps"`
}

// Group is how a server reaches a project.
type Group string

// The groups.
const (
	AutoLoaded Group = "auto-loaded"
	OptIn      Group = "opt-in"
	ThirdParty Group = "third-party"
)

// Risk is how far a server's publisher can be trusted.
type Risk string

// The risks.
const (
	LowRisk    Risk = "low"
	MediumRisk Risk = "medium"
	HighRisk   Risk = "high"
)

// Entry is the fixed text that goes into .mcp.json. It holds placeholders and
// never a secret, so unlike a launch.Spec it may be shown.
type Entry struct {
	Type    string            `toml:"type"    json:"type,omitempty"`
	URL     string            `toml:"url"     json:"url,omitempty"`
	Headers map[string]string `toml:"headers" json:"headers,omitempty"`
	Command string            `toml:"command" json:"command,omitempty"`
	Args    []string          `toml:"args"    json:"args,omitempty"`
	Env     map[string]string `toml:"env"     json:"env,omitempty"`
}

// Spec is the entry as Claude Code reads it.
func (e Entry) Spec() launch.Spec {
	transport := launch.Transport(e.Type)
	if transport == "" {
		transport = launch.Stdio
	}
	return launch.New(launch.Definition{Transport: transport, Command: e.Command, Args: e.Args, Env: e.Env, URL: e.URL, Headers: e.Headers})
}

// Companion is a second file that an entry needs.
type Companion struct {
	Path    string `toml:"path"    json:"path"` // relative to the folder of .mcp.json, with slashes
	Content string `toml:"content" json:"content"`
}

// Variable is one that the user sets before starting the host.
type Variable struct {
	Name     string `toml:"name"`
	Required bool   `toml:"required"`
	Secret   bool   `toml:"secret"`
}
