package machine

import (
	"cmp"
	"os"

	"capscout/src/internal/text"
)

// Host is an agent CLI.
type Host string

// The hosts that capscout reads.
const (
	Claude   Host = "claude"
	Codex    Host = "codex"
	Gemini   Host = "gemini"
	Copilot  Host = "copilot"
	OpenCode Host = "opencode"
)

// Hosts lists every host, in the order that reports use.
func Hosts() []Host { return []Host{Claude, Codex, Gemini, Copilot, OpenCode} }

// Title is the host's name as its makers write it.
func (h Host) Title() string {
	return map[Host]string{Claude: "Claude Code", Codex: "Codex", Gemini: "Gemini CLI", Copilot: "Copilot CLI", OpenCode: "OpenCode"}[h]
}

// RunningHost returns the host whose shell or hook started this process; there
// is none in a plain terminal. Hosts started from one another leave several
// markers, and the first one here wins. CLAUDE_PROJECT_DIR is no marker,
// because Gemini and Copilot set it too.
func (m Machine) RunningHost() (Host, bool) {
	for _, marker := range []struct {
		variable string
		host     Host
	}{
		{"CLAUDECODE", Claude},
		{"CODEX_THREAD_ID", Codex},
		{"CODEX_SESSION_ID", Codex},
		{"CODEX_SANDBOX_NETWORK_DISABLED", Codex},
		{"GEMINI_CLI", Gemini},
		{"GEMINI_SESSION_ID", Gemini},
		{"COPILOT_CLI", Copilot},
		{"COPILOT_AGENT_SESSION_ID", Copilot},
		{"OPENCODE", OpenCode},
	} {
		if m.Setting(marker.variable) != "" {
			return marker.host, true
		}
	}
	return "", false
}

// InClaudeSession reports whether the reader is in Claude Code, where slash
// commands work.
func (m Machine) InClaudeSession() bool {
	host, _ := m.RunningHost()
	return host == Claude
}

// SessionID is the running Claude Code session's id, or empty.
func (m Machine) SessionID() string { return m.Setting("CLAUDE_CODE_SESSION_ID") }

// Unattended reports a Claude Code session with nobody to ask (claude -p),
// which starts project servers without approval.
func (m Machine) Unattended() bool {
	return m.InClaudeSession() && m.Setting("CLAUDE_CODE_SESSION_ATTENDED") == "0"
}

// Self is the path that starts capscout: the launcher, which names itself in
// CAPSCOUT_LAUNCHER, or else this binary.
func (m Machine) Self() string {
	binary, _ := os.Executable() // on failure the bare name is the best guess
	return cmp.Or(m.Setting("CAPSCOUT_LAUNCHER"), binary, "capscout")
}

// Command returns a capscout call that can be pasted where this process ran.
func (m Machine) Command(args ...string) string {
	program := m.Self()
	if onPath, found := m.LookPath("capscout"); found && SameFile(onPath, program) {
		program = "capscout"
	}
	words := append([]string{program}, args...)
	if m.moved {
		words = append(words, "-C", m.Dir)
	}
	return text.Shell(words...)
}

// Remedy returns what the reader should run: the slash command in a Claude
// Code session, the capscout call with args anywhere else.
func (m Machine) Remedy(slashCommand string, args ...string) string {
	if m.InClaudeSession() {
		return slashCommand
	}
	return m.Command(args...)
}

// SameFile reports whether two paths lead to one existing file.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
