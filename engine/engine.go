// Package engine plays Burble projects inside a Go program: load a project, apply messages, render
// and read notifications.
package engine

import (
	"errors"
	"sync"
	"time"

	"burble/engine/internal/control"
	"burble/engine/internal/render"
)

const (
	// DefaultRate is the sample rate unless Options gives another.
	DefaultRate = 48000
	// BlockFrames is how many frames the engine renders at a time.
	BlockFrames = 64
	// FadeOutTime is how long FadeOut takes to reach silence.
	FadeOutTime = 50 * time.Millisecond

	pollPeriod = 2 * time.Millisecond
)

var errPending = errors.New("the renderer is not wired in yet")

// Options configure an engine. The zero value is a live one at 48 kHz.
type Options struct {
	Rate    int    // frames a second
	Seed    uint64 // of all randomness
	Threads int    // that render; 0 is the default
	// Offline makes the output depend only on the project, the messages and the seed: Render waits
	// for the disk, and no message or notification is lost to a full queue.
	Offline bool
}

// Engine renders one project. One goroutine calls Render, and any may call the rest.
type Engine struct {
	options  Options
	hub      *control.Hub
	shared   Session
	censusMu sync.Mutex
	renderer interface {
		Counters() render.Counters
		RequestCensus()
		Census() (render.Census, bool)
	}
}

// New compiles a project and makes an engine for it.
func New(project *Project, options Options) (*Engine, error) { return nil, errPending }

// Render fills a buffer of any length with stereo samples, left then right. When live it never
// allocates, locks or waits.
func (e *Engine) Render(interleaved []float32) {}

// Frame returns the first frame of the next block: the earliest on which a message can land.
func (e *Engine) Frame() int64 { return 0 }

// Rate returns the sample rate.
func (e *Engine) Rate() int { return e.options.Rate }

// Project returns the project that is playing.
func (e *Engine) Project() *Project { return nil }

// Reload goes over to another project with a short crossfade. Instances keep their IDs, params and
// age. After an error the old project plays on.
func (e *Engine) Reload(project *Project) error { return errPending }

// FadeOut fades the output to silence for good, over the next FadeOutTime that is rendered.
func (e *Engine) FadeOut() {}

// Close closes the sessions and frees the engine. Render must have returned for the last time.
func (e *Engine) Close() {}
