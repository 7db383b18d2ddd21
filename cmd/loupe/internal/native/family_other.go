//go:build !unix

package native

import (
	"os"
	"syscall"
)

func apart() *syscall.SysProcAttr { return nil }

func killFamily(leader *os.Process) { _ = leader.Kill() } // it may have ended already
