package output

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A Stream is an open output and its audio thread. Its methods may be called from any goroutine.
type Stream struct {
	*pump
	config Config
	tried  []error
	lost   atomic.Bool
	close  func() error
}

// Stats is the state of a Stream.
type Stats struct {
	Underruns int64         // gaps in the sound so far
	Latency   time.Duration // until the next frame to be rendered is heard
	Load      float64       // time spent rendering, as a share of real time, over the last half second or so
	RealTime  bool          // the audio thread was given real-time priority
	Lost      bool          // the card is gone, and the system clock sets the pace
}

// Open opens an output and starts the audio thread.
//
// That thread calls render, first before Open returns and last before Close
// does, with one zeroed block to fill: 64 frames, so 128 samples, left first.
// Render must not allocate, lock, log or do I/O.
//
// An output that is asked for by name and fails is an error. "auto" tries each
// kind of card and then goes on with "null", unless a Device was asked for.
func Open(c Config, render func(interleavedStereo []float32)) (*Stream, error) {
	c, err := c.settle()
	if err != nil {
		return nil, err
	}
	s := &Stream{pump: newPump(c, render), config: c}
	attend, err := s.connect()
	if err != nil {
		return nil, fmt.Errorf("output %s: %w", c.Name, err)
	}
	started, ended, closed := make(chan struct{}), make(chan struct{}), make(chan error)
	go func() {
		defer close(ended)
		s.run(started)
	}()
	<-started
	go func() { closed <- attend(ended) }()
	s.close = sync.OnceValue(func() error {
		s.stopping.Store(true)
		s.alarm.ring()
		return <-closed
	})
	return s, nil
}

// An attendant looks after an output until the audio thread has ended, then
// plays out what is queued and closes the output.
type attendant func(ended <-chan struct{}) error

func (s *Stream) connect() (attendant, error) {
	switch {
	case s.config.isFile():
		return s.openFile()
	case s.config.Name == "null":
		return attendNothing, nil
	case s.config.Name == "auto":
		return s.openAnyCard()
	}
	return s.openNamedCard()
}

func attendNothing(ended <-chan struct{}) error {
	<-ended
	return nil
}

// Name is the output in use: "pulse", "oto", "portaudio", "null" or a file's path. It is never "auto".
func (s *Stream) Name() string { return s.config.Name }

// Tried says why "auto" passed over each output before the one in use. Each error starts with the output's name.
func (s *Stream) Tried() []error { return slices.Clone(s.tried) }

// Stats returns the stream's state now.
func (s *Stream) Stats() Stats {
	return Stats{
		Underruns: s.underruns.Load(),
		Latency:   max(0, s.clock.heardAt(s.fifo.written.Load())-s.clock.now()),
		Load:      math.Float64frombits(s.load.Load()),
		RealTime:  s.realTime.Load(),
		Lost:      s.lost.Load(),
	}
}

// Close stops rendering, plays out what is queued and closes the output. It
// fails if a file could not be written whole. Later calls give the same result.
func (s *Stream) Close() error { return s.close() }

func (s *Stream) report(kind ChangeKind, cause error) {
	log := s.config.Log.With("output", s.config.Name)
	switch kind {
	case Lost:
		log.Warn("lost the sound card; going on without it until it returns", "cause", cause)
	case Back:
		log.Info("the sound card is back")
	case WriteFailed:
		log.Error("cannot write the file; going on without it", "cause", cause)
	}
	if s.config.Notify != nil {
		s.config.Notify(Change{Kind: kind, Err: cause})
	}
}
