//go:build !windows

package sdk

import "os/exec"

func hideWindow(*exec.Cmd) {}
