package launch

import (
	"cmp"
	"net/netip"
	"strings"

	"capscout/src/internal/machine"
)

// PlainTextHost returns the host that the entry reaches without encryption, by
// its own URL or through a bridge. Loopback does not count.
func (s Spec) PlainTextHost(env Environment) (string, bool) {
	d := s.Expand(env)
	addresses := []string{d.URL}
	if pkg, _ := s.Package(); pkg.Name == "mcp-remote" || pkg.Name == "mcp-proxy" || pkg.Name == "supergateway" {
		addresses = d.Args
	}
	for _, address := range addresses {
		u := New(Definition{URL: address}).url()
		if (u.Scheme == "http" || u.Scheme == "ws") && !isLoopback(strings.ToLower(u.Hostname())) {
			return u.Hostname(), true
		}
	}
	return "", false
}

func isLoopback(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsUnspecified()
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// CanStart reports whether a stdio entry's program is there, on the PATH that
// the server would be given.
func (s Spec) CanStart(m machine.Machine) bool {
	d := s.Expand(m)
	if path := cmp.Or(d.Env["PATH"], d.Supplied["PATH"]); path != "" {
		m.Environ = append([]string{"PATH=" + path}, m.Environ...)
	}
	m.Dir = cmp.Or(m.Abs(d.Cwd), m.Dir)
	return m.HasTool(d.Command)
}
