package unit_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"burble/engine"
	"burble/internal/measure"
)

// decayTime fits a line to the level of a band over the first half of the time that is expected.
func decayTime(s measure.Signal, low, high, expected float64) float64 {
	var times, levels []float64
	for i := range 6 {
		at := 0.1 + expected*float64(i)/12
		times, levels = append(times, at), append(levels, dB(s.Between(at, at+expected/8).Spectrum().Band(low, high)))
	}
	_, slope := stat.LinearRegression(times, levels, nil, false)
	return -60 / slope
}

func TestReverbDecaysInItsTime(t *testing.T) {
	atEachRate(t, func(r rig) {
		var b batch
		for _, c := range []struct{ time, damping, size float64 }{{0.5, 0.5, 0.2}, {2, 0, 0.5}, {2, 0.5, 0.5}, {2, 1, 0}, {4, 0.5, 1}} {
			call := fmt.Sprintf("start.reverb(%v, %v, %v)", c.time, c.damping, c.size)
			b.add(call, func(s measure.Signal) {
				near(r, "the mids' time of "+call, decayTime(s, 400, 1400, c.time), c.time, 0.08*c.time)
				// At 6 kHz, interpolating the swaying lines takes up to a quarter more.
				highs := 1 / (1 + 2*c.damping)
				within(r, "the highs' time of "+call, decayTime(s, 5500, 6500, c.time*highs)/c.time, 0.7*highs, highs+0.2)
			})
		}
		b.run(r, 2.6)
	})
}

func TestReverbIsDenseFlatAndWide(t *testing.T) {
	atEachRate(t, func(r rig) {
		left, right := r.stereo(2, "start.reverb()")
		near(r, "the dry part", left.Between(0, 0.015).Peak(), 0, 0)
		near(r, "the likeness of the sides", left.Correlation(right), 0, 0.05)
		near(r, "their balance in dB", dB(left.RMS()/right.RMS()), 0, 0.5)

		// Gaussian noise has 31.7% of its samples beyond one deviation, and separate echoes far fewer.
		for at := 0.08; at < 0.5; at += 0.03 {
			part, beyond := left.Between(at, at+0.03), 0.0
			deviation := part.RMS()
			for _, x := range part.Samples {
				beyond += truth(math.Abs(x) > deviation)
			}
			within(r, fmt.Sprintf("the echo density at %.2f s", at), beyond/float64(len(part.Samples))/0.317, 0.85, 1.15)
		}

		// With its decay undone, a tail with no ringing modes has the spectrum of noise, whose
		// highest of these 1,000 or so values is about 9 dB above the mean.
		tail := measure.Generate(r.rate, 1, func(time float64) float64 {
			return left.Samples[int((0.5+time)*r.rate+0.5)] * math.Pow(1000, time/2)
		}).Spectrum()
		for hz := 200.0; hz < 3000; hz += 0.5 {
			within(r, fmt.Sprint("the height of a mode at ", hz), dB(tail.Band(hz, hz+1)/tail.Band(hz-100, hz+100))+23, -100, 12)
		}

		wet, dry := r.stereo(1.3, "x = noise(); [x.reverb(500ms, damping: 0)[0], x]")
		wetSpectrum, drySpectrum := wet.Spectrum(), dry.Spectrum()
		for low := 200.0; low < 8000; low *= 2 {
			near(r, fmt.Sprint("the gain of the octave from ", low), dB(wetSpectrum.Band(low, 2*low)/drySpectrum.Band(low, 2*low)), 0, 2)
		}
	})
}

func TestReverbOptions(t *testing.T) {
	r := at48k(t)
	s, _ := r.all(0.2, "start.reverb()", "start.reverb(predelay: 100ms)", "start.reverb(0s, -1, -1)", "start.reverb(1e9, 9, 9)")
	near(t, "the predelay", float64(s[1].Onset(1e-4)-s[0].Onset(1e-4)), 4800, 15)
	within(t, "the peak at the least of everything", s[2].Peak(), 1e-3, 1)
	within(t, "the peak at the most", s[3].Peak(), 0, 1)

	moved := r.mono(3, "(sine(300Hz) / 2).reverb(5s + 4.9s * lfo(3Hz), 0.5 + lfo(2Hz), 0.5 + lfo(0.7Hz), 50ms + 50ms * lfo(1Hz))")
	within(t, "the peak while everything moves", moved.Peak(), 0.1, 4)
}

func TestDyingTailsHoldNoDenormals(t *testing.T) {
	t.Parallel()
	const patch = `event ring { out = (noise() * decay(start, 50ms)).lowpass(200Hz, q: 5).comb(10ms).reverb(time: 500ms) * 0.1 }`
	sound := measure.Render(t, patch, "0 start a ring", 90)
	within(t, "the peak", sound.Left.Peak(), 1e-4, 1)
	for i, x := range sound.Left.Samples {
		if x != 0 && !(math.Abs(x) >= 1.17e-38) {
			t.Fatalf("frame %d is %g", i, x)
		}
	}
}

func TestABusKeepsItsTail(t *testing.T) {
	sound := measure.Render(t, `bus hall { out = input.reverb(time: 2s) }
event tick { oneshot; bus hall; out = noise() * decay(start, 20ms) * 0.5 }
event hush { bus hall; out = sine(440Hz) * 0 }`, "0 play tick\n6 start h hush", 7)
	within(t, "the end of tick", float64(sound.Of(engine.Ended)[0].Frame), 0, 9599)
	early := sound.Left.Between(0.5, 0.6).RMS()
	within(t, "the tail", early, 1e-5, 1)
	near(t, "its fall in a second", dB(early/sound.Left.Between(1.5, 1.6).RMS()), 30, 10)
	within(t, "what comes back", sound.Left.Between(6, 7).Peak(), 0, 1e-5)
}
