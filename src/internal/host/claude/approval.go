package claude

import (
	"slices"

	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
)

// approvals are the user's answers about project servers, by name alone.
type approvals struct {
	rejected map[string]source.Node
	counted  consent // what the host goes by now
	written  consent // what it would go by in a trusted folder
}

type consent struct {
	all   bool
	names map[string]source.Node
}

func (c consent) covers(name string) bool { return c.all || c.names[name].Exists() }

func (r *reader) approvals() approvals {
	// Older versions kept the same keys in the state file.
	files := append(slices.Clone(r.settings), settingsFile{inventory.Local, r.state().project})
	a := approvals{rejected: files.names("disabledMcpjsonServers"), written: consentIn(files)}
	if a.counted = a.written; !r.state().trusted() {
		a.counted = consentIn(files.only(settingsFile.outsideRepository))
	}
	return a
}

func consentIn(files settings) consent {
	return consent{files.scalar("enableAllProjectMcpServers").IsTrue(), files.names("enabledMcpjsonServers")}
}

// awaited says what a project server still waits for, if anything.
func (a approvals) awaited(name string) diag.Fault {
	switch {
	case a.counted.covers(name):
		return diag.Fault{}
	case a.written.covers(name):
		return diag.Fault{Cause: "its approval counts only once this folder is trusted", Advice: "start claude here and trust it"}
	}
	return diag.Fault{Cause: "not approved yet", Advice: "Claude Code asks at its next start"}
}

// unattended reports a session with nobody to ask (claude -p), which starts a
// project's servers without approval.
func (r *reader) unattended() bool {
	return r.Setting(marker) != "" && r.Setting("CLAUDE_CODE_SESSION_ATTENDED") == "0"
}
