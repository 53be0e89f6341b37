package lanes

import (
	"math"
	"math/bits"
	"math/cmplx"
	"slices"
)

const (
	// Size is the length of a Transform, to which its window is padded.
	Size = 2048
	// Bins is the number of frequencies in its result: 0 up to, but not including, half the sample rate.
	Bins = Size / 2

	cachedRows = 128 // fit in the first-level cache
)

// A Transform takes the spectra of 32 overlapping stretches of a signal at once, one in each lane.
type Transform struct {
	// Power adds up, over the bins, to the mean square of the stretch. Magnitude is its square root.
	Power, Magnitude []Row

	window   []float32
	twiddles []complex64 // those of a stage with n pairs start at n
	rows     []Row
	turned   []float32
}

// NewTransform prepares for stretches of up to Size samples, under a Hann window.
func NewTransform(length int) *Transform {
	t := &Transform{
		Power: make([]Row, Bins), Magnitude: make([]Row, Bins),
		window: make([]float32, length), twiddles: make([]complex64, Size), rows: make([]Row, Size),
	}
	gain := 1 / math.Sqrt(2*Size*1.5*float64(length)) // by Parseval: the mean of (1 - cos)² is 1.5
	for i := range t.window {
		t.window[i] = float32(gain * (1 - math.Cos(2*math.Pi*float64(i)/float64(length))))
	}
	for n := 1; n < Size; n *= 2 {
		for i := range n {
			t.twiddles[n+i] = complex64(cmplx.Rect(1, -math.Pi*float64(i)/float64(n)))
		}
	}
	return t
}

// Span is the number of samples that Take reads.
func (t *Transform) Span(hop int) int { return (Width-1)*hop + len(t.window) }

// Take puts in lane l the spectrum of the stretch that starts at signal[l*hop].
func (t *Transform) Take(signal []float32, hop int) {
	// The stretches overlap, so the signal is turned on its side only once. Row i + hop is row i moved by a lane.
	stride := Width + (len(t.window)-1)/hop
	t.turned = slices.Grow(t.turned[:0], hop*stride)[:hop*stride]
	for l := range stride {
		column := t.turned[l:]
		for i, x := range signal[l*hop : min((l+1)*hop, t.Span(hop))] {
			column[i*stride] = x
		}
	}
	for from := 0; from < len(t.window); from += hop {
		weights := t.window[from:min(from+hop, len(t.window))]
		scale(t.rows[from:][:len(weights)], weights, t.turned[from/hop:], stride)
	}
	clear(t.rows[len(t.window):])
	t.decimate(t.rows)
	for k := range Bins {
		separate(&t.Power[k], &t.Magnitude[k], t.bin(k), t.bin(Size-k))
	}
}

// decimate leaves the Fourier transform of rows in bit-reversed order. It goes depth first, to stay in the cache.
func (t *Transform) decimate(rows []Row) {
	n := len(rows) / 4
	if len(rows) > cachedRows {
		quarters(rows, t.twiddles[n:4*n])
		for quarter := range 4 {
			t.decimate(rows[quarter*n:][:n])
		}
		return
	}
	quarters(rows, t.twiddles[n:4*n]) // 128 rows take seven stages
	quarters(rows, t.twiddles[n/4:n])
	butterflies(rows, t.twiddles[4:8])
	fours(rows)
}

func (t *Transform) bin(k int) *Row {
	return &t.rows[bits.Reverse16(uint16(k%Size))/(1<<16/Size)]
}
