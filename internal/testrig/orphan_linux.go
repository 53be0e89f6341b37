package testrig

import (
	"os/exec"
	"syscall"
)

// endWithThread has cmd ended when the thread that starts it ends, so that a test that crashes leaves no server behind.
func endWithThread(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
}
