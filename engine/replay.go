package engine

import (
	"errors"
	"io"
	"runtime/debug"

	"burble/engine/internal/control"
)

// Recorder writes what an engine is told as a score, from which a Playback makes the same samples.
// One goroutine at a time may use it.
type Recorder struct {
	recorder *control.Recorder
	engine   *Engine
}

// Record starts a recording. It must come before the first message and the first Render.
// Nothing is written to w until Flush.
func (e *Engine) Record(w io.Writer) (*Recorder, error) {
	e.reloadMu.Lock()
	defer e.reloadMu.Unlock()
	if status := e.renderer.Counters(); e.recording || status.Frame > 0 || status.Waiting > 0 {
		return nil, errors.New("an engine has one recording, which must begin before its first message and its first block")
	}
	e.recording = true
	return &Recorder{e.hub.Record(w, e.renderer.StartJournal(e.store.Starved), e.about()), e}, nil
}

// Flush writes what has happened since the last call, so call it several times a second. After an
// error the recording is over, and the engine plays on.
func (r *Recorder) Flush() error { return r.recorder.Flush() }

// Close writes the rest, and the line that says that the recording is whole. Render must have
// returned for the last time.
func (r *Recorder) Close() error { return r.recorder.Close(r.engine.renderer.Frame()) }

// about needs e.reloadMu.
func (e *Engine) about() Recording {
	return Recording{Rate: e.options.Rate, Seed: e.options.Seed, Project: e.hash(e.Project(), e.sounds), Release: release()}
}

// release is the version of this module in the running program, or "" if it was built without one.
func release() string {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, module := range append(build.Deps, &build.Main) {
		if module.Path == "burble" && module.Version != "(devel)" {
			return module.Version
		}
	}
	return ""
}

// Score is a whole score, with its sessions and directives. Its field Recording is nil unless it is one,
// and its method Empty reports whether it has no timed line.
type Score = control.Score

// Recording describes the run that a score was recorded from. Its fields are Rate and Seed, for
// Options; Project (a hash) and Release; Seconds, its length; Whole, unless it was cut off; and Mark
// and MarkSeconds, for the first "reload", "upload", "starved" stream or "omitted" message, if any.
type Recording = control.Recording

// LoadScore reads a score for Play. The error lists the faulty lines, each as name:line.
func LoadScore(name string, r io.Reader) (*Score, error) { return control.LoadScore(name, r) }

// Playback gives a score to an offline engine. Before each block, call its method
//
//	Feed(before int64) (next int64, refusals []Refusal)
//
// with the frame on which that block ends. Blocks that end by next need no call. Its method
// Notifications is that of a Session, for all of the score's, and sets each one's Session.
type Playback = control.Playback

// Refusal is a ScoreLine that could not be applied, with its Err.
type Refusal = control.Refusal

// Play starts a score on an engine that is Offline, and has not rendered yet.
func (e *Engine) Play(score *Score) *Playback { return e.hub.Play(score) }

// Doubts lists the reasons why this engine may not make the samples that were heard in a recorded run.
func (e *Engine) Doubts(r *Recording) []string {
	e.reloadMu.Lock()
	defer e.reloadMu.Unlock()
	return control.Doubts(r, e.about())
}
