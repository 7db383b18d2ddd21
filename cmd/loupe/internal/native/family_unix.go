//go:build unix

package native

import (
	"os"
	"syscall"
)

// apart gives a child a session of its own. It then has no terminal to write to,
// and what it starts can be ended with it.
func apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func killFamily(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) } // there may be none left
