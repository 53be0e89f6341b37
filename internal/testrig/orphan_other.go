//go:build !linux

package testrig

import "os/exec"

// endWithThread is never reached here, since Isolate skips the test.
func endWithThread(*exec.Cmd) {}
