package output_test

import (
	"math"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"

	"burble/engine/output"
	"burble/internal/testrig"
)

const leftHz, rightHz = 440, 660

// A tone has another pitch on each side.
type tone struct {
	rate   float64 // zero means the rig's
	frames atomic.Int64
}

func (s *tone) sample(frame int64, hz float64) float32 {
	rate := s.rate
	if rate == 0 {
		rate = testrig.Rate
	}
	return float32(0.5 * math.Sin(2*math.Pi*hz*float64(frame)/rate))
}

func (s *tone) render(block []float32) {
	for i := 0; i < len(block); i += 2 {
		frame := s.frames.Add(1) - 1
		block[i], block[i+1] = s.sample(frame, leftHz), s.sample(frame, rightHz)
	}
}

// goesOn waits for a quarter of a second of the tone, and checks that it did not come faster than real time.
func (s *tone) goesOn(t *testing.T) {
	t.Helper()
	began, from := time.Now(), s.frames.Load()
	testrig.Eventually(t, "rendering to go on", func() bool { return s.frames.Load() > from+testrig.Rate/4 })
	rendered := time.Duration(s.frames.Load()-from) * time.Second / testrig.Rate
	if took := time.Since(began); rendered > took+200*time.Millisecond {
		t.Errorf("%v of sound was rendered in %v", rendered, took)
	}
}

func open(t testing.TB, c output.Config, render func([]float32)) *output.Stream {
	t.Helper()
	stream, err := output.Open(c, render)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { stream.Close() })
	return stream
}

func expectTone(t *testing.T, heard *testrig.Recording) {
	t.Helper()
	var onset int
	from := heard.Frames()
	testrig.Eventually(t, "the tone", func() (found bool) {
		onset, found = heard.Onset(from, 0.4)
		return found && heard.Frames() > onset+testrig.Rate/3
	})
	left, right := heard.Since(onset)
	expectPitches(t, left, right)
}

func expectPitches(t *testing.T, left, right []float32) {
	t.Helper()
	if l, r := testrig.Pitch(left), testrig.Pitch(right); math.Abs(l-leftHz) > 0.5 || math.Abs(r-rightHz) > 0.5 {
		t.Errorf("heard %.2f Hz and %.2f Hz, want %d and %d", l, r, leftHz, rightHz)
	}
}

// news collects what Config.Notify is told.
type news chan output.Change

func newNews() news { return make(news, 16) }

func (n news) notify(c output.Change) { n <- c }

func (n news) expect(t *testing.T, kind output.ChangeKind) {
	t.Helper()
	testrig.Eventually(t, "the change "+string(kind), func() bool { return len(n) > 0 })
	if got := <-n; got.Kind != kind || (got.Err == nil) != (kind == output.Back) {
		t.Fatalf("told of %+v, want %s", got, kind)
	}
}

// alone reports whether the test has a process to itself, which oto and
// PortAudio need because they never forget a server. If not, it runs the test in one.
func alone(t *testing.T) bool {
	t.Helper()
	const marker = "BURBLE_TEST_ALONE"
	if os.Getenv(marker) != "" {
		return true
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=2m")
	cmd.Env = append(os.Environ(), marker+"=1")
	t.Parallel()
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, said)
	}
	return false
}
