package output

import (
	"slices"
	"sync/atomic"
	"time"
)

const (
	// How long the sound must have been exactly zero before a card may doze.
	// It is longer than the rests of ordinary music.
	dozeAfter = 3 * time.Second
	// The same for a stream that has made no sound yet: long enough to have read the card's clock.
	dozeAtStart = 250 * time.Millisecond
)

// A doze lets a card stop taking silence. Feeding a sound server wakes several
// threads every period, and that is most of what an idle engine would cost.
//
// Rendering goes on by the system clock. The audio thread drops silent blocks
// and rings the alarm at the first sound, which the card then plays on time.
type doze struct {
	on       atomic.Bool  // set and cleared by the card
	soundEnd atomic.Int64 // the frame after the last block that was not silent; 0 if none
	latency  atomic.Int64 // nanoseconds of sound that the device holds beyond the buffer
	alarm    *alarm
}

// hear notes a rendered block that begins at frame.
func (d *doze) hear(block []float32, frame int64) {
	if slices.ContainsFunc(block, func(sample float32) bool { return sample != 0 }) {
		d.soundEnd.Store(frame + blockFrames)
	}
}

// drowsy reports whether a card may doze.
func (p *pump) drowsy() bool {
	soundEnd, wait := p.doze.soundEnd.Load(), dozeAfter
	if soundEnd == 0 {
		wait = dozeAtStart
	}
	return p.fifo.read.Load()-soundEnd > p.clock.rate.frames(wait)
}
