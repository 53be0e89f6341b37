//go:build unix

package sdk_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"burble/sdk"
)

func TestADaemonThatHangsBlocksNothing(t *testing.T) {
	t.Parallel()
	g, d := play(t)
	hum := g.Start("hum")
	g.await(sdk.Started, hum)
	must(t, d.behind.process.Signal(syscall.SIGSTOP))
	g.until("the client to give up", func() bool {
		for range 50_000 { // soon far more than any socket holds
			hum.Move(1, 2, 3)
		}
		return !g.Connected()
	})
	hum.Set("pitch", 123)
	d.lead(serve(t))
	g.await(sdk.Started, hum)
	g.tells(hum, "[123 plain 0]")
}

func TestALaunchedDaemonIsReplacedAndLeavesOnClose(t *testing.T) {
	t.Parallel()
	launched, note := program(), filepath.Join(t.TempDir(), "pid")
	script := filepath.Join(t.TempDir(), "burble")
	syscall.ForkLock.RLock() // a child of another test must not inherit the script while it is open
	err := os.WriteFile(script, fmt.Appendf(nil, "#!/bin/sh\necho $$ > '%s'\nexec '%s' \"$@\"\n", note, launched), 0o777)
	syscall.ForkLock.RUnlock()
	must(t, err)
	pid := func() int {
		text, _ := os.ReadFile(note)
		pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
		must(t, err)
		return pid
	}
	g := open(t, sdk.Options{Launch: &sdk.Launch{Program: script, Project: project, Flags: []string{"--output", "null"}, Log: io.Discard}})
	hum := g.Start("hum", sdk.Number("pitch", 321))
	g.await(sdk.Started, hum)
	must(t, syscall.Kill(pid(), syscall.SIGKILL))
	g.await(sdk.Started, hum)
	g.tells(hum, "[321 plain 0]")
	g.Close()
	equal(t, "the search for the daemon", syscall.Kill(pid(), 0), error(syscall.ESRCH))
}
