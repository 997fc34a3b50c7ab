package launch

import (
	"cmp"
	"net/netip"
	"strings"

	"capscout/src/internal/machine"
)

// Unencrypted reports whether the entry reaches another machine in plain text,
// by its own URL or through a bridge.
func (s Spec) Unencrypted(env Environment) bool {
	u := New(s.Unbridged().Expand(env)).url()
	return (u.Scheme == "http" || u.Scheme == "ws") && u.Host != "" && !isLoopback(strings.ToLower(u.Hostname()))
}

func isLoopback(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsUnspecified()
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// CommandIsPath reports whether the command names a file, so that PATH has no say.
func (s Spec) CommandIsPath() bool {
	first, _, _ := strings.Cut(s.definition().Command, " ")
	return strings.ContainsAny(first, `/\`)
}

// CommandIsLine reports whether arguments were written into the command, which
// hosts take whole for the program's name.
func (s Spec) CommandIsLine() bool {
	command := s.definition().Command
	return strings.Contains(command, " -") || strings.Contains(command, " ") && !s.CommandIsPath()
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
