// Package measure renders patches for tests, and measures the sound.
package measure

import (
	"cmp"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"burble/engine"
)

// Job is a patch and a score to render offline. A fault in either, or a refused message, fails the test.
type Job struct {
	Patch, Score string
	Seconds      float64
	Files        map[string][]byte // the rest of the project
	Project      *engine.Project   // instead of Patch and Files
	Rate         int               // 48,000 if left out
	Seed         uint64
	Threads      int // 1 if left out
}

// Sound is what a job gave.
type Sound struct {
	Left, Right   Signal
	Notifications []engine.Notification
}

// Render runs a patch and a score at 48 kHz.
func Render(t testing.TB, patch, score string, seconds float64) Sound {
	t.Helper()
	return Job{Patch: patch, Score: score, Seconds: seconds}.Render(t)
}

// Load checks the job's patch.
func (j Job) Load() (*engine.Project, error) {
	if j.Project != nil {
		return j.Project, nil
	}
	files := fstest.MapFS{"test.burble": {Data: []byte(j.Patch)}}
	for name, data := range j.Files {
		files[name] = &fstest.MapFile{Data: data}
	}
	return engine.LoadFS(files)
}

// Start makes an engine that has the whole score waiting, and is closed when the test ends.
func (j Job) Start(t testing.TB) *engine.Engine {
	t.Helper()
	e := j.open(t)
	t.Cleanup(e.Close)
	for _, line := range j.lines(t) {
		apply(t, e, line)
	}
	return e
}

// Render runs the job.
func (j Job) Render(t testing.TB) Sound {
	t.Helper()
	e, lines := j.open(t), j.lines(t)
	defer e.Close()
	rate := float64(e.Rate())
	frames := int(math.Round(j.Seconds * rate))
	sound := Sound{Left: Signal{make([]float64, frames), rate}, Right: Signal{make([]float64, frames), rate}}
	var block [2 * engine.BlockFrames]float32
	for at := 0; at < frames; at += engine.BlockFrames {
		for ; len(lines) > 0 && int(lines[0].Frame(e.Rate())) < at+engine.BlockFrames; lines = lines[1:] {
			apply(t, e, lines[0])
		}
		e.Render(block[:])
		for i := range min(engine.BlockFrames, frames-at) {
			sound.Left.Samples[at+i], sound.Right.Samples[at+i] = float64(block[2*i]), float64(block[2*i+1])
		}
		sound.Notifications = e.Shared().Notifications(sound.Notifications)
	}
	return sound
}

// Of returns the notifications of one type.
func (s Sound) Of(kind engine.NotificationType) (found []engine.Notification) {
	for _, n := range s.Notifications {
		if n.Type == kind {
			found = append(found, n)
		}
	}
	return found
}

func (j Job) open(t testing.TB) *engine.Engine {
	t.Helper()
	project, err := j.Load()
	if err != nil {
		t.Fatal(err)
	}
	e, err := engine.New(project, engine.Options{Rate: j.Rate, Seed: j.Seed, Threads: cmp.Or(j.Threads, 1), Offline: true})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func (j Job) lines(t testing.TB) []engine.ScoreLine {
	t.Helper()
	lines, err := engine.ReadScore("score", strings.NewReader(j.Score))
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func apply(t testing.TB, e *engine.Engine, line engine.ScoreLine) {
	t.Helper()
	if refusals := e.Shared().Apply(int64(line.Frame(e.Rate())), line.Message); refusals != nil {
		t.Fatalf("score:%d: %v", line.Line, refusals[0])
	}
}
