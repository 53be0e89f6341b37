package spectral

import (
	"math"
	"slices"
	"sync"
)

const (
	// Levels count in decibels down to this far below the music around them, and fade out from there. So the results
	// are the same at any volume, and hiss and distant echoes are passed over.
	kneeDecibels = 45

	referenceSeconds = 3  // the reach of "around"
	deepestLull      = 25 // decibels below the whole song, past which a passage is no longer turned up
	faintest         = -65
)

// compression is log10(1 + amplitude/knee), indexed by 512 + the levels above the knee.
var compression = sync.OnceValue(func() *[1024]float32 {
	var table [1024]float32
	for i := range table {
		table[i] = float32(math.Log10(1 + math.Pow(10, float64(i-512)*decibelsPerLevel/20)))
	}
	return &table
})

func (f *Features) findReference() {
	f.reference = around(f.BandPower(Range{0, Channels}))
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

// scale maps levels to compressed ones, with the knee at some decibels.
func scale(knee float32) *[256]float32 {
	return (*[256]float32)(compression()[512-min(max(levelOf(float64(knee)), -255), 512):])
}

// A comparison says what a channel is measured against: the frame some lag before, and there
// also its neighbours, less a discount in levels.
type comparison struct {
	lag      int
	discount int32
}

var (
	// The rhythm network learned from these, so they cannot change without its being trained anew.
	forCues = comparison{2, 0}
	// The longer lag meets soft attacks, and the discount a note that is a semitone from the last.
	forOnsets = comparison{3, 12}
)

// fluxDelay is how long after an onset its flux peaks, in seconds.
const fluxDelay = 0.005

// rises gives how much each channel of a band has risen in frame t, over the greatest of itself and its neighbours
// just before. This is the SuperFlux of Böck and Widmer, which vibrato and slides do not set off.
func (f *Features) rises(dst *[Channels]float32, t int, band Range, compress *[256]float32, against comparison) {
	var silence [Channels]level
	now, before := &f.Spectrogram[t], &silence
	if t >= against.lag {
		before = &f.Spectrogram[t-against.lag]
	}
	for c := band.First; c < band.End; c++ {
		was := int32(before[c])
		if c >= evenChannels && c < Channels-1 { // the channels below are wider than any vibrato
			was = greater(was, greater(int32(before[c-1]), int32(before[c+1]))-against.discount)
		}
		dst[c] = compress[level(greater(int32(now[c]), was))] - compress[level(was)]
	}
}

// greater is max with no branch, which the compiler would keep for an index and the processor could not predict.
func greater(a, b int32) int32 {
	lead := b - a
	return a + lead&^(lead>>31)
}

// Frame gives frame t's compressed levels, and their rises.
func (f *Features) Frame(t int, heights, rises *[Channels]float32) {
	compress := scale(f.reference[t/StepFrames] - kneeDecibels)
	f.rises(rises, t, Range{0, Channels}, compress, forCues)
	for c, l := range &f.Spectrogram[t] {
		heights[c] = compress[l]
	}
}

// Flux gives, by frame, the mean rise of all channels.
func (f *Features) Flux() []float32 {
	knees := slices.Clone(f.reference)
	for s := range knees {
		knees[s] -= kneeDecibels
	}
	return f.flux(Range{0, Channels}, knees)
}

func (f *Features) flux(band Range, knees []float32) []float32 {
	flux := make([]float32, len(f.Spectrogram))
	var rises [Channels]float32
	for t := range flux {
		f.rises(&rises, t, band, scale(knees[t/StepFrames]), forOnsets)
		var sum float32
		for _, rise := range rises[band.First:band.End] {
			sum += rise
		}
		flux[t] = sum / float32(band.End-band.First)
	}
	return flux
}
