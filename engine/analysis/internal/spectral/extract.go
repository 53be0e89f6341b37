// Package spectral reduces a sound to what analysis needs of it, in one pass: a spectrogram, loudness, brightness
// and pitch classes. It also finds onsets.
package spectral

import (
	"math"

	"burble/engine/analysis/internal/lanes"
)

const (
	// FrameRate is the spectrogram's frames a second. Frame n is centred on n/FrameRate seconds.
	FrameRate = 100
	// StepFrames is the number of frames in a step, the pace of the slower features.
	StepFrames = 4
	// StepRate is the steps a second.
	StepRate = FrameRate / StepFrames

	windowSeconds = 0.0426
)

// Features is what is kept of a sound.
type Features struct {
	Frames   int
	Power    []float32 // by frame: the K-weighted mean square, summed over the channels
	Centroid []float32 // by step, in Hz
	Pitches  []Pitches // by step

	spectrogram [Channels][]level // by frame, with a margin on each side
	silence     []level           // as long as a channel
	reference   []float32         // by step: how loud the music is around there, in decibels
	knees       []float32         // by frame: the level below which sound counts for little
}

// margin is the number of silent frames before a spectrogram, and the least number of spare ones after it.
const margin = lanes.Width

// channel gives a channel's levels from some frame, which may be in the margin.
func (f *Features) channel(c, frame int) []level { return f.spectrogram[c][margin+frame:] }

// An Extractor makes Features from a sound that arrives in pieces.
type Extractor struct {
	features Features
	done     int // frames
	hop      int
	centre   int // of the window, in samples

	transform *lanes.Transform
	filters   [Channels]filter
	moments   [2 * lanes.Bins]float32 // 1 for each bin, and then its frequency
	pending   []float32               // mono, from the start of the next frame's window
	sums      [Channels + 2]lanes.Row // each channel's power, and the two moments
	pitch     *pitchTracker
	meter     *meter
}

// Takes reports whether an Extractor works at a sample rate.
func Takes(rate int) bool { return rate == 44100 || rate == 48000 }

// NewExtractor prepares for a sound of a known length.
func NewExtractor(rate int, seconds float64) *Extractor {
	steps := int(math.Ceil(seconds * StepRate))
	length := int(windowSeconds*float64(rate)) &^ 1
	hop, frames, space := rate/FrameRate, steps*StepFrames, lanes.NewWorkspace()
	e := &Extractor{
		hop: hop, centre: length / 2,
		transform: lanes.NewTransform(space, length, hop), filters: newFilters(float64(rate) / lanes.Size),
		pending: make([]float32, length/2, 64*hop), pitch: newPitchTracker(space, rate, steps), meter: newMeter(rate, frames),
	}
	for k := 1; k < lanes.Bins; k++ {
		e.moments[k], e.moments[lanes.Bins+k] = 1, float32(k*rate)/lanes.Size
	}
	e.features.Frames, e.features.silence = frames, make([]level, frames+3*margin)
	for c := range Channels {
		e.features.spectrogram[c] = make([]level, len(e.features.silence))
	}
	e.features.Centroid = make([]float32, 0, steps+lanes.Width)
	return e
}

// Write takes the next samples. For a mono sound, right is nil.
func (e *Extractor) Write(left, right []float32) {
	e.meter.takeSide(left, right)
	start := len(e.pending)
	e.pending = append(e.pending, left...)
	mono := e.pending[start:]
	for i, x := range right {
		mono[i] = (mono[i] + x) / 2
	}
	used := 0
	for ; len(e.pending)-used >= e.transform.Span(); used += lanes.Width * e.hop {
		if e.done < e.features.Frames {
			e.takeFrames(e.pending[used:])
			e.pitch.write(e.pending[used+e.centre:], e.hop)
		}
	}
	if used > 0 {
		e.pending = e.pending[:copy(e.pending, e.pending[used:])]
	}
}

func (e *Extractor) takeFrames(signal []float32) {
	e.transform.Take(signal)
	e.meter.takeMid(e.transform.Power)
	clear(e.sums[:])
	for c, filter := range &e.filters {
		lanes.Product(e.sums[c:][:1], filter.weights, 0, 1, e.transform.Power[filter.first:][:len(filter.weights)])
	}
	f, table, moments := &e.features, levels(), e.sums[Channels:]
	for c := range Channels {
		frames := (*[lanes.Width]level)(f.channel(c, e.done))
		for l, p := range &e.sums[c] {
			frames[l] = table[math.Float32bits(p)>>droppedBits]
		}
	}
	e.done += lanes.Width
	lanes.Product(moments, e.moments[:], lanes.Bins, 1, e.transform.Magnitude)
	for l := 0; l < lanes.Width; l += StepFrames {
		var mass, moment float32
		for i := l; i < l+StepFrames; i++ {
			mass, moment = mass+moments[0][i], moment+moments[1][i]
		}
		f.Centroid = append(f.Centroid, moment/(mass+1e-9))
	}
}

// Finish ends the sound.
func (e *Extractor) Finish() *Features {
	silence, steps := make([]float32, 4096), e.features.Frames/StepFrames
	for e.done < e.features.Frames {
		e.Write(silence, nil)
	}
	f := e.features // a copy, so that the extractor's buffers can be freed
	f.Centroid, f.Power, f.Pitches = f.Centroid[:steps], e.meter.powers()[:f.Frames], e.pitch.finish(steps)
	f.findReference()
	return &f
}

// BandPower gives, by step, the mean square of the mono mix within some channels.
func (f *Features) BandPower(band Range) []float32 {
	steps, table := make([]float32, len(f.Centroid)), powers()
	for c := band.First; c < band.End; c++ {
		levels := f.channel(c, 0)
		for s := range steps {
			frames := (*[StepFrames]level)(levels[s*StepFrames:])
			steps[s] += ((table[frames[0]] + table[frames[1]]) + (table[frames[2]] + table[frames[3]])) / StepFrames
		}
	}
	return steps
}
