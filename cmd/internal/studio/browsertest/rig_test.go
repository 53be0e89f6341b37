package browsertest

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"burble/cmd/internal/daemon"
	"burble/cmd/internal/host"
	"burble/cmd/internal/studio"
	"burble/engine"
	"burble/engine/output"
	"burble/internal/testrig"
)

const patchName = "a.burble"

const tone = `event tone {
  param level = 0.5 in 0..1
  out = sine(1000Hz) * level
}
`

// rig is a Studio with its page open.
type rig struct {
	*tab
	*studio.Studio
	config studio.Config
	stop   func()
}

// open starts on a project of one patch, or on the library if that is empty.
func open(t testing.TB, patch string) *rig {
	t.Helper()
	folder := ""
	if patch != "" {
		folder = t.TempDir()
		writeFile(t, filepath.Join(folder, patchName), patch)
	}
	return openPath(t, folder)
}

func openPath(t testing.TB, path string) *rig {
	t.Helper()
	testrig.Need(t, "chromium")
	r := &rig{config: studio.Config{HTTP: "0", Token: "token", Daemon: daemon.Config{
		Path: path, OSC: daemon.Off, GRPC: daemon.Off, Log: io.Discard,
		Engine: engine.Options{Threads: 1}, Output: output.Config{Name: "null", Rate: testrig.Rate},
	}}}
	if err := r.start(t); err != nil {
		t.Fatal(err)
	}
	r.tab = openTab(t, r.URL)
	r.await(editor)
	return r
}

func (r *rig) start(t testing.TB) error {
	s, err := studio.Start(r.config)
	if err != nil {
		return err
	}
	r.Studio, r.stop = s, sync.OnceFunc(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(r.stop)
	return nil
}

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func (r *rig) patch() string { return filepath.Join(r.config.Daemon.Path, patchName) }

func (r *rig) wantOnDisk(want string) {
	r.t.Helper()
	if got, err := os.ReadFile(r.patch()); err != nil || string(got) != want {
		r.t.Fatalf("the patch holds %q (%v), want %q", got, err, want)
	}
}

// game connects as one would.
func (r *rig) game(name string) *host.Session {
	r.t.Helper()
	session, err := r.Daemon.Host.Open(name)
	if err != nil {
		r.t.Fatal(err)
	}
	return session
}

func (r *rig) send(game *host.Session, lines ...string) {
	r.t.Helper()
	for _, line := range lines {
		message, err := engine.ParseMessage(line)
		if err != nil {
			r.t.Fatal(err)
		}
		game.Apply(engine.Now, message)
	}
}

// sound is what was measured of 50 ms of the daemon's output.
type sound struct{ hertz, left, right float64 }

// listen waits for a sound that is rendered from now on, and passes a test.
func (r *rig) listen(what string, passes func(sound) bool) {
	r.t.Helper()
	const frames = testrig.Rate / 20
	tap := r.Daemon.Host.Engine.Tap("master")
	defer tap.Close()
	var samples []float32
	var heard sound
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(5 * time.Millisecond) {
		if samples = tap.Read(samples); len(samples) < 2*frames {
			continue
		}
		samples, heard = samples[len(samples)-2*frames:], sound{}
		mono := make([]float32, frames)
		for i := range mono {
			left, right := samples[2*i], samples[2*i+1]
			mono[i], heard.left, heard.right = left+right, max(heard.left, float64(left)), max(heard.right, float64(right))
		}
		if heard.hertz = testrig.Pitch(mono); passes(heard) {
			return
		}
	}
	r.t.Fatalf("heard %+v, want %s", heard, what)
}

// hear waits for a tone in the middle.
func (r *rig) hear(hertz, level float64) {
	r.t.Helper()
	side := level * math.Sqrt2 / 2
	r.listen(fmt.Sprintf("%+v", sound{hertz, side, side}), func(s sound) bool {
		return math.Abs(s.hertz-hertz) <= hertz/200 && math.Abs(s.left-side) <= side/100 && math.Abs(s.right-side) <= side/100
	})
}

func (r *rig) hearNothing() {
	r.t.Helper()
	r.listen("silence", func(s sound) bool { return s.left+s.right < 1e-5 })
}
