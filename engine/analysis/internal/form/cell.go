package form

import (
	"math"
	"slices"
	"sort"

	"burble/engine/analysis/internal/spectral"
)

// timbreEdges parts the spectrogram's channels into bands of about an octave.
var timbreEdges = [...]int{0, 4, 9, 17, 29, 41, 53, 65, 81}

const (
	timbres = len(timbreEdges) - 1

	// These make the kinds of feature comparable. A distance of 1 is a clear difference: 5 dB in every band,
	// or two chords with one note in common.
	timbreUnit  = 14.0 // decibels
	stirWeight  = 0.35 // for each doubling of the flux
	tempoWeight = 3.0  // for each doubling of the tempo
	deepest     = 45.0 // decibels below the song, past which a band counts as silent
)

// A sound is the level of each band, the amount of flux, the tempo and the chroma.
type sound [firstClass + 12]float32

const firstClass = timbres + 2

// A cell is the shortest stretch that segments are made of: a beat, or half a second where there are none.
type cell struct {
	start, seconds float64
	downbeat       bool
	sound          sound
}

func cellStarts(beats []float64, seconds float64) []float64 {
	const length = 0.5
	starts := []float64{0}
	fillTo := func(end float64) {
		for last := starts[len(starts)-1]; last+1.5*length < end; last += length {
			starts = append(starts, last+length)
		}
	}
	for i, t := range beats {
		if i == 0 {
			fillTo(t)
		}
		if t > 0.1 && t < seconds-0.1 {
			starts = append(starts, t)
		}
	}
	fillTo(seconds)
	return starts
}

func newCells(f *spectral.Features, flux []float32, beats, downbeats []float64, seconds float64) []cell {
	starts := cellStarts(beats, seconds)
	cells := make([]cell, len(starts))
	starts = append(starts, seconds)
	for i := range cells {
		c := &cells[i]
		c.start, c.seconds = starts[i], starts[i+1]-starts[i]
		_, c.downbeat = slices.BinarySearch(downbeats, c.start)
		c.sound[timbres] = float32(stirWeight * math.Log2(mean(during(flux, spectral.FrameRate, c.start, starts[i+1]))+0.01))
		if n := len(beats); n > 1 {
			first := max(min(sort.SearchFloat64s(beats, c.start)-1, n-4), 0)
			last := min(first+3, n-1)
			c.sound[timbres+1] = float32(tempoWeight * math.Log2((beats[last]-beats[first])/float64(last-first)))
		}
		var chroma [12]float64
		for _, p := range during(f.Pitches, spectral.StepRate, c.start, starts[i+1]) {
			for class := range chroma {
				chroma[class] += float64(p.Bass[class] + p.Treble[class])
			}
		}
		norm := 1e-9
		for _, x := range chroma {
			norm += x * x
		}
		for class, x := range chroma {
			c.sound[firstClass+class] = float32(x / math.Sqrt(norm))
		}
	}
	floor := mean(f.BandPower(spectral.Range{End: spectral.Channels})) * math.Pow(10, -deepest/10)
	for band := range timbres {
		power := f.BandPower(spectral.Range{First: timbreEdges[band], End: timbreEdges[band+1]})
		for i := range cells {
			level := spectral.Decibels(mean(during(power, spectral.StepRate, starts[i], starts[i+1])) + floor)
			cells[i].sound[band] = float32((level - spectral.Decibels(floor)) / timbreUnit)
		}
	}
	return cells
}

// during gives the values, at some rate, between two times: at least one, if there are any.
func during[T any](values []T, rate, start, end float64) []T {
	first := max(min(int(start*rate), len(values)-1), 0)
	return values[first:min(max(int(end*rate), first+1), len(values))]
}

func mean(values []float32) (sum float64) {
	for _, x := range values {
		sum += float64(x)
	}
	return sum / float64(max(len(values), 1))
}

// distance is squared.
func distance(a, b []float32) (sum float64) {
	for i, x := range a {
		sum += float64((x - b[i]) * (x - b[i]))
	}
	return sum
}
