// Package testrig starts real sound servers for tests, on private sockets, and
// keeps those tests away from the user's own.
package testrig

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// patience is long because a busy machine is slow, and costs nothing when all goes well.
const patience = 20 * time.Second

// Need skips the test unless all the programs are installed.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
}

// Eventually waits until done is true, and fails the test if it never is.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v for %s", patience, what)
		}
	}
}

// Isolate makes the test and its child processes see a machine with no sound
// card and no sound server. It returns the directory that stands in for them.
func Isolate(t testing.TB) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the system's sound card can be hidden only on Linux")
	}
	// The name of t.TempDir can be too long for a socket's path.
	dir, err := os.MkdirTemp("", "burble")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	t.Setenv("PULSE_SERVER", "unix:"+filepath.Join(dir, "native"))
	t.Setenv("PULSE_COOKIE", filepath.Join(dir, "cookie"))
	t.Setenv("PULSE_SINK", "")
	os.Unsetenv("PULSE_SINK")
	// One device that cannot be opened: PortAudio aborts if ALSA names none at all.
	alsa := filepath.Join(dir, "alsa.conf")
	if err := os.WriteFile(alsa, []byte("pcm.absent { type absent }\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("ALSA_CONFIG_PATH", alsa)
	t.Setenv("JACK_DEFAULT_SERVER", filepath.Base(dir))
	t.Setenv("JACK_NO_START_SERVER", "1")
	return dir
}

// start runs cmd until the test ends or stop is called. What it says on
// standard error is shown if the test fails.
func start(t testing.TB, cmd *exec.Cmd) (stop func(os.Signal)) {
	t.Helper()
	said, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer said.Close()
	cmd.Stderr = said
	endWithThread(cmd)
	started, exited := make(chan error), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		started <- cmd.Start()
		cmd.Wait()
		close(exited)
	}()
	if err := <-started; err != nil {
		t.Fatal(err)
	}
	stop = func(signal os.Signal) {
		cmd.Process.Signal(signal)
		select {
		case <-exited:
		case <-time.After(3 * time.Second):
			cmd.Process.Kill()
			<-exited
		}
	}
	t.Cleanup(func() {
		stop(syscall.SIGTERM)
		if text, _ := os.ReadFile(said.Name()); t.Failed() && len(text) > 0 {
			t.Logf("%s said:\n%s", cmd.Args[0], text)
		}
	})
	return stop
}
