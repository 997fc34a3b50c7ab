//go:build e2e

package e2e

import (
	"crypto/rand"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// Terminal is a program on a tmux server of its own, which ends with the test.
type Terminal struct {
	w      *World
	socket string
}

func (w *World) Terminal(program string, args ...string) *Terminal {
	w.t.Helper()
	term := &Terminal{w, w.Root + "/tmp/tmux-" + rand.Text()[:6]}
	// The pane outlives its program, so that a failure can show the last screen.
	term.tmux(append([]string{"set-option", "-g", "remain-on-exit", "on", ";",
		"new-session", "-d", "-x", "160", "-y", "100", "env", program}, args...)...)
	w.t.Cleanup(func() {
		if w.t.Failed() {
			screen, _ := exec.Command("tmux", "-u", "-S", term.socket, "capture-pane", "-p").Output()
			w.t.Logf("the screen:\n%s", strings.TrimSpace(string(screen)))
		}
		_ = exec.Command("tmux", "-S", term.socket, "kill-server").Run()
	})
	return term
}

// Interactive starts Claude Code's UI in a trusted project, and waits for its
// prompt. It is in manual mode, where everything not allowed raises a dialog.
func (w *World) Interactive(flags ...string) *Terminal {
	w.t.Helper()
	w.Trust()
	term := w.Terminal("claude", append([]string{"--permission-mode", "manual"}, flags...)...)
	term.Wait("❯")
	return term
}

func (term *Terminal) tmux(args ...string) string {
	term.w.t.Helper()
	return term.w.Must("tmux", append([]string{"-u", "-f", "/dev/null", "-S", term.socket}, args...)...)
}

func (term *Terminal) Screen() string {
	term.w.t.Helper()
	return term.tmux("capture-pane", "-p", "-J")
}

// Resize narrows the terminal, and waits for Claude Code to redraw its rules.
func (term *Terminal) Resize(columns int) {
	term.w.t.Helper()
	term.tmux("resize-window", "-x", strconv.Itoa(columns))
	term.Wait("\n" + strings.Repeat("─", columns) + "\n")
}

// Wait waits until the screen shows one of texts, and returns the screen.
func (term *Terminal) Wait(texts ...string) (screen string) {
	term.w.t.Helper()
	Eventually(term.w.t, strings.Join(texts, " or ")+" on the screen", func() bool {
		screen = term.Screen()
		for _, text := range texts {
			if strings.Contains(screen, text) {
				return true
			}
		}
		return false
	})
	return screen
}

// Press sends keys by tmux's names, such as Enter, Down and Escape.
func (term *Terminal) Press(keys ...string) {
	term.w.t.Helper()
	for _, key := range keys {
		time.Sleep(time.Second) // Claude Code drops a key that comes as a dialog opens
		term.tmux("send-keys", key)
	}
}

// Submit types a line and enters it.
func (term *Terminal) Submit(line string) {
	term.w.t.Helper()
	time.Sleep(time.Second)
	term.tmux("send-keys", "-l", line)
	term.Wait(line)
	term.Press("Enter")
}

// Exit ends Claude Code's session, and waits until its process has gone.
func (term *Terminal) Exit() {
	term.w.t.Helper()
	term.Submit("/exit")
	Eventually(term.w.t, "the session to end", func() bool { return strings.HasPrefix(term.tmux("display-message", "-p", "#{pane_dead}"), "1") })
}
