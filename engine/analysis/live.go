package analysis

import (
	"fmt"
	"math"

	"burble/engine/analysis/internal/live"
	"burble/engine/analysis/internal/spectral"
)

// SpectrumSize is the number of values in a live spectrum. Value i is the third of an octave around
// 1000 * 2^((i-16)/3) Hz, which runs from 25 Hz to 20 kHz.
const SpectrumSize = 30

// A Live analyses sound as it plays. Feed it on a goroutine of its own, not on the audio thread. After its first
// onsets it does not allocate. It is not safe for concurrent use.
type Live struct {
	window    *live.Window
	bands     []Band
	detectors []*live.Detector
	energies  []float32
	onsets    []LiveOnset
}

// A Reading describes the last 20 ms of a live sound. Levels are in dBFS, where a full-scale sine in both channels
// has an RMS of -3, and silence is -120.
type Reading struct {
	Frame    int64   // the number of frames written up to the end of what it describes
	Level    float32 // RMS
	Peak     float32
	Centroid float32 // of the magnitude spectrum, in Hz; 0 in silence
	Spectrum [SpectrumSize]float32
	Bands    []float32 // the level of each band; the next Read overwrites it
}

// A LiveOnset is the start of a note or a hit in a live sound.
type LiveOnset struct {
	Frame    int64   // about where it began, counted from the first frame written
	Band     int     // an index in Bands
	Strength float32 // 0 to 1
}

// NewLive prepares for stereo sound at a rate from 8 to 384 kHz. The bands are as in Options.
func NewLive(rate int, bands []Band) (*Live, error) {
	if rate < 8000 || rate > 384000 {
		return nil, fmt.Errorf("the sample rate is %d Hz; it must be 8000 to 384000 Hz", rate)
	}
	bands, err := settleBands(bands)
	if err != nil {
		return nil, err
	}
	l := &Live{window: live.NewWindow(rate), bands: bands, energies: make([]float32, len(bands))}
	for _, b := range bands {
		l.detectors = append(l.detectors, live.NewDetector(b.Low, b.High, b.Sensitivity))
	}
	return l, nil
}

// Bands gives the bands that are followed, with their defaults filled in. Do not change them.
func (l *Live) Bands() []Band { return l.bands }

// Write takes the next frames, left and right in turn, in pieces of any size. It returns the onsets that they
// reveal, in a slice that the next Write overwrites. An onset is revealed within 30 ms of sound from its start.
func (l *Live) Write(interleaved []float32) []LiveOnset {
	l.onsets = l.onsets[:0]
	for len(interleaved) >= 2 {
		var moved bool
		if interleaved, moved = l.window.Fill(interleaved); !moved {
			break
		}
		for band, detector := range l.detectors {
			if strength := detector.Hear(l.window); strength > 0 {
				l.onsets = append(l.onsets, LiveOnset{l.window.OnsetFrame(), band, float32(strength)})
			}
		}
	}
	return l.onsets
}

// Read gives the latest reading, which is renewed with every 4 ms of sound.
func (l *Live) Read() Reading {
	w := l.window
	decibels := func(power float64) float32 { return float32(max(spectral.Decibels(power), silent)) }
	r := Reading{Frame: w.End, Level: decibels(w.Total()), Peak: decibels(w.Peak * w.Peak), Centroid: float32(w.Centroid()), Bands: l.energies}
	for i := range r.Spectrum {
		low := 1000 * math.Exp2((float64(i)-16.5)/3)
		r.Spectrum[i] = decibels(w.Power(low, low*math.Cbrt(2)))
	}
	for i, detector := range l.detectors {
		r.Bands[i] = decibels(detector.Power(w))
	}
	return r
}
