package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"burble/internal/testrig"
)

// asProgram, set in its environment, makes the test binary run as burble.
const asProgram = "BURBLE_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

// transcript can be read while a process writes to it.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *transcript) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// process is a running burble.
type process struct {
	t        *testing.T
	cmd      *exec.Cmd
	in       io.WriteCloser
	out, log transcript
}

// outcome is what a finished one left.
type outcome struct {
	t        *testing.T
	status   int
	out, log string
}

func self(t *testing.T) string {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// launch starts burble, which is killed if it outlives the test.
func launch(t *testing.T, words ...string) *process { return launchVia(t, self(t), words...) }

func launchVia(t *testing.T, program string, words ...string) *process {
	t.Helper()
	p := &process{t: t, cmd: exec.CommandContext(t.Context(), program, words...)}
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = append(os.Environ(), asProgram+"=1"), &p.out, &p.log
	p.in, _ = p.cmd.StdinPipe()
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.cmd.Wait() })
	return p
}

// await waits until the process has printed some text, on either stream.
func (p *process) await(text string) {
	p.t.Helper()
	testrig.Eventually(p.t, text, func() bool { return strings.Contains(p.out.String()+p.log.String(), text) })
}

func (p *process) interrupt() outcome {
	if err := p.cmd.Process.Signal(os.Interrupt); err != nil {
		p.t.Skip("cannot interrupt a process here:", err)
	}
	return p.wait()
}

func (p *process) wait() outcome {
	p.cmd.Wait()
	return outcome{p.t, p.cmd.ProcessState.ExitCode(), p.out.String(), p.log.String()}
}

// burble runs the program to its end.
func burble(t *testing.T, words ...string) outcome {
	t.Helper()
	return launch(t, words...).wait()
}

// burbleLine is burble for words that hold no spaces.
func burbleLine(t *testing.T, line string) outcome {
	t.Helper()
	return burble(t, strings.Fields(line)...)
}

// exits checks the status, and that standard error has each of some texts.
func (o outcome) exits(status int, logged ...string) outcome {
	o.t.Helper()
	if o.status != status {
		o.t.Fatalf("exit status %d, want %d\n%s%s", o.status, status, o.out, o.log)
	}
	mustContain(o.t, o.log, logged...)
	return o
}

func (o outcome) prints(texts ...string) {
	o.t.Helper()
	mustContain(o.t, o.out, texts...)
}

func mustContain(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// inFolderWith moves to a new folder that holds some files: a name, then its text.
func inFolderWith(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		saveFile(t, files[i], files[i+1])
	}
}

func saveFile(t *testing.T, name, text string) {
	t.Helper()
	os.MkdirAll(filepath.Dir(name), 0o777)
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func contentsOf(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
