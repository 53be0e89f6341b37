package unit_test

import (
	"math"
	"testing"
)

func TestDecay(t *testing.T) {
	atEachRate(t, func(r rig) {
		for _, length := range []float64{0.002, 0.3, 30} {
			r.follows("decay", r.mono(0.5, "decay(start, %v)", length), 2e-4, func(time float64) float64 { return math.Pow(0.001, time/length) })
		}
		near(r, "the level after its time", dB(r.mono(0.31, "decay(start, 300ms)").Between(0.3, 0.31).Peak()), -60, 0.01)
		r.score = []step{{0.1, "send a hit"}}
		again := r.mono(0.2, "on hit { }; decay(hit, 0s)")
		near(r, "a decay of no time", again.Samples[int(0.1*r.rate)], 1, 0)
		near(r, "its length", float64(again.Last(0)-again.Onset(0)), 0, 0)
	})
}

func TestADSRStagesTakeTheirTime(t *testing.T) {
	atEachRate(t, func(r rig) {
		r.score = []step{{0.5, "stop a"}}
		s := r.mono(1, "adsr(gate, 20ms, 200ms, 0.4, 300ms)")
		r.follows("the attack", s.Between(0, 0.019), 1.1/(0.02*r.rate), func(time float64) float64 { return time / 0.02 })
		near(r, "the top", float64(s.Onset(0.99999)), 0.02*r.rate, 1)
		near(r, "the end of the decay", float64(s.Last(0.400001)), 0.22*r.rate, 3)
		r.follows("the sustain", s.Between(0.221, 0.5), 1e-7, func(float64) float64 { return 0.4 })
		near(r, "the end of the release", float64(s.Last(0)), 0.8*r.rate, 3)

		early := r.mono(1, "adsr(gate, 2s, 0s, 1, 100ms)")
		near(r, "the height of an attack cut short", early.Peak(), 0.25, 1e-3)
		near(r, "the end of its release", float64(early.Last(0)), 0.6*r.rate, 3)
		r.follows("stages of no time", r.mono(0.6, "adsr(gate, 0s, 0s, 1, 0s)"), 0, func(time float64) float64 { return truth(time < 0.5) })
	})
}

// A 32-bit level gathers rounding over so many frames.
func TestLongStagesAreWithinOnePercent(t *testing.T) {
	slow, _ := at48k(t).all(10.2, "adsr(gate, 10s, 0s, 1, 0s)", "lag(1, 1s)")
	near(t, "a 10 s attack", float64(slow[0].Onset(0.99999))/48000, 10, 0.1)
	near(t, "a 1 s lag after 10 s", slow[1].Peak(), 1, 0.01)
}

func TestBreakpointEnvelope(t *testing.T) {
	atEachRate(t, func(r rig) {
		r.score = []step{{0.1, "send a hit"}, {0.5, "send a hit"}}
		s := r.mono(0.9, "on hit { }; envelope(hit, [0s, 50ms, 250ms], [0.2, 1, 0])")
		r.follows("envelope", s, 1e-5, func(time float64) float64 {
			since := math.Mod(time+0.3+1e-9, 0.4)
			return max(min(0.2+16*since, 1.25-5*since), 0)
		})
		r.refuses("envelope(start, [0s, 2s, 1s], [0, 1, 0])", "out of order")
	})
}

func TestSmoothers(t *testing.T) {
	atEachRate(t, func(r rig) {
		const square = "(phasor(1Hz) < 0.5)"
		r.follows("slew", r.mono(0.99, square+".slew(100ms, 200ms)"), 1e-3, func(time float64) float64 {
			return max(min(time/0.1, 1, 1-(time-0.5)/0.2), 0)
		})
		r.follows("slew with one time", r.mono(0.99, square+".slew(100ms)"), 1e-3, func(time float64) float64 {
			return max(min(time/0.1, 1, 1-(time-0.5)/0.1), 0)
		})
		for _, call := range []string{square + ".lag(20ms, 100ms)", "(" + square + " * sign(noise())).follow(20ms, 100ms)"} {
			r.follows(call, r.mono(0.99, "%s", call), 2e-3, func(time float64) float64 {
				return min(1-math.Exp(-time/0.02), math.Exp((0.5-time)/0.1))
			})
		}
	})
}

func TestHold(t *testing.T) {
	r := at48k(t)
	r.score = []step{{0.1, "send a hit"}, {0.25, "send a hit"}}
	r.follows("hold", r.mono(0.4, "on hit { }; phasor(1Hz).hold(hit)"), 1e-5, func(time float64) float64 {
		return 0.1*truth(time >= 0.1) + 0.15*truth(time >= 0.25)
	})
}
