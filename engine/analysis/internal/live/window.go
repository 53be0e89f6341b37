// Package live follows the spectrum of a sound as it plays, and finds onsets without waiting for their peaks.
package live

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/dsp/fourier"
)

const (
	windowSeconds = 0.02
	hopSeconds    = 0.004
	loudest       = 1 << 20 // a sample beyond this, or not a number, is taken as 0
)

// A Window is the spectrum of the latest stereo frames.
type Window struct {
	End  int64 // the number of frames taken when the spectrum was
	Peak float64

	binHertz float64
	hop      int
	shape    []float64
	frames   []complex128 // left is real and right imaginary; filled to the length of shape, and then moved along
	fft      *fourier.CmplxFFT
	scratch  []complex128
	below    []float64 // the mean square in all the bins before each
	lately   float64   // the greatest recent Total, fading
}

// NewWindow starts from silence.
func NewWindow(rate int) *Window {
	length, hop := int(windowSeconds*float64(rate)), int(hopSeconds*float64(rate))
	size := 1 << bits.Len(uint(length-1))
	w := &Window{
		binHertz: float64(rate) / float64(size), hop: hop, shape: make([]float64, length),
		frames: make([]complex128, length-hop, length),
		fft:    fourier.NewCmplxFFT(size), scratch: make([]complex128, size), below: make([]float64, size/2+2),
	}
	for i := range w.shape { // Hann, scaled by Parseval's theorem
		w.shape[i] = (1 - math.Cos(2*math.Pi*(float64(i)+0.5)/float64(length))) / math.Sqrt(1.5*float64(length)*float64(size))
	}
	return w
}

// Fill takes frames until the window moves, if it does, and returns the rest.
func (w *Window) Fill(interleaved []float32) (rest []float32, moved bool) {
	for ; len(interleaved) >= 2 && len(w.frames) < len(w.shape); interleaved = interleaved[2:] {
		w.frames = append(w.frames, complex(finite(interleaved[0]), finite(interleaved[1])))
	}
	if len(w.frames) < len(w.shape) {
		return interleaved, false
	}
	w.transform()
	w.End += int64(w.hop)
	w.frames = append(w.frames[:0], w.frames[w.hop:]...)
	return interleaved, true
}

func finite(x float32) float64 {
	if x >= -loudest && x <= loudest {
		return float64(x)
	}
	return 0
}

func (w *Window) transform() {
	w.Peak = 0
	for i, z := range w.frames {
		w.scratch[i] = complex(real(z)*w.shape[i], imag(z)*w.shape[i])
		if peak := max(math.Abs(real(z)), math.Abs(imag(z))); peak > w.Peak {
			w.Peak = peak
		}
	}
	clear(w.scratch[len(w.frames):])
	size := len(w.scratch)
	bins := w.fft.Coefficients(w.scratch, w.scratch)
	for k := range size/2 + 1 {
		// With X = L + iR, bins k and -k together hold the power of both channels at that frequency.
		power := norm(bins[k])
		if k > 0 && k < size/2 {
			power += norm(bins[size-k])
		}
		w.below[k+1] = w.below[k] + power/2
	}
	w.lately = max(w.Total(), w.lately*fading, 1e-20)
}

func norm(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

// Total is the mean square of the two channels.
func (w *Window) Total() float64 { return w.below[len(w.below)-1] }

// Power is the part of the Total between two frequencies.
func (w *Window) Power(low, high float64) float64 {
	below := func(hertz float64) float64 {
		position := min(hertz/w.binHertz+0.5, float64(len(w.below)-1))
		k := min(int(position), len(w.below)-2)
		return w.below[k] + (position-float64(k))*(w.below[k+1]-w.below[k])
	}
	return max(below(high)-below(low), 0)
}

// Centroid is the mean frequency of the magnitude spectrum, or 0 in silence.
func (w *Window) Centroid() float64 {
	if w.Total() < 1e-12 {
		return 0
	}
	var mass, moment float64
	for k := range len(w.below) - 1 {
		magnitude := math.Sqrt(w.below[k+1] - w.below[k])
		mass, moment = mass+magnitude, moment+magnitude*float64(k)
	}
	return moment / mass * w.binHertz
}

// OnsetFrame is where an onset that shows now most likely began: the window's edge is too faint to show it sooner.
func (w *Window) OnsetFrame() int64 { return max(w.End-int64(2*w.hop), 0) }
