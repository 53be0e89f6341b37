package unit_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"testing"

	"burble/internal/measure"
)

// A prototype is an analogue filter whose corner is at s = i. root is the square root of its gain.
type prototype func(s, q, root complex128) complex128

var prototypes = map[string]prototype{
	"lowpass(%v, q: %v)":  func(s, q, _ complex128) complex128 { return 1 / (s*s + s/q + 1) },
	"highpass(%v, q: %v)": func(s, q, _ complex128) complex128 { return s * s / (s*s + s/q + 1) },
	"bandpass(%v, q: %v)": func(s, q, _ complex128) complex128 { return s / q / (s*s + s/q + 1) },
	"notch(%v, q: %v)":    func(s, q, _ complex128) complex128 { return (s*s + 1) / (s*s + s/q + 1) },
}

var equalisers = map[string]prototype{
	"peak": func(s, q, a complex128) complex128 { return (s*s + s*a/q + 1) / (s*s + s/a/q + 1) },
	"lowshelf": func(s, q, a complex128) complex128 {
		return a * (s*s + s*cmplx.Sqrt(a)/q + a) / (a*s*s + s*cmplx.Sqrt(a)/q + 1)
	},
	"highshelf": func(s, q, a complex128) complex128 {
		return a * (a*s*s + s*cmplx.Sqrt(a)/q + 1) / (s*s + s*cmplx.Sqrt(a)/q + a)
	},
}

// Each is compared with the bilinear transform of its prototype, wherever that is above -60 dB.
func TestFiltersMatchTheirPrototypes(t *testing.T) {
	atEachRate(t, func(r rig) {
		worst := 0.0
		for _, corner := range []float64{40, 440, 5000, 18000} {
			var b batch
			compare := func(call string, want prototype, q, gain float64) {
				b.add("start."+call, func(response measure.Signal) {
					for _, hz := range []float64{20, 100, 500, 2000, 8000, 20000, corner * 0.9, corner, corner * 1.1} {
						s := complex(0, math.Tan(math.Pi*hz/r.rate)/math.Tan(math.Pi*corner/r.rate))
						if level := dB(cmplx.Abs(want(s, complex(q, 0), complex(math.Sqrt(gain), 0)))); level > -60 {
							got := gainAt(response, hz)
							near(r, fmt.Sprintf("%s at %g Hz", call, hz), got, level, 0.1)
							worst = max(worst, math.Abs(got-level))
						}
					}
				})
			}
			for call, want := range prototypes {
				for _, q := range []float64{0.3, 0.707, 4, 20} {
					compare(fmt.Sprintf(call, corner, q), want, q, 1)
				}
			}
			for name, want := range equalisers {
				for _, gain := range []float64{0.125, 4} {
					compare(fmt.Sprintf("%s(%v, %v, q: 0.9)", name, corner, gain), want, 0.9, gain)
				}
			}
			b.run(r, 0.02+60/corner)
		}
		r.Logf("the worst error is %.4f dB", worst)
	})
}

func TestOnePoleFilters(t *testing.T) {
	atEachRate(t, func(r rig) {
		for _, corner := range []float64{30, 500, 6000} {
			pole, response := math.Exp(-2*math.Pi*corner/r.rate), r.mono(0.1, "start.onepole(%v)", corner)
			r.follows("onepole", response, 1e-6, func(time float64) float64 { return (1 - pole) * math.Pow(pole, time*r.rate) })
			near(r, "the gain at the corner", gainAt(response, corner), -3, 0.3)
		}
		blocked := r.mono(1, "start.dc_block()")
		within(r, "dc_block at 0 Hz", gainAt(blocked, 0), -300, -70)
		near(r, "dc_block at 40 Hz", gainAt(blocked, 40), 0, 0.1)
		near(r, "previous", r.mono(0.01, "previous(start)").Samples[1], 1, 0)
	})
}

func TestFiltersSurviveViolentModulation(t *testing.T) {
	atEachRate(t, func(r rig) {
		var b batch
		for _, freq := range []string{"60kHz * noise()", "10kHz + 9.99kHz * pulse(3kHz)", "20Hz * 1000 ^ phasor(70Hz)", "0", "1e30"} {
			for _, q := range []string{"0.707", "20 * noise()", "10.5 + 10 * pulse(700Hz)"} {
				b.add(fmt.Sprintf("f = %s; q = %s; x = noise(); ", freq, q)+
					"x.lowpass(f, q) + x.highpass(f, q) + x.bandpass(f, q) + x.notch(f, q) + x.onepole(f) + "+
					"x.peak(f, 2, q) + x.lowshelf(f, 2, q) + x.highshelf(f, 2, q)",
					func(s measure.Signal) { within(r, "the peak with "+freq+" and "+q, s.Peak(), 0.1, 300) })
			}
		}
		b.run(r, 0.25)
	})
}
