package unit_test

import (
	"fmt"
	"math"
	"testing"

	"burble/internal/measure"
)

func TestPluckIsInTuneAndDiesOnTime(t *testing.T) {
	atEachRate(t, func(r rig) {
		var b batch
		for _, hz := range []float64{41.2, 110, 329.63, 880, 2093} {
			for _, damping := range []float64{0, 0.5, 1} {
				call := fmt.Sprintf("pluck(start, %v, time: 1s, damping: %v)", hz, damping)
				b.add(call, func(s measure.Signal) {
					ring := s.Between(0, min(0.6, 100/hz))
					near(r, "the cents off of "+call, 1200*math.Log2(ring.Spectrum().Strongest(0.7*hz, 1.4*hz)/hz), 0, 1)
					within(r, "the peak of "+call, s.Peak(), 0.25, 1.1)
					if hz < 1000 {
						near(r, "the fall in 300 ms of "+call, fall(s, hz, 0.05, 0.35, 0.2), 18, 0.5)
					}
					if hz == 329.63 {
						within(r, "the fall of the tenth harmonic of "+call, fall(s, 10*hz, 0.05, 0.15, 0.05), 6+min(damping, 0.5)*6, 60)
					}
				})
			}
		}
		b.run(r, 0.6)
	})
}

func TestModesRingAsAsked(t *testing.T) {
	atEachRate(t, func(r rig) {
		s := r.mono(0.5, "start.modes([80Hz, 1kHz, 15kHz, 60kHz], [3s, 200ms, 1s, 1s], [0.5, 0.3, 0.2, 1])")
		for _, mode := range [][3]float64{{80, 3, 0.5}, {1000, 0.2, 0.3}, {15000, 1, 0.2}} {
			hz, time, gain := mode[0], mode[1], mode[2]
			want := measure.Generate(r.rate, 0.1, func(at float64) float64 { return gain * math.Pow(0.001, at/time) * math.Cos(2*math.Pi*hz*at) })
			near(r, fmt.Sprint("the level at ", hz), dB(s.Between(0, 0.1).Amplitude(hz)/want.Amplitude(hz)), 0, 0.1)
			near(r, fmt.Sprint("the fall at ", hz), fall(s, hz, 0, 0.1, 0.1), 6/time, 0.06/time)
			near(r, "the pitch", s.Between(0, min(time, 0.5)).Spectrum().Strongest(0.8*hz, 1.2*hz), hz, 0.1)
		}
		within(r, "a mode past half the sample rate", s.Spectrum().Band(17000, r.rate), 0, 1e-5)
	})
}

func TestFormantsLieWhereVowelsHaveThem(t *testing.T) {
	atEachRate(t, func(r rig) {
		var b batch
		for call, peaks := range map[string][]float64{
			"formant(0)": {730, 1090, 2440}, "formant(2)": {270, 2290, 3010}, "formant(1.5)": {400, 2065, 2745},
			"formant(9, shift: 1.2)": {360, 1044, 2688},
		} {
			b.add("start."+call, func(s measure.Signal) {
				for _, hz := range peaks {
					within(r, fmt.Sprint(call, " at ", hz), gainAt(s, hz)-max(gainAt(s, hz-100), gainAt(s, hz+100)), 2.5, 20)
				}
			})
		}
		b.run(r, 0.1)
	})
}
