package testrig

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Jack is a private JACK server with the dummy driver.
type Jack struct {
	name string
	stop func(os.Signal)
}

// StartJack starts a server, and makes it the only one that the test and its child processes can reach.
func StartJack(t testing.TB) *Jack {
	t.Helper()
	Need(t, "jackd", "jack_lsp", "jack_rec")
	j := &Jack{name: filepath.Base(Isolate(t))}
	t.Cleanup(func() { // JACK leaves the semaphores of clients that outlive it
		left, _ := filepath.Glob("/dev/shm/jack*_" + j.name + "_*")
		for _, path := range left {
			os.Remove(path)
		}
	})
	j.stop = start(t, exec.Command("jackd", "--name", j.name, "--no-realtime", "-d", "dummy", "-r", "48000", "-p", "1024"))
	Eventually(t, "JACK to listen", func() bool { return len(j.Ports("system:playback")) > 0 })
	return j
}

// Stop ends the server.
func (j *Jack) Stop() { j.stop(syscall.SIGTERM) }

// Ports lists the ports whose names contain part.
func (j *Jack) Ports(part string) []string {
	listed, err := exec.Command("jack_lsp", part).Output()
	if err != nil {
		return nil
	}
	return strings.Fields(string(listed))
}
