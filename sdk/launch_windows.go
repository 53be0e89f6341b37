package sdk

import (
	"os/exec"
	"syscall"
)

// hideWindow keeps a console from opening beside a game that has none.
func hideWindow(command *exec.Cmd) {
	const createNoWindow = 0x08000000
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: createNoWindow}
}
