package analysis

import (
	"math"
	"sort"
)

// The methods in this file neither allocate nor lock, so an audio thread may call them.

// A Moment is the value of each of a song's Curves at one time.
type Moment struct {
	Loudness, Centroid, BPM                     float32
	Intensity, IntensitySegment, IntensityAhead float32
	Chroma                                      [12]float32
	Segment                                     int // an index in Segments, or -1
}

// At reads the curves at a time, along straight lines between their values. Outside the song it gives silence.
func (s *Song) At(seconds float64) Moment {
	c := &s.Curves
	if !(seconds >= 0 && seconds <= s.Seconds) || len(c.Chroma) == 0 {
		return Moment{Loudness: silent, Segment: -1}
	}
	return Moment{
		Loudness: read(c.Loudness, seconds), Centroid: read(c.Centroid, seconds), BPM: read(c.BPM, seconds),
		Intensity: read(c.Intensity, seconds), IntensitySegment: read(c.IntensitySegment, seconds),
		IntensityAhead: read(c.IntensityAhead, seconds),
		Chroma:         c.Chroma[min(int(seconds*CurveRate+0.5), len(c.Chroma)-1)],
		Segment:        sort.Search(len(s.Segments), func(i int) bool { return s.Segments[i].Start > seconds }) - 1,
	}
}

// EnergyAt reads the band's Energy at a time. Outside the song it gives silence, which is -120 dB.
func (b *BandResult) EnergyAt(seconds float64) float32 {
	if !(seconds >= 0 && seconds*CurveRate < float64(len(b.Energy))) {
		return silent
	}
	return read(b.Energy, seconds)
}

func read(curve []float32, seconds float64) float32 {
	whole, part := math.Modf(seconds * CurveRate)
	last := len(curve) - 1
	before, after := curve[min(int(whole), last)], curve[min(int(whole)+1, last)]
	return before + float32(part)*(after-before)
}

// BeatAt gives the position of a time among the Beats: 2.5 is halfway from Beats[2] to Beats[3]. Before the first
// and after the last, the nearest interval goes on. A song with no pulse counts 120 beats a minute from its start.
func (s *Song) BeatAt(seconds float64) float64 {
	if len(s.Beats) < 2 {
		return seconds * 2
	}
	i := min(max(sort.SearchFloat64s(s.Beats, seconds)-1, 0), len(s.Beats)-2)
	return float64(i) + (seconds-s.Beats[i])/(s.Beats[i+1]-s.Beats[i])
}

// TimeOf is the inverse of BeatAt.
func (s *Song) TimeOf(beat float64) float64 {
	if len(s.Beats) < 2 || math.IsNaN(beat) {
		return beat / 2
	}
	i := int(min(max(beat, 0), float64(len(s.Beats)-2)))
	return s.Beats[i] + (beat-float64(i))*(s.Beats[i+1]-s.Beats[i])
}

// BarOf gives the bar that holds a beat, and the beat's place in it, both from 0. Bar 0 starts at Downbeats[0], so a
// pick-up lies in bar -1. Beyond the Downbeats, bars have Meter beats, or 4 in a song with no pulse.
func (s *Song) BarOf(beat int) (bar, place int) {
	meter := s.Meter
	if meter == 0 {
		meter = 4
	}
	if len(s.Downbeats) > 0 {
		first := func(bar int) int { return sort.SearchFloat64s(s.Beats, s.Downbeats[bar]) }
		bar = max(sort.Search(len(s.Downbeats), func(i int) bool { return first(i) > beat })-1, 0)
		if beat -= first(bar); beat >= 0 && bar < len(s.Downbeats)-1 {
			return bar, beat
		}
	}
	place = (beat%meter + meter) % meter
	return bar + (beat-place)/meter, place
}
