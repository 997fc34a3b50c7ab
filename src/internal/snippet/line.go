package snippet

import (
	"strings"

	"capscout/src/internal/launch"
)

// Line is the words of `claude mcp add`, but for its scope, as a kong grammar.
// The add command embeds it.
type Line struct {
	Name  string   `arg:"" help:"A catalog id, a name in the MCP registry, or the name to give the server." optional:""`
	Words []string `arg:"" help:"Its URL, or after -- its command and arguments." name:"command" optional:""`

	Env       []string `effects:"none" help:"Give it a variable. Without a value, secret set asks for that later." placeholder:"KEY[=VALUE]" sep:"none" short:"e"`
	Header    []string `effects:"none" help:"Send this header." placeholder:"'KEY: VALUE'" sep:"none" short:"H"`
	Transport string   `effects:"none" help:"stdio, http or sse." placeholder:"KIND" short:"t"`
}

// DescribesServer reports whether the line has more than a name.
func (l Line) DescribesServer() bool {
	return len(l.Words)+len(l.Env)+len(l.Header)+len(l.Transport) > 0
}

// Server returns the server that the line describes.
func (l Line) Server() (Server, error) {
	d := launch.Definition{Transport: launch.Stdio, Env: map[string]string{}, Headers: map[string]string{}}
	for _, pair := range l.Env {
		key, value, given := strings.Cut(pair, "=")
		if d.Env[key] = value; !given {
			d.Env[key] = "${" + key + "}"
		}
	}
	for _, pair := range l.Header {
		key, value, _ := strings.Cut(pair, ":")
		d.Headers[key] = strings.TrimSpace(value)
	}
	if len(l.Words) == 1 && strings.Contains(l.Words[0], "://") {
		d.Transport, d.URL = launch.HTTP, l.Words[0]
	} else if len(l.Words) > 0 {
		d.Command, d.Args = l.Words[0], l.Words[1:]
	}
	return Server{Name: l.Name, Launch: launch.New(d)}, nil
}
