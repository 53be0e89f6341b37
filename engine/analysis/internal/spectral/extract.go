// Package spectral reduces a sound to what analysis needs of it, in one pass: a spectrogram, loudness, brightness
// and pitch classes. It also finds onsets.
package spectral

import (
	"math"
	"slices"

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
	Spectrogram [][Channels]level // by frame
	Power       []float32         // by frame: the K-weighted mean square, summed over the channels
	Centroid    []float32         // by step, in Hz
	Pitches     []Pitches         // by step

	reference []float32 // by step: how loud the music is around there, in decibels
}

// An Extractor makes Features from a sound that arrives in pieces.
type Extractor struct {
	features Features
	frames   int
	hop      int

	transform *lanes.Transform
	filters   [Channels]filter
	moments   [2 * lanes.Bins]float32 // 1 for each bin, and then its frequency
	pending   []float32               // mono, from the start of the next frame's window
	pitch     *pitchTracker
	meter     *meter
}

// Takes reports whether an Extractor works at a sample rate.
func Takes(rate int) bool { return rate == 44100 || rate == 48000 }

// NewExtractor prepares for a sound of a known length.
func NewExtractor(rate int, seconds float64) *Extractor {
	steps := int(math.Ceil(seconds * StepRate))
	length := int(windowSeconds*float64(rate)) &^ 1
	e := &Extractor{
		frames: steps * StepFrames, hop: rate / FrameRate,
		transform: lanes.NewTransform(length), filters: newFilters(float64(rate) / lanes.Size),
		pending: make([]float32, length/2), pitch: newPitchTracker(rate, steps), meter: newMeter(rate, steps*StepFrames),
	}
	for k := 1; k < lanes.Bins; k++ {
		e.moments[k], e.moments[lanes.Bins+k] = 1, float32(k*rate)/lanes.Size
	}
	e.features.Spectrogram = make([][Channels]level, 0, e.frames+lanes.Width)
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
	e.pitch.write(mono)
	used := 0
	for ; len(e.pending)-used >= e.transform.Span(e.hop); used += lanes.Width * e.hop {
		e.takeFrames(e.pending[used:])
	}
	if used > 0 {
		e.pending = slices.Delete(e.pending, 0, used)
	}
}

func (e *Extractor) takeFrames(signal []float32) {
	e.transform.Take(signal, e.hop)
	e.meter.takeMid(e.transform.Power)
	f, table := &e.features, levels()
	f.Spectrogram = append(f.Spectrogram, make([][Channels]level, lanes.Width)...)
	frames := (*[lanes.Width][Channels]level)(f.Spectrogram[len(f.Spectrogram)-lanes.Width:])
	for c, filter := range &e.filters {
		var power [1]lanes.Row
		lanes.Product(power[:], filter.weights, 0, 1, e.transform.Power[filter.first:][:len(filter.weights)])
		for l, p := range &power[0] {
			frames[l][c] = table[math.Float32bits(p)>>droppedBits]
		}
	}
	var moments [2]lanes.Row
	lanes.Product(moments[:], e.moments[:], lanes.Bins, 1, e.transform.Magnitude)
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
	silence, steps := make([]float32, 4096), e.frames/StepFrames
	for len(e.features.Spectrogram) < e.frames {
		e.Write(silence, nil)
	}
	for len(e.pitch.steps) < steps {
		e.pitch.write(silence)
	}
	f := e.features // a copy, so that the extractor's buffers can be freed
	f.Spectrogram, f.Centroid = f.Spectrogram[:e.frames], f.Centroid[:steps]
	f.Power, f.Pitches = e.meter.powers()[:e.frames], e.pitch.steps[:steps]
	f.findReference()
	return &f
}

// BandPower gives, by step, the mean square of the mono mix within some channels.
func (f *Features) BandPower(band Range) []float32 {
	steps, table := make([]float32, len(f.Centroid)), powers()
	for s := range steps {
		frames := (*[StepFrames][Channels]level)(f.Spectrogram[s*StepFrames:])
		var sum float32
		for c := band.First; c < band.End; c++ {
			sum += (table[frames[0][c]] + table[frames[1][c]]) + (table[frames[2][c]] + table[frames[3][c]])
		}
		steps[s] = sum / StepFrames
	}
	return steps
}
