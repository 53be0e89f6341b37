package spectral

import (
	"math"

	"burble/engine/analysis/internal/lanes"
)

const (
	// Levels count in decibels down to this far below the music around them, and fade out from there. So the results
	// are the same at any volume, and hiss and distant echoes are passed over.
	kneeDecibels = 45

	referenceSeconds = 3  // the reach of "around"
	deepestLull      = 25 // decibels below the whole song, past which a passage is no longer turned up
	faintest         = -65
)

func (f *Features) findReference() {
	f.reference = around(f.BandPower(Range{0, Channels}))
	f.knees = f.kneesAt(func(s int) float32 { return f.reference[s] - kneeDecibels })
}

// kneesAt turns decibels by step into levels by frame, with room for a whole last row.
func (f *Features) kneesAt(decibels func(step int) float32) []float32 {
	knees := make([]float32, f.Frames+margin)
	for s := range f.reference {
		knee := (decibels(s) - lowestDecibels) / decibelsPerLevel
		for i := range StepFrames {
			knees[s*StepFrames+i] = knee
		}
	}
	return knees
}

// around gives, by step, the level of the loud moments nearby, in decibels.
func around(power []float32) []float32 {
	// The root of the mean square of the power, so that rests between notes count for little.
	sums := make([]float64, len(power)+1)
	for s, p := range power {
		sums[s+1] = sums[s] + float64(p)*float64(p)
	}
	over := func(from, to int) float64 {
		from, to = max(from, 0), min(to, len(power))
		return Decibels(math.Sqrt(max(sums[to]-sums[from], 0) / float64(max(to-from, 1))))
	}
	const reach = referenceSeconds * StepRate
	floor := max(over(0, len(power))-deepestLull, faintest)
	decibels := make([]float32, len(power))
	for s := range decibels {
		decibels[s] = float32(max(over(s-reach, s+reach), floor))
	}
	return decibels
}

// A comparison says what a channel is measured against: the frame some lag before, and there
// also its neighbours, less a discount in levels.
type comparison struct {
	lag      int // or 0 for silence
	discount float32
}

var (
	// The rhythm network learned from these, so they cannot change without its being trained anew.
	forCues = comparison{2, 0}
	// The longer lag meets soft attacks, and the discount a note that is a semitone from the last.
	forOnsets = comparison{3, 12}
)

// fluxDelay is how long after an onset its flux peaks, in seconds.
const fluxDelay = 0.005

// rise gives how much a band's channels have risen on average in each frame from first up to end, over the greatest
// of themselves and their neighbours just before. This is the SuperFlux of Böck and Widmer, which vibrato and slides
// do not set off.
func (f *Features) rise(band Range, first, end int, knees []float32, against comparison) []float32 {
	const run = 32 // rows that stay in the cache
	sums := make([]lanes.Row, lanes.RowsFor(end-first))
	for row := 0; row < len(sums); row += run {
		t := first + row*lanes.Width
		for c := band.First; c < band.End; c++ {
			before := f.silence
			if against.lag > 0 {
				before = f.channel(c, t-against.lag)
			}
			below, above := before, before
			if against.lag > 0 && c >= evenChannels && c < Channels-1 { // the channels below are wider than any vibrato
				below, above = f.channel(c-1, t-against.lag), f.channel(c+1, t-against.lag)
			}
			lanes.Rises(sums[row:min(row+run, len(sums))], knees[t:], f.channel(c, t), before, below, above, against.discount)
		}
	}
	means, share := lanes.Flat(sums)[:end-first], 1/float32(band.End-band.First)
	for t, sum := range means {
		means[t] = max(sum*share, 0)
	}
	return means
}

// Rise gives the mean rise of a band's compressed levels, for the frames from first up to end.
func (f *Features) Rise(band Range, first, end int) []float32 {
	return f.rise(band, first, end, f.knees, forCues)
}

// Height gives the mean of those levels themselves.
func (f *Features) Height(band Range, first, end int) []float32 {
	return f.rise(band, first, end, f.knees, comparison{})
}

// Flux gives, by frame, the mean rise of all channels.
func (f *Features) Flux() []float32 {
	return f.rise(Range{0, Channels}, 0, f.Frames, f.knees, forOnsets)
}
