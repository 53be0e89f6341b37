package output

import (
	"math"
	"sync/atomic"
	"time"
)

// sampleRate is in frames a second.
type sampleRate int64

func (r sampleRate) duration(frames int64) time.Duration {
	return time.Duration(math.Round(float64(frames) * float64(time.Second) / float64(r)))
}

func (r sampleRate) frames(d time.Duration) int64 {
	return int64(math.Round(d.Seconds() * float64(r)))
}

const (
	// A reading this far from the clock is a gap in the sound, not jitter or drift.
	clockJump = 3 * time.Millisecond
	// Smaller errors shrink by one part in clockSlew at each reading. At five
	// readings a second, a card that drifts by 100 ppm is followed within 0.1 ms.
	clockSlew = 4
)

// A clock says when each frame is heard. Its whole state is the moment at
// which frame 0 would have been heard, had every frame since taken its nominal
// time. Drift and gaps move that origin, and one word needs no lock.
//
// Moments are monotonic durations since the epoch.
type clock struct {
	rate   sampleRate
	epoch  time.Time
	origin atomic.Int64
}

func (c *clock) now() time.Duration { return time.Since(c.epoch) }

func (c *clock) heardAt(frame int64) time.Duration {
	return time.Duration(c.origin.Load()) + c.rate.duration(frame)
}

func (c *clock) frameAt(moment time.Duration) int64 {
	return c.rate.frames(moment) - c.rate.frames(time.Duration(c.origin.Load()))
}

// originOf is the origin under which frame is heard at moment.
func (c *clock) originOf(frame int64, moment time.Duration) time.Duration {
	return moment - c.rate.duration(frame)
}

func (c *clock) set(origin time.Duration) { c.origin.Store(int64(origin)) }

// follow moves the clock towards a reading of the card.
func (c *clock) follow(origin time.Duration) {
	miss := origin - time.Duration(c.origin.Load())
	if miss.Abs() < clockJump {
		miss /= clockSlew
	}
	c.origin.Add(int64(miss))
}

// TimeOf returns when a frame will be heard, or was, output latency included.
// Frames count from 0, the first one rendered. The answer follows the card's
// drift smoothly, and steps only after a gap in the sound.
func (s *Stream) TimeOf(frame int64) time.Time {
	// Going by way of the present keeps the wall-clock reading right after a
	// suspend, or after the system's time has been set.
	now := time.Now()
	return now.Add(s.clock.heardAt(frame) - now.Sub(s.clock.epoch))
}

// FrameAt returns the frame that is heard at t. It is the inverse of TimeOf.
func (s *Stream) FrameAt(t time.Time) int64 {
	now := time.Now()
	present := now.Sub(s.clock.epoch) - s.clock.heardAt(0)
	// Summed in seconds, because a time centuries away would overflow a Duration.
	return int64(math.Round((t.Sub(now).Seconds() + present.Seconds()) * float64(s.clock.rate)))
}
