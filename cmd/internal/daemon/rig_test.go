//go:build linux

package daemon_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

const (
	rate     = testrig.Rate
	patience = 30 * time.Second
)

var buildDir string

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "burble"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	for _, name := range []string{"BURBLE_GRPC", "BURBLE_TOKEN", "BURBLE_TLS_CA"} {
		os.Unsetenv(name)
	}
	flag.Set("test.parallel", "8") // the tests mostly wait
	m.Run()
}

var build = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-ldflags=-s -w", "-o", buildDir, "burble/cmd/burble").CombinedOutput()
})

// program returns the path of the built command.
func program(t testing.TB) string {
	t.Helper()
	said, err := build()
	must(t, err, string(said))
	return filepath.Join(buildDir, "burble")
}

func must(t testing.TB, err error, details ...string) {
	t.Helper()
	if err != nil {
		t.Fatal(err, details)
	}
}

// burble runs the command to its end.
func burble(t testing.TB, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	return run(t, append([]string{program(t)}, args...))
}

func run(t testing.TB, words []string) (stdout, stderr string, status int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var out, errs strings.Builder
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

// served is a `burble serve` on free ports.
type served struct {
	t                 testing.TB
	osc, grpc, output string // from its ready line
	metrics           string
	on                *testrig.Machine // or nil for this one
	patch             string           // the path of its project's one patch
	conn              *grpc.ClientConn
	rpc               pb.BurbleClient
	launch            time.Duration

	cmd     *exec.Cmd
	exited  chan struct{}
	logPath string
	killed  bool
}

func project(t testing.TB, source string) (dir string) {
	dir = t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "main.burble"), []byte(source), 0o666))
	return dir
}

// serve plays a patch into a WAV file that lies in its project folder.
func serve(t testing.TB, source string) *served {
	dir := project(t, source)
	return serveFolder(t, dir, filepath.Join(dir, "heard.wav"))
}

func serveFolder(t testing.TB, dir, output string, flags ...string) *served {
	t.Helper()
	return serveOn(t, nil, dir, append([]string{"--output", output}, flags...)...)
}

