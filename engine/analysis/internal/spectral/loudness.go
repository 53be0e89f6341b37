package spectral

import (
	"math"
	"math/cmplx"

	"burble/engine/analysis/internal/lanes"
)

// A biquad is a filter section whose a0 is 1.
type biquad struct{ b0, b1, b2, a1, a2 float64 }

// kWeighting gives the shelf and the high-pass of ITU-R BS.1770 at any rate, from their analogue prototypes.
func kWeighting(rate int) (shelf, highpass biquad) {
	section := func(hertz, q, high, band, low float64) (biquad, float64) {
		k := math.Tan(math.Pi * hertz / float64(rate))
		a0 := 1 + k/q + k*k
		return biquad{
			(high + band*k/q + low*k*k) / a0, 2 * (low*k*k - high) / a0, (high - band*k/q + low*k*k) / a0,
			2 * (k*k - 1) / a0, (1 - k/q + k*k) / a0,
		}, a0
	}
	gain := math.Pow(10, 3.99984/20)
	shelf, _ = section(1681.974, 0.707175, gain, math.Pow(gain, 0.499667), 1)
	highpass, _ = section(38.13547, 0.500327, 1, 0, 0)
	highpass.b0, highpass.b1, highpass.b2 = 1, -2, 1
	return shelf, highpass
}

// gain is the section's gain in power, at an angle in radians a sample.
func (q biquad) gain(angle float64) float64 {
	z := cmplx.Rect(1, -angle)
	part := func(c0, c1, c2 float64) float64 {
		return cmplx.Abs(complex(c0, 0) + z*(complex(c1, 0)+z*complex(c2, 0)))
	}
	ratio := part(q.b0, q.b1, q.b2) / part(1, q.a1, q.a2)
	return ratio * ratio
}

// A meter measures K-weighted power, frame by frame. The power of left and right is twice that of their mean and of
// half their difference. The first comes cheaply from its spectrum, so only the second needs filtering.
type meter struct {
	weights         [lanes.Bins]float32
	shelf, highpass biquad
	state           [6]float64 // the last two inputs, outputs of the shelf and outputs of the high-pass
	hop, filled     int
	sum             float64
	mid, side       []float32
}

func newMeter(rate, frames int) *meter {
	m := &meter{hop: rate / FrameRate, mid: make([]float32, 0, frames+4*FrameRate)}
	m.shelf, m.highpass = kWeighting(rate)
	for k := range m.weights {
		angle := 2 * math.Pi * float64(k) / lanes.Size
		m.weights[k] = float32(m.shelf.gain(angle) * m.highpass.gain(angle))
	}
	return m
}

func (m *meter) takeMid(spectra []lanes.Row) {
	var power [1]lanes.Row
	lanes.Product(power[:], m.weights[:], 0, 1, spectra)
	m.mid = append(m.mid, power[0][:]...)
}

func (m *meter) takeSide(left, right []float32) {
	for at := 0; at < len(right); {
		n := min(len(right)-at, m.hop-m.filled)
		m.sum += m.squares(left[at:at+n], right[at:at+n]) / 4
		at += n
		if m.filled += n; m.filled == m.hop {
			m.side = append(m.side, float32(m.sum/float64(m.hop)))
			m.sum, m.filled = 0, 0
		}
	}
}

func (m *meter) squares(left, right []float32) (sum float64) {
	s, h := &m.shelf, &m.highpass
	x1, x2, y1, y2, z1, z2 := m.state[0], m.state[1], m.state[2], m.state[3], m.state[4], m.state[5]
	for i, r := range right[:len(left)] {
		x := float64(left[i]-r) + 1e-20 // or silence would decay into slow, denormal numbers
		y := s.b0*x + s.b1*x1 + s.b2*x2 - s.a2*y2 - s.a1*y1
		z := y - 2*y1 + y2 + 1e-20 - h.a2*z2 - h.a1*z1
		x1, x2, y1, y2, z1, z2 = x, x1, y, y1, z, z1
		sum += z * z
	}
	m.state = [6]float64{x1, x2, y1, y2, z1, z2}
	return sum
}

func (m *meter) powers() []float32 {
	for t, side := range m.side {
		m.mid[t] = 2 * (m.mid[t] + side)
	}
	return m.mid
}

// LUFS converts a K-weighted power.
func LUFS(power float64) float64 { return Decibels(power) - 0.691 }

// Momentary gives, by step, the K-weighted power of the 400 ms around it.
func (f *Features) Momentary() []float32 {
	const frames = FrameRate * 4 / 10
	steps := make([]float32, len(f.Centroid))
	for s := range steps {
		from := s*StepFrames - frames/2
		for _, p := range f.Power[max(from, 0):min(from+frames, len(f.Power))] {
			steps[s] += p / frames
		}
	}
	return steps
}

// Gated gives the mean of momentary powers as BS.1770 takes it: without what is below -70 LUFS, or 10 LU below the rest.
func Gated(momentary []float32) float64 {
	above := func(gate float64) float64 {
		sum, count := 0.0, 0.0
		for _, p := range momentary {
			if float64(p) > gate {
				sum, count = sum+float64(p), count+1
			}
		}
		return sum / max(count, 1)
	}
	absolute := math.Pow(10, (-70+0.691)/10)
	return above(max(absolute, above(absolute)/10))
}
