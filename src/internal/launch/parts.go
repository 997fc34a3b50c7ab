package launch

import "capscout/src/internal/cmdline"

// This file opens an entry to the checks of package startup. What it returns may
// be a secret.

// Commands returns each simple command of the launch line.
func (s Spec) Commands() []cmdline.Command { return s.line().Commands }

// Sites lists the entry's sites in a fixed order.
func (d *Definition) Sites() []Site { return d.sites() }

// FlagAt returns the flag whose value a site would hold.
func (d *Definition) FlagAt(site Site) string { return d.flagAt(site) }

// IsBridge reports an entry that runs mcp-remote or its like.
func (s Spec) IsBridge() bool {
	pkg, _ := s.Package()
	return isBridge(pkg)
}

// IsInterpreter reports a program that runs the script or the text that it is given.
func IsInterpreter(program string) bool { return isInterpreter(program) }

// IsScript reports a path with the ending of a script.
func IsScript(path string) bool { return isScript(path) }

// IsLoopback reports a host's name or address that means this machine.
func IsLoopback(host string) bool { return isLoopback(host) }
