// Package plot draws a sound as a waveform over a spectrogram.
package plot

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"
)

const (
	columns      = 1200 // of both panels
	spectrumRows = 480
	lowestHertz  = 20.0
	highestHertz = 24000.0
	mostPerSlice = 4 // so past a few minutes the spectrogram samples the sound, and takes no longer to make
)

// Sound reduces a stereo sound of known length to what a picture shows, in fixed memory.
type Sound struct {
	rate   int
	start  float64 // seconds
	frames int64
	seen   int64

	waves   [columns][2]span
	peak    float64
	squares float64

	fft      *fourier.CmplxFFT
	window   []float64
	recent   []complex128 // a ring of the latest frames, with left real and right imaginary
	scratch  []complex128
	power    []float64
	perSlice int64 // spectra averaged in each column
	spectra  int64 // taken so far
	due      int64 // the frame count at which the next one is taken
	levels   [columns][spectrumRows]float32
}

// span sums up one channel over one column.
type span struct {
	low, high float32
	squares   float64
	count     int64
}

// NewSound prepares for a number of frames, the first of which is start seconds along the time axis.
func NewSound(rate int, start float64, frames int64) *Sound {
	frames = max(frames, 1)
	// A short sound is looked at for its transients, and a long one for its pitches.
	windowSeconds := min(max(float64(frames)/float64(rate)/40, 0.02), 0.085)
	size := 1 << int(math.Round(math.Log2(windowSeconds*float64(rate))))
	s := &Sound{
		rate: rate, start: start, frames: frames, perSlice: min(1+frames/columns/int64(size/2), mostPerSlice),
		fft: fourier.NewCmplxFFT(size), window: make([]float64, size), power: make([]float64, size/2+1),
		recent: make([]complex128, size), scratch: make([]complex128, size),
	}
	for i := range s.window {
		// Hann, scaled so that a full-scale sine comes out at 0 dB.
		s.window[i] = (1 - math.Cos(2*math.Pi*float64(i)/float64(size))) * 2 / float64(size)
	}
	s.schedule()
	return s
}

// Write takes the next stereo frames.
func (s *Sound) Write(interleaved []float32) {
	for ; len(interleaved) >= 2 && s.seen < s.frames; interleaved = interleaved[2:] {
		column := &s.waves[s.seen*columns/s.frames]
		for channel, x := range interleaved[:2] {
			w, square := &column[channel], float64(x)*float64(x)
			w.low, w.high, w.squares, w.count = min(w.low, x), max(w.high, x), w.squares+square, w.count+1
			s.peak, s.squares = max(s.peak, math.Abs(float64(x))), s.squares+square
		}
		s.push(complex(float64(interleaved[0]), float64(interleaved[1])))
	}
}

func (s *Sound) push(frame complex128) {
	s.recent[s.seen&int64(len(s.recent)-1)] = frame
	s.seen++
	for s.seen >= s.due && !s.complete() {
		s.takeSpectrum()
		s.spectra++
		s.schedule()
	}
}

func (s *Sound) complete() bool { return s.spectra == columns*s.perSlice }

// schedule centres the next window on its share of the sound.
func (s *Sound) schedule() {
	centre := (float64(s.spectra) + 0.5) / float64(columns*s.perSlice) * float64(s.frames)
	s.due = int64(centre) + int64(len(s.window)/2)
}

func (s *Sound) takeSpectrum() {
	size := len(s.window)
	for i, w := range s.window {
		s.scratch[i] = s.recent[(s.seen+int64(i))&int64(size-1)] * complex(w, 0)
	}
	bins := s.fft.Coefficients(s.scratch, s.scratch)
	// With X = L + iR, |X[k]|² + |X[-k]|² = 2 (|L[k]|² + |R[k]|²), and this is the channels' mean.
	for k := range s.power {
		s.power[k] = (norm(bins[k]) + norm(bins[(size-k)%size])) / 4
	}
	levels := &s.levels[s.spectra/s.perSlice]
	step := math.Pow(s.topHertz()/lowestHertz, 1.0/spectrumRows)
	from := lowestHertz / float64(s.rate) * float64(size)
	for row := range levels {
		levels[row] += float32(s.strongest(from, from*step) / float64(s.perSlice))
		from *= step
	}
}

// strongest gives the greatest power between two bin positions, interpolating where no bin is between.
func (s *Sound) strongest(from, to float64) float64 {
	middle := (from + to) / 2
	k := min(int(middle), len(s.power)-2)
	most := s.power[k] + (s.power[k+1]-s.power[k])*(middle-float64(k))
	for k := int(math.Ceil(from)); float64(k) < to && k < len(s.power); k++ {
		most = max(most, s.power[k])
	}
	return most
}

func (s *Sound) topHertz() float64 { return min(float64(s.rate)/2, highestHertz) }

func (s *Sound) seconds() float64 { return float64(s.frames) / float64(s.rate) }

func norm(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }
