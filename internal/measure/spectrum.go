package measure

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/dsp/window"
	"gonum.org/v1/gonum/floats"
)

// Spectrum is a signal's power in evenly spaced bins from 0 Hz. The bins add up to its mean square.
type Spectrum struct {
	Power []float64
	BinHz float64
}

// windowed tapers the signal, so that a sine leaks less than -92 dB beyond four bins.
func (s Signal) windowed() (samples, taper []float64) {
	taper = window.BlackmanHarris(slices.Repeat([]float64{1}, len(s.Samples)))
	return floats.MulTo(make([]float64, len(taper)), taper, s.Samples), taper
}

// Spectrum transforms the whole signal under a window, so it suits a steady sound.
func (s Signal) Spectrum() Spectrum {
	samples, taper := s.windowed()
	size := 2
	for size < len(samples) {
		size *= 2
	}
	scale := 2 / float64(size) / floats.Dot(taper, taper)
	spectrum := Spectrum{BinHz: s.Rate / float64(size)}
	for _, c := range fourier.NewFFT(size).Coefficients(nil, append(samples, make([]float64, size-len(samples))...)) {
		spectrum.Power = append(spectrum.Power, scale*(real(c)*real(c)+imag(c)*imag(c)))
	}
	spectrum.Power[0] /= 2
	spectrum.Power[size/2] /= 2
	return spectrum
}

func (s Spectrum) bin(hz float64) int {
	return int(min(max(math.Ceil(hz/s.BinHz), 0), float64(len(s.Power))))
}

// Band returns the RMS of what lies between two frequencies.
func (s Spectrum) Band(low, high float64) float64 {
	return math.Sqrt(floats.Sum(s.Power[s.bin(low):s.bin(high)]))
}

// Strongest returns the frequency of the highest peak between two others, to a fraction of a bin.
func (s Spectrum) Strongest(low, high float64) float64 {
	from := max(s.bin(low), 1)
	i := from + floats.MaxIdx(s.Power[from:min(s.bin(high), len(s.Power)-1)])
	below, at, above := math.Log(s.Power[i-1]), math.Log(s.Power[i]), math.Log(s.Power[i+1])
	return (float64(i) + (below-above)/(2*(below-2*at+above))) * s.BinHz
}

// Centroid returns the mean frequency, weighted by power: a measure of brightness.
func (s Spectrum) Centroid() (hz float64) {
	for i, power := range s.Power {
		hz += float64(i) * s.BinHz * power
	}
	return hz / floats.Sum(s.Power)
}

// Pitch returns the frequency of the strongest partial above 20 Hz.
func (s Signal) Pitch() float64 { return s.Spectrum().Strongest(20, s.Rate/2) }

// Amplitude returns that of the steady sine at a frequency.
func (s Signal) Amplitude(hz float64) float64 {
	samples, taper := s.windowed()
	return 2 * cmplx.Abs(Signal{samples, s.Rate}.Response(hz)) / floats.Sum(taper)
}

// Response takes the signal as an impulse response, and returns its gain and phase at a frequency.
func (s Signal) Response(hz float64) (sum complex128) {
	turn := cmplx.Rect(1, -2*math.Pi*hz/s.Rate)
	for _, x := range slices.Backward(s.Samples) {
		sum = sum*turn + complex(x, 0)
	}
	return sum
}
