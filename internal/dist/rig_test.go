//go:build installed

// These tests use the archives that 'make dist' wrote, as their users would: make test-installed.

package main

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"burble/internal/testrig"
)

const checkout = "../.."

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contentsOf(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

// archives lists what 'make dist' last wrote.
func archives(t *testing.T) (paths []string) {
	for line := range strings.Lines(contentsOf(t, checkout, "dist", "SHA256SUMS")) {
		path, err := filepath.Abs(filepath.Join(checkout, "dist", strings.Fields(line)[1]))
		must(t, err)
		paths = append(paths, path)
	}
	return paths
}

// shell runs a script in a folder, with $1 and on from args, and returns all that it printed.
func shell(t *testing.T, folder, script string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir, cmd.WaitDelay = folder, 10*time.Second
	said, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, said)
	}
	return string(said)
}

// unpack uses the system's own tools, in a folder with a space in its name, and returns the archive's top folder.
func unpack(t *testing.T, archive string) string {
	folder := filepath.Join(t.TempDir(), "my tools")
	must(t, os.Mkdir(folder, 0o777))
	top, isZip := strings.CutSuffix(filepath.Base(archive), ".zip")
	if isZip {
		testrig.Need(t, "unzip")
		shell(t, folder, `unzip -q "$1"`, archive)
	} else {
		shell(t, folder, `tar xf "$1"`, archive)
	}
	return filepath.Join(folder, strings.TrimSuffix(top, ".tar.gz"))
}

func unpackNative(t *testing.T) string {
	for _, archive := range archives(t) {
		if strings.Contains(filepath.Base(archive), runtime.GOOS+"-"+runtime.GOARCH) {
			return unpack(t, archive)
		}
	}
	t.Fatal("there is no archive for this machine")
	return ""
}

// fenced returns the first block of a language in a page of the manual that has some text in it.
func fenced(t *testing.T, page, language, having string) string {
	for _, block := range strings.Split(page, "```"+language+"\n")[1:] {
		if block, _, _ = strings.Cut(block, "```"); strings.Contains(block, having) {
			return block
		}
	}
	t.Fatalf("no block of %s has %q", language, having)
	return ""
}

// keepToItself hides the user's own daemon, cache and settings from what the test starts.
func keepToItself(t *testing.T) {
	t.Setenv("BURBLE_GRPC", "")
	t.Setenv("BURBLE_CACHE", t.TempDir())
}

// wantSound runs a script with a sound server of its own, and wants it to be heard there.
func wantSound(t *testing.T, folder, script string, args ...string) string {
	t.Helper()
	keepToItself(t)
	heard := testrig.StartPulse(t).Record(testrig.Sink)
	said := shell(t, folder, script, args...)
	if _, sounded := heard.Onset(0, 0.01); !sounded {
		t.Errorf("%s was silent:\n%s", script, said)
	}
	return said
}

func startDisplay(t *testing.T) {
	testrig.Need(t, "Xvfb")
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "960x540x24", "-nolisten", "tcp")
	printed, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() {
		server.Process.Signal(os.Interrupt)
		server.Wait()
	})
	number, err := bufio.NewReader(printed).ReadString('\n')
	must(t, err)
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	t.Setenv("LP_NUM_THREADS", "1")
}