func serveOn(t testing.TB, on *testrig.Machine, dir string, flags ...string) *served {
	t.Helper()
	d := &served{t: t, on: on, patch: filepath.Join(dir, "main.burble"), exited: make(chan struct{}), logPath: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(d.logPath)
	must(t, err)
	defer log.Close()
	stdout, stdoutEnd, err := os.Pipe()
	must(t, err)
	defer stdout.Close()
	words := append(on.Command(program(t), "serve", dir, "--osc", "0", "--grpc", "0", "--output", "null"), flags...)
	d.cmd = exec.Command(words[0], words[1:]...)
	d.cmd.Stdout, d.cmd.Stderr = stdoutEnd, log
	d.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	began, started := time.Now(), make(chan error)
	go func() {
		runtime.LockOSThread() // Pdeathsig goes by the thread
		started <- d.cmd.Start()
		stdoutEnd.Close()
		d.cmd.Wait()
		close(d.exited)
	}()
	must(t, <-started)
	t.Cleanup(func() {
		if status := d.stop(syscall.SIGTERM); status != 0 && !d.killed || t.Failed() {
			t.Errorf("the daemon exited with status %d, having said:\n%s", status, d.log())
		}
	})

	must(t, stdout.SetReadDeadline(began.Add(patience)))
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	d.launch = time.Since(began)
	found := readyLine.FindStringSubmatch(line)
	if found == nil {
		t.Fatalf("it printed %q", line)
	}
	d.osc, d.grpc, d.metrics, d.output = found[1], found[2], found[3], found[4]
	d.conn = dial(t, d.grpc, from(on))
	d.rpc = pb.NewBurbleClient(d.conn)
	return d
}

var readyLine = regexp.MustCompile(`^ready osc=(\S+) grpc=(\S+)(?: metrics=(\S+))? output=(.+)\n`)

func from(m *testrig.Machine) grpc.DialOption {
	return grpc.WithContextDialer(func(_ context.Context, address string) (net.Conn, error) { return m.Dial("tcp", address) })
}

func dial(t testing.TB, address string, options ...grpc.DialOption) *grpc.ClientConn {
	conn, err := grpc.NewClient(address, append(options, grpc.WithTransportCredentials(insecure.NewCredentials()))...)
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

func (d *served) stop(signal os.Signal) (status int) {
	d.killed = d.killed || signal == syscall.SIGKILL
	d.cmd.Process.Signal(signal)
	select {
	case <-d.exited:
	case <-time.After(patience):
		d.cmd.Process.Kill()
		<-d.exited
	}
	return d.cmd.ProcessState.ExitCode()
}

func (d *served) log() string {
	text, _ := os.ReadFile(d.logPath)
	return string(text)
}

func (d *served) awaitLog(text string) {
	d.t.Helper()
	testrig.Eventually(d.t, "the log to say "+text, func() bool { return strings.Contains(d.log(), text) })
}

func (d *served) status() *pb.StatusResponse {
	d.t.Helper()
	status, err := d.rpc.Status(d.t.Context(), &pb.StatusRequest{})
	must(d.t, err)
	return status
}

// await waits for one of the status's counters to have a value.
func (d *served) await(counter string, want int64) {
	d.t.Helper()
	testrig.Eventually(d.t, fmt.Sprint(counter, " to be ", want), func() bool {
		status := d.status().ProtoReflect()
		return status.Get(status.Descriptor().Fields().ByTextName(counter)).Int() == want
	})
}

func lines(texts ...string) *pb.Batch {
	batch := &pb.Batch{}
	for _, text := range texts {
		batch.Messages = append(batch.Messages, &pb.Message{Verb: &pb.Message_Line{Line: text}})
	}
	return batch
}

// send applies messages in the shared namespace.
func (d *served) send(texts ...string) {
	d.t.Helper()
	response, err := d.rpc.Send(d.t.Context(), &pb.SendRequest{Batch: lines(texts...)})
	if err != nil || len(response.Refusals) > 0 {
		d.t.Fatal(texts, response, err)
	}
}

// sound returns the left channel of all that has reached the WAV file.
func (d *served) sound() []float32 {
	file, err := os.ReadFile(d.output)
	must(d.t, err)
	_, data, _ := bytes.Cut(file, []byte("data"))
	var left []float32
	for at := 4; at+8 <= len(data); at += 8 {
		left = append(left, math.Float32frombits(binary.LittleEndian.Uint32(data[at:])))
	}
	return left
}

// hears waits until the last tenth of a second has a pitch and a peak level, each within 1%.
func (d *served) hears(pitch, level float64) {
	d.t.Helper()
	testrig.Eventually(d.t, fmt.Sprintf("%v Hz at level %v", pitch, level), func() bool {
		time.Sleep(40 * time.Millisecond)
		sound := d.sound()
		last := sound[max(len(sound)-rate/10, 0):]
		return len(last) > 0 && math.Abs(testrig.Pitch(last)-pitch) <= pitch/100 && math.Abs(peak(last)-level) <= level/100
	})
}

func peak(sound []float32) float64 { return float64(max(slices.Max(sound), -slices.Min(sound))) }

// tones is the project of most tests. Its events are stereo, so each side has the level that they state.
const tones = `
// A plain tone.
event tone {
  param freq = 440Hz in 20Hz..8kHz
  on ping(word = "x", n = 1) { emit pong(word, n) }
  wave = sine(freq) * 0.25
  out = [wave, wave]
}
event door { on knock(label = "x", force = 1) { emit heard(label, force) } }
event probe {
  param a = 0 smooth 0
  param b = 0 smooth 0
  on report { emit values(a, b, x) }
}
event far { distance 2..60 linear; out = sine(1kHz) * 0.1 }
`
