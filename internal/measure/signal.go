package measure

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Signal is one channel. Its measures are NaN if any sample is.
type Signal struct {
	Samples []float64
	Rate    float64
}

// DB gives an amplitude in decibels.
func DB(amplitude float64) float64 { return 20 * math.Log10(amplitude) }

// Near fails a test unless got is within tolerance of want.
func Near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.6g, want %.6g ± %.3g", what, got, want, tolerance)
	}
}

// Within fails a test unless got lies from low to high.
func Within(t testing.TB, what string, got, low, high float64) {
	t.Helper()
	if !(got >= low && got <= high) {
		t.Errorf("%s is %.6g, want from %.6g to %.6g", what, got, low, high)
	}
}

// Frames returns the part from one frame up to another.
func (s Signal) Frames(from, to int) Signal { return Signal{s.Samples[from:to], s.Rate} }

// Between returns the part between two times, in seconds.
func (s Signal) Between(from, to float64) Signal {
	return s.Frames(int(math.Round(from*s.Rate)), int(math.Round(to*s.Rate)))
}

// Minus returns the difference of two signals of one length.
func (s Signal) Minus(other Signal) Signal {
	return Signal{floats.SubTo(make([]float64, len(s.Samples)), s.Samples, other.Samples), s.Rate}
}

// RMS returns the root of the mean square.
func (s Signal) RMS() float64 {
	return math.Sqrt(floats.Dot(s.Samples, s.Samples) / float64(len(s.Samples)))
}

// Mean returns the offset from 0.
func (s Signal) Mean() float64 { return stat.Mean(s.Samples, nil) }

// Peak returns the size of the largest sample.
func (s Signal) Peak() (peak float64) {
	for _, x := range s.Samples {
		peak = max(peak, math.Abs(x))
	}
	return peak
}

// LargestStep returns the most by which neighbouring samples differ, which shows a click.
func (s Signal) LargestStep() float64 {
	n := len(s.Samples)
	return s.Frames(1, n).Minus(s.Frames(0, n-1)).Peak()
}

// Onset returns the first frame whose size is above a level, or -1.
func (s Signal) Onset(level float64) int {
	return slices.IndexFunc(s.Samples, func(x float64) bool { return math.Abs(x) > level })
}

// Last returns the last frame whose size is above a level, or -1.
func (s Signal) Last(level float64) int {
	for i, x := range slices.Backward(s.Samples) {
		if math.Abs(x) > level {
			return i
		}
	}
	return -1
}

// Correlation runs from -1 for opposite signals, through 0 for unrelated ones, to 1 for alike ones.
func (s Signal) Correlation(other Signal) float64 {
	return stat.Correlation(s.Samples, other.Samples, nil)
}
