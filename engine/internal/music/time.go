// Package music is the arithmetic of musical time: clocks, grids, notes, keys, and the player that
// takes one piece through its sections. It makes no sound. Playing never allocates.
package music

import "math"

// Tick measures musical time. A quarter note divides evenly by every tuplet up to 16.
type Tick int64

// Lengths of notes.
const (
	Quarter Tick = 1024 * 27 * 25 * 7 * 11 * 13
	Whole        = 4 * Quarter
)

// Never is the frame of something that is not going to happen.
const Never int64 = math.MaxInt64

const endless Tick = math.MaxInt64 / 2

// Meter is a time signature: Beats notes of 1/Unit to the bar.
type Meter struct{ Beats, Unit int }

// What a piece has unless it says otherwise.
const DefaultTempo = 120

// CommonTime is 4/4.
var CommonTime = Meter{4, 4}

// Beat returns the length of a beat.
func (m Meter) Beat() Tick { return Whole / Tick(m.Unit) }

// Bar returns the length of a bar.
func (m Meter) Bar() Tick { return m.Beat() * Tick(m.Beats) }

// The tempos that a clock keeps to, in quarter notes a minute.
const (
	SlowestTempo = 0.01
	FastestTempo = 2000
)

// clock maps ticks to frames from an origin, so that no error builds up, or else by the beats of a
// recording. Nothing else relates the two.
type clock struct {
	rate        float64
	originFrame float64
	originTick  Tick
	tempo       float64
	// earlier is the tempo before the origin: a line just behind it must stay on its frame.
	earlier float64
	beatMap
}

func newClock(rate int, tempo float64, at Tick) clock {
	return clock{rate: float64(rate), originTick: at, tempo: tempo, earlier: tempo}
}

// span returns the frames that a length takes at a tempo.
func (c *clock) span(length Tick, tempo float64) float64 {
	return float64(length) / float64(Quarter) * (60 * c.rate) / tempo
}

func (c *clock) exact(t Tick) float64 {
	if c.beats != nil {
		return c.beatMap.exact(t, c.rate)
	}
	if t < c.originTick {
		return c.originFrame + c.span(t-c.originTick, c.earlier)
	}
	return c.originFrame + c.span(t-c.originTick, c.tempo)
}

// frameOf returns the frame nearest to a tick.
func (c *clock) frameOf(t Tick) int64 {
	if t >= endless {
		return Never
	}
	return int64(math.Floor(c.exact(t) + 0.5))
}

func (c *clock) tickAt(frame float64) Tick {
	if c.beats != nil {
		return c.beatMap.tickAt(frame, c.rate)
	}
	tempo := c.tempo
	if frame < c.originFrame {
		tempo = c.earlier
	}
	return c.originTick + Tick(math.Round((frame-c.originFrame)*tempo/(60*c.rate)*float64(Quarter)))
}

// firstAt returns the first tick that falls on a frame or after it.
func (c *clock) firstAt(frame int64) Tick {
	t := c.tickAt(float64(frame)-0.5) - 1
	for step := Tick(1); c.frameOf(t) < frame; step *= 2 {
		t += step
	}
	return t
}

// setTempo changes the tempo from a tick on.
func (c *clock) setTempo(at Tick, tempo float64) {
	if tempo == c.tempo {
		return
	}
	if at != c.originTick {
		c.originFrame, c.originTick, c.earlier = c.exact(at), at, c.tempo
	}
	c.tempo = tempo
}

// swing delays every second step of a bar. At an amount of a half it is straight.
type swing struct {
	step   Tick
	amount float64 // the share of a pair of steps that the first takes
}

// bend returns where a tick is played, given the start of any bar. A last, unpaired step stays straight.
func (s swing) bend(t, barLine, bar Tick) Tick {
	if s.step == 0 || s.amount == 0.5 {
		return t
	}
	inBar := modulo(t-barLine, bar)
	inPair := inBar % (2 * s.step)
	if inBar-inPair+2*s.step > bar {
		return t
	}
	fromEdge := min(inPair, 2*s.step-inPair)
	return t + Tick(math.Round(float64(fromEdge)*(2*s.amount-1)))
}

func modulo(t, period Tick) Tick { return (t%period + period) % period }

// roundUp returns the first of origin + n*period that is not before t.
func roundUp(t, origin, period Tick) Tick { return t + modulo(origin-t, period) }
