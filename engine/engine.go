// Package engine plays Burble projects inside a Go program: load a project, apply messages, render
// and read notifications.
package engine

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"burble/engine/internal/audiofile"
	"burble/engine/internal/compile"
	"burble/engine/internal/control"
	"burble/engine/internal/program"
	"burble/engine/internal/render"
)

const (
	// DefaultRate is the sample rate unless Options gives another.
	DefaultRate = 48000
	// BlockFrames is how many frames the engine renders at a time.
	BlockFrames = render.Block
	// FadeOutTime is how long FadeOut takes to reach silence.
	FadeOutTime = time.Duration(render.FadeOutSeconds * float64(time.Second))

	lowestRate, highestRate = 8000, 384000
	mostThreads             = 64
	defaultThreads          = 4
)

// Options configure an engine. The zero value is a live one at 48 kHz.
type Options struct {
	Rate int    // frames a second, from 8,000 to 384,000
	Seed uint64 // of all randomness
	// Threads is the most that render. The others join the first only under load, and the sound is
	// the same for any number. 0 means one for each processor, up to 4.
	Threads int
	// Offline makes the output depend only on the project, the messages and the seed: Render waits
	// for the disk, no notification is lost to a full queue, and no voice is shed when blocks run late.
	Offline bool
	// CacheDir, if set, is a folder that keeps the analyses of the project's songs from one run to the next.
	CacheDir string
}

// Engine renders one project. One goroutine calls Render, and any may call the rest.
type Engine struct {
	options  Options
	store    *audiofile.Store
	renderer *render.Renderer
	hub      *control.Hub
	shared   Session
	courier  courier
	uploads  uploads
	project  atomic.Pointer[Project]

	block [2 * BlockFrames]float32
	rest  []float32 // of block, not yet handed out

	// Guarded by reloadMu.
	sounds    []*audiofile.Sound // of the project
	recording bool

	inspected render.Census // its memory serves again; guarded by censusMu

	reloadMu, censusMu sync.Mutex
	closing            sync.Once
}

func checkRate(rate int) error {
	if rate < lowestRate || rate > highestRate {
		return fmt.Errorf("a sample rate of %d Hz is not possible: use one from %d to %d", rate, lowestRate, highestRate)
	}
	return nil
}

// New compiles a project and makes an engine for it.
func New(project *Project, options Options) (*Engine, error) {
	options.Rate = cmp.Or(options.Rate, DefaultRate)
	options.Threads = cmp.Or(options.Threads, min(runtime.NumCPU(), defaultThreads))
	if err := checkRate(options.Rate); err != nil {
		return nil, err
	}
	if options.Threads < 1 || options.Threads > mostThreads {
		return nil, fmt.Errorf("%d threads are not possible: use from 1 to %d", options.Threads, mostThreads)
	}
	e := &Engine{options: options, store: audiofile.NewStore(options.Rate, options.Offline)}
	e.store.CacheDir = options.CacheDir
	config := render.Config{Seed: options.Seed, Threads: options.Threads, Limits: render.DefaultLimits(), NoJIT: os.Getenv("BURBLE_JIT") == "off"}
	if options.Offline {
		config.Drain = func() { e.deliver() }
	} else {
		began := time.Now()
		config.Clock = func() time.Duration { return time.Since(began) }
	}
	compiled, problems := compile.Project(project.checked, options.Rate, e.store)
	err := problems.Err()
	if err == nil {
		e.renderer, err = render.New(compiled, config)
	}
	if err != nil {
		e.store.Close()
		return nil, err
	}
	e.project.Store(project)
	e.sounds = compiled.Sounds
	e.hub = control.NewHub(compiled, e.submit, options.Offline)
	e.shared = Session{e.hub.Shared(), e}
	e.uploads.turn, e.uploads.songs, e.uploads.sizes = make(chan struct{}, 1), map[render.Upload]*program.Song{}, map[render.Upload]int64{}
	if !options.Offline {
		e.courier.start(e)
	}
	return e, nil
}

// Render fills a buffer of any length with stereo samples, left then right. When live it never
// allocates, locks or waits.
func (e *Engine) Render(interleaved []float32) {
	for len(interleaved) > 0 {
		if len(e.rest) == 0 && len(interleaved) >= len(e.block) {
			e.renderBlock((*[2 * BlockFrames]float32)(interleaved))
			interleaved = interleaved[len(e.block):]
			continue
		}
		if len(e.rest) == 0 {
			e.renderBlock(&e.block)
			e.rest = e.block[:]
		}
		copied := copy(interleaved, e.rest)
		interleaved, e.rest = interleaved[copied:], e.rest[copied:]
	}
	if e.options.Offline {
		e.deliver()
	}
}

func (e *Engine) renderBlock(out *[2 * BlockFrames]float32) {
	if e.renderer.Render(out); e.options.Offline {
		if job, ok := e.renderer.NextJob(); ok {
			_ = job.Do()
		}
	}
}

// Frame returns the first frame of the next block: the earliest on which a message can land.
func (e *Engine) Frame() int64 { return int64(e.renderer.Frame()) }

// Rate returns the sample rate.
func (e *Engine) Rate() int { return e.options.Rate }

// Project returns the project that is playing.
func (e *Engine) Project() *Project { return e.project.Load() }

// Reload goes over to another project with a short crossfade. Instances keep their IDs, params and
// age. After an error the old project plays on.
func (e *Engine) Reload(project *Project) error {
	e.reloadMu.Lock()
	defer e.reloadMu.Unlock()
	compiled, problems := compile.Project(project.checked, e.options.Rate, e.store)
	if err := problems.Err(); err != nil {
		return err
	}
	hash := ""
	if e.recording {
		hash = e.hash(project, compiled.Sounds)
	}
	if err := e.hub.Reload(compiled, render.Prepare(compiled), hash); err != nil {
		return err
	}
	e.sounds = compiled.Sounds
	e.store.Keep(compiled.Sounds)
	e.project.Store(project)
	return nil
}

// FadeOut fades the output to silence for good, over the next FadeOutTime that is rendered.
func (e *Engine) FadeOut() { e.renderer.FadeOut() }

// ReportOutput gives every session an Output notification: the sound card is lost, or with nil it is back.
func (e *Engine) ReportOutput(cause error) { e.hub.ReportOutput(e.renderer.Frame(), cause) }

// Close closes the sessions and frees the engine. Render must have returned for the last time.
func (e *Engine) Close() {
	e.closing.Do(func() {
		e.courier.stop()
		e.deliver()
		e.hub.Close()
		e.renderer.Close()
		e.store.Close()
	})
}
