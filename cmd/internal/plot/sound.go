// Package plot draws a sound as a waveform over a spectrogram.
package plot

import "math"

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

	spectrum *Spectrum
	recent   []complex128 // a ring of the latest frames, with left real and right imaginary
	perSlice int64        // spectra averaged in each column
	spectra  int64        // taken so far
	due      int64        // the frame count at which the next one is taken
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
		spectrum: NewSpectrum(rate, size, spectrumRows), recent: make([]complex128, size),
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
	s.due = int64(centre) + int64(len(s.recent)/2)
}

func (s *Sound) takeSpectrum() {
	size := int64(len(s.recent))
	levels := &s.levels[s.spectra/s.perSlice]
	for row, power := range s.spectrum.Take(func(i int) complex128 { return s.recent[(s.seen+int64(i))&(size-1)] }) {
		levels[row] += float32(power / float64(s.perSlice))
	}
}

func (s *Sound) topHertz() float64 { return s.spectrum.High }

func (s *Sound) seconds() float64 { return float64(s.frames) / float64(s.rate) }
