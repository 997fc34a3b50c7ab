//go:build unix

package probe

import (
	"os/exec"
	"syscall"
	"time"
)

const groupPoll = 10 * time.Millisecond

// startGroup starts command in a session of its own, where it cannot prompt on
// the terminal. end ends it and whatever it started.
func startGroup(command *exec.Cmd) (end func(), err error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return nil, err
	}
	group := -command.Process.Pid
	return func() {
		// Signalling fails once the group is empty: ESRCH, or on macOS EPERM.
		signal := syscall.SIGTERM
		for waited := time.Duration(0); syscall.Kill(group, signal) == nil; waited += groupPoll {
			if waited >= grace {
				_ = syscall.Kill(group, syscall.SIGKILL)
				return
			}
			signal = 0
			time.Sleep(groupPoll)
		}
	}, nil
}
