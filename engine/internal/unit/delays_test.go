package unit_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"testing"

	"burble/internal/measure"
)

func TestDelayInterpolates(t *testing.T) {
	atEachRate(t, func(r rig) {
		var b batch
		for _, frames := range []float64{0, 0.25, 1, 7.5, 63, 64, 100.75, 4000} {
			for _, time := range []string{"%v / sample_rate()", "(%v + (noise() > 2)) / sample_rate(), max: 100ms"} {
				call := fmt.Sprintf("start.delay("+time+")", frames)
				b.add(call, func(s measure.Signal) {
					r.follows(call, s, 1e-3, func(time float64) float64 { return max(1-math.Abs(time*r.rate-frames), 0) })
				})
			}
		}
		b.add("start.delay(1s + age, max: 20ms)", func(s measure.Signal) {
			near(r, "a time past `max`", float64(s.Onset(0.5)), 0.02*r.rate, 0)
		})
		b.add("sine(1kHz).delay(age / 4, max: 50ms)", func(s measure.Signal) {
			near(r, "the pitch from a growing delay", s.Pitch(), 750, 0.1)
			within(r, "its noise in dB", dB(s.Spectrum().Band(850, 20000)/s.RMS()), -300, -55)
		})
		b.run(r, 0.1)
	})
	at48k(t).refuses("noise().delay(61s)", "not possible")
	at48k(t).refuses("noise().echo(61s)", "not possible")
}

func TestCombsMatchTheirTransferFunctions(t *testing.T) {
	atEachRate(t, func(r rig) {
		var b batch
		for _, frames := range []float64{2, 5, 9, 64, 200} {
			for _, c := range []struct {
				call string
				want func(z, dulled complex128) complex128
			}{
				{"comb(%s, feedback: -0.7)", func(z, _ complex128) complex128 { return z / (1 + 0.7*z) }},
				{"comb(%s, 0.7, damping: 0.6)", func(_, z complex128) complex128 { return z / (1 - 0.7*z) }},
				{"echo(%s, 0.7, damping: 0.6)", func(_, z complex128) complex128 { return 1 / (1 - 0.7*z) }},
				{"allpass(%s, feedback: 0.7)", func(z, _ complex128) complex128 { return (z - 0.7) / (1 - 0.7*z) }},
			} {
				call := fmt.Sprintf(c.call, fmt.Sprint(frames, " / sample_rate()"))
				b.add("start."+call, func(s measure.Signal) {
					for _, hz := range []float64{50, 777, 5000, 15000} {
						w := 2 * math.Pi * hz / r.rate
						z := cmplx.Rect(1, -w*frames)
						near(r, fmt.Sprint(call, " at ", hz), cmplx.Abs(s.Response(hz)-c.want(z, z*complex(0.7+0.3*math.Cos(w), 0))), 0, 1e-3)
					}
				})
			}
		}
		b.add("start.allpass(1.01ms)", func(s measure.Signal) { near(r, "allpass between frames", gainAt(s, 18000), 0, 0.01) })
		b.run(r, 0.2)
	})
}
