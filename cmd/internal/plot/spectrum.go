package plot

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"
)

// Spectrum makes the columns of a spectrogram, whose rows run from Low to High hertz in equal ratios.
type Spectrum struct {
	Low, High float64

	rate    float64
	fft     *fourier.CmplxFFT
	window  []float64
	scratch []complex128
	power   []float64
	rows    []float64
}

// NewSpectrum prepares for windows of size frames.
func NewSpectrum(rate, size, rows int) *Spectrum {
	s := &Spectrum{
		Low: lowestHertz, High: min(float64(rate)/2, highestHertz), rate: float64(rate), fft: fourier.NewCmplxFFT(size),
		window: make([]float64, size), scratch: make([]complex128, size), power: make([]float64, size/2+1), rows: make([]float64, rows),
	}
	for i := range s.window {
		// Hann, scaled so that a full-scale sine comes out at 0 dB.
		s.window[i] = (1 - math.Cos(2*math.Pi*float64(i)/float64(size))) * 2 / float64(size)
	}
	return s
}

// Take returns the power in each row, in a slice that the next call overwrites. A frame has left
// real and right imaginary.
func (s *Spectrum) Take(frame func(i int) complex128) []float64 {
	size := len(s.window)
	for i, w := range s.window {
		s.scratch[i] = frame(i) * complex(w, 0)
	}
	bins := s.fft.Coefficients(s.scratch, s.scratch)
	// With X = L + iR, |X[k]|² + |X[-k]|² = 2 (|L[k]|² + |R[k]|²), and this is the channels' mean.
	for k := range s.power {
		s.power[k] = (norm(bins[k]) + norm(bins[(size-k)%size])) / 4
	}
	from, step := s.Low/s.rate*float64(size), math.Pow(s.High/s.Low, 1/float64(len(s.rows)))
	for row := range s.rows {
		s.rows[row] = s.strongest(from, from*step)
		from *= step
	}
	return s.rows
}

// strongest gives the greatest power between two bin positions, interpolating where no bin is between.
func (s *Spectrum) strongest(from, to float64) float64 {
	middle := (from + to) / 2
	k := min(int(middle), len(s.power)-2)
	most := s.power[k] + (s.power[k+1]-s.power[k])*(middle-float64(k))
	for k := int(math.Ceil(from)); float64(k) < to && k < len(s.power); k++ {
		most = max(most, s.power[k])
	}
	return most
}

func norm(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }
