package startup

import (
	"slices"
	"strings"

	"capscout/src/internal/launch"
	"capscout/src/internal/secret"
	"capscout/src/internal/text"
)

// padding reports white space that was pasted along with a credential, a URL, a
// header or a command. Other values, such as a separator, may be meant to have it.
func (c *check) padding() {
	const fault = "has white space (a space or a line break) at its start or end"
	rule := LaunchLine
	if c.d.Transport != launch.Stdio {
		rule = MalformedRequest
	}
	for _, v := range c.values {
		isExact := v.Part != launch.Argument && v.Part != launch.Variable || text.Listed("--header -H", v.name) || isCredentialOrURL(v.name, v.text)
		if isExact && isPadded(v.text) && !v.isCode && !c.blamed[v.Site] && (v.Part != launch.Program || !c.host.Spawn.SplitsCommand) {
			c.blame(v.Site, rule, "%s, which can be taken for part of the value", fault).advise("Take that out.").rewrite("trims "+place(v.Site), v.Site, strings.TrimSpace(v.text))
		}
	}
	for _, name := range c.server.Variables {
		if setting, _ := c.m.LookupEnv(name); !c.anyMachine && isPadded(setting) && isCredentialOrURL(name, setting) && !slices.Contains(c.given.Withheld, name) {
			c.report(MissingEnv, "It uses %s, whose value here %s", name, fault).advise("Take that out where " + name + " is set, and restart " + c.host.Title + ".")
		}
	}
}

// isPadded passes over a text of several lines, such as a PEM key, which ends in a line break.
func isPadded(s string) bool {
	trimmed := strings.TrimSpace(s)
	return trimmed != s && trimmed != "" && !strings.Contains(trimmed, "\n")
}

func isCredentialOrURL(name, s string) bool {
	if !isPadded(s) { // spares most values the patterns
		return false
	}
	s = strings.TrimSpace(s)
	return secret.NamesSecret(name) || secret.NamesConnection(name) || secret.IsCredential(name, s) ||
		!strings.Contains(s, " ") && (strings.Contains(s, "://") || secret.NamesSecret(s) && strings.ContainsAny(s, "$={") || strings.HasSuffix(strings.ToLower(name), "url"))
}
