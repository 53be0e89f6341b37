package unit_test

import (
	"fmt"
	"math"
	"testing"

	"burble/internal/measure"
)

func TestNoisesHaveTheirSlopes(t *testing.T) {
	atEachRate(t, func(r rig) {
		noises, others := r.all(5, "[noise(), noise()]", "[pink(), pink()]", "[brown(), brown()]")
		for i, c := range []struct {
			name       string
			rms, slope float64 // the slope is of the power in an octave, in dB an octave
		}{{"noise", math.Sqrt(1.0 / 3), 3.01}, {"pink", 0.2, 0}, {"brown", 0.2, -3.01}} {
			near(r, "the RMS of "+c.name, noises[i].RMS(), c.rms, 0.08*c.rms)
			near(r, "the likeness of two of "+c.name, noises[i].Correlation(others[i]), 0, 0.15)
			spectrum := noises[i].Spectrum()
			for octave := -3.0; octave <= 3; octave++ {
				low := 800 * math.Exp2(octave)
				near(r, fmt.Sprint(c.name, " from ", low), dB(spectrum.Band(low, 2*low)/spectrum.Band(800, 1600)), c.slope*octave, 1.5)
			}
		}
		within(r, "the peak of noise", noises[0].Peak(), 0.999, 1)
	})
}

func TestImpulsesAreAPoissonProcess(t *testing.T) {
	atEachRate(t, func(r rig) {
		trains, _ := r.all(4, "impulses(500Hz)", "impulses(0Hz) + impulses(-5Hz)")
		var gaps measure.Signal
		last := 0
		for i, x := range trains[0].Samples {
			if x != 0 {
				near(r, "a height", x, 1, 0)
				gaps.Samples, last = append(gaps.Samples, float64(i-last)), i
			}
		}
		near(r, "the count", float64(len(gaps.Samples)), 2000, 4*math.Sqrt(2000))
		near(r, "the RMS gap over the mean gap", gaps.RMS()/gaps.Mean(), math.Sqrt2, 0.07)
		near(r, "no rate", trains[1].Peak(), 0, 0)
	})
}

func TestDriftWandersSmoothly(t *testing.T) {
	r := rig{T: t, rate: 16000}
	one, other := r.stereo(30, "[drift(5Hz), drift(5Hz)]")
	within(t, "the peak", one.Peak(), 0.85, 1)
	near(t, "the mean", one.Mean(), 0, 0.1)
	near(t, "the likeness of two", one.Correlation(other), 0, 0.25)
	within(t, "the largest step", one.LargestStep(), 0, 2*math.Pi*10/r.rate)
	tops := 0.0
	for i := 64; i+64 < len(one.Samples); i += 64 {
		tops += truth(one.Samples[i] > max(one.Samples[i-64], one.Samples[i+64]))
	}
	near(t, "the rises and falls in a second", tops/30, 5, 1.5)
	for lag := 16000; lag < 160000; lag += 400 {
		within(t, "its likeness to its own past", one.Frames(0, 48000).Correlation(one.Frames(lag, lag+48000)), -0.9, 0.9)
	}
}
