package unit_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

func TestPanAndWiden(t *testing.T) {
	lefts, rights := at48k(t).all(0.01, "pan(1, -3)", "pan(1, 0)", "pan(1, 0.5)", "[3, 1].widen(0)", "[3, 1].widen(1)", "[3, 1].widen(2)", "widen(2)")
	for i, want := range [][2]float64{{1, 0}, {0.70711, 0.70711}, {0.38268, 0.92388}, {2, 2}, {3, 1}, {4, 0}, {2, 2}} {
		near(t, fmt.Sprint("left ", i), lefts[i].Mean(), want[0], 1e-5)
		near(t, fmt.Sprint("right ", i), rights[i].Mean(), want[1], 1e-5)
	}
}

func TestCompressor(t *testing.T) {
	atEachRate(t, func(r rig) {
		var b batch
		for in, want := range map[float64]float64{-40: -40, -23: -23, -20: -20.5625, -17: -19.25, 0: -15} {
			b.add(fmt.Sprintf("(sine(1kHz) * %vdB).compress(-20dB, makeup: 3dB)", in), func(s measure.Signal) {
				near(r, fmt.Sprint("the level from ", in), dB(s.Between(0.3, 0.5).Amplitude(1000)), want+3, 0.1)
			})
		}
		b.add("compress(1, -20dB, ratio: 2, attack: 20ms, release: 50ms, side: [0, phasor(2Hz) < 0.5])", func(s measure.Signal) {
			near(r, "the gain after one attack", dB(s.Samples[int(0.02*r.rate)]), -10*(1-1/math.E), 0.05)
			near(r, "the gain after one release", dB(s.Samples[int(0.3*r.rate)]), -10-dB(1/math.E)/2, 0.05)
			near(r, "the gain at rest", s.Samples[int(0.49*r.rate)], 1, 1e-6)
		})
		b.add("[0.01, 1].compress(-20dB, ratio: 2)", func(s measure.Signal) {
			near(r, "the quiet side of stereo", dB(s.Between(0.4, 0.5).Mean()), -50, 0.05)
		})
		b.run(r, 0.5)
	})
}

func TestModulationEffects(t *testing.T) {
	atEachRate(t, func(r rig) {
		var b batch
		b.add("start.flanger(depth: 0, feedback: 0)", func(s measure.Signal) {
			within(r, "the flanger's first notch", gainAt(s, 250), -300, -50)
			near(r, "its first peak", gainAt(s, 500), 3.01, 0.02)
		})
		b.add("start.phaser(depth: 0)", func(s measure.Signal) {
			// Six first-order stages cancel where each turns by 30, 90 or 150 degrees.
			for _, degrees := range []float64{30, 90, 150} {
				hz := math.Atan(math.Tan(degrees*math.Pi/360)*math.Tan(math.Pi*800/r.rate)) * r.rate / math.Pi
				within(r, fmt.Sprint("the phaser at ", hz), gainAt(s, hz), -300, -50)
			}
			near(r, "between its notches", gainAt(s, 462), 0, 0.01)
		})
		b.add("sine(3.2kHz).phaser(1Hz, depth: 1)", func(s measure.Signal) {
			within(r, "a tone at the top of the phaser's sweep", s.Between(0.245, 0.255).Peak(), 0, 0.01)
		})
		b.add("start.delay(250ms).flanger(1Hz, depth: 0.5, feedback: 0, wet: 1)", func(s measure.Signal) {
			near(r, "the flanger's longest delay", float64(s.Onset(0.3))/r.rate, 0.254, 5e-5)
		})
		b.add("tremolo(1, 2Hz, depth: 0.6)", func(s measure.Signal) {
			r.follows("tremolo", s, 0.01, func(time float64) float64 { return 0.7 + 0.3*math.Sin(4*math.Pi*time) })
		})
		b.run(r, 0.5)

		lefts, rights := r.all(2, "pink().lowpass(3kHz).highpass(300Hz).chorus(wet: 1)", "sine(2kHz).chorus(1Hz, depth: 1, wet: 1)")
		near(r, "the likeness of the chorus's sides", lefts[0].Correlation(rights[0]), 0, 0.2)
		// A delay that swings by 4 ms at 1 Hz bends 2 kHz by 50 Hz at most.
		spectrum := lefts[1].Spectrum()
		near(r, "the chorus's RMS", spectrum.Band(1940, 2060), math.Sqrt(0.5), 0.1)
		within(r, "what it bends by 40 Hz", spectrum.Band(2040, 2060), 0.05, 0.5)
		within(r, "what it bends further", spectrum.Band(2060, 20000), 0, 0.003)
	})
}

func TestCrushAndDownsample(t *testing.T) {
	atEachRate(t, func(r rig) {
		s, _ := r.all(0.2, "sine(97Hz)", "sine(97Hz).crush(3)", "sine(97Hz).crush(8)", "sine(300Hz).downsample(sample_rate() / 16)")
		for i, x := range s[0].Samples {
			near(r, "three bits", s[1].Samples[i], math.Round(4*x)/4, 1e-6)
		}
		near(r, "the noise of eight bits", dB(s[2].Minus(s[0]).RMS()/s[0].RMS()), -(6.02*8 + 1.76), 0.5)
		r.follows("downsample", s[3], 1e-4, func(time float64) float64 {
			return math.Sin(2 * math.Pi * 300 * math.Floor(time*r.rate/16+1e-6) * 16 / r.rate)
		})
	})
}

func TestPitchShift(t *testing.T) {
	atEachRate(t, func(r rig) {
		var b batch
		for _, ratio := range []float64{0.5, 1, 1.498, 2} {
			for _, hz := range []float64{440, 453} {
				b.add(fmt.Sprintf("sine(%v).pitch_shift(%v)", hz, ratio), func(s measure.Signal) {
					// Splices move a partial by up to their own rate.
					near(r, fmt.Sprint(hz, " Hz times ", ratio), s.Between(0.1, 0.6).Pitch(), hz*ratio, math.Abs(1-ratio)/0.05+0.1)
					within(r, "its RMS", s.Between(0.1, 0.6).RMS(), 0.49, 0.71)
					within(r, "its largest step", s.Between(0.1, 0.6).LargestStep(), 0, 2.1*math.Pi*hz*ratio/r.rate)
				})
			}
		}
		b.run(r, 0.6)
	})
}

func TestGranularPartsPitchFromPosition(t *testing.T) {
	tones := measure.Generate(48000, 2, func(time float64) float64 { return 0.5 * math.Sin(2*math.Pi*time*(1000+2000*math.Floor(time))) })
	atEachRate(t, func(r rig) {
		r.files = map[string][]byte{"mono.wav": measure.WAV(tones), "left.wav": measure.WAV(tones, measure.Sine(48000, 2, 0, 0))}
		lefts, rights := r.all(1.5, `granular("mono.wav", 200ms)`, `granular("mono.wav", 1.2s, rate: 0.5)`, `granular("left.wav", age)`)
		for i, hz := range []float64{1000, 1500} {
			near(r, "the pitch", lefts[i].Spectrum().Centroid(), hz, 10)
			near(r, "the level in dB", dB(lefts[i].RMS()/tones.RMS()), 0, 2)
			within(r, "clicks in dB", dB(lefts[i].Spectrum().Band(hz+300, 20000)/lefts[i].RMS()), -300, -55)
		}
		near(r, "the pitch early in the file", lefts[2].Between(0.2, 0.8).Spectrum().Centroid(), 1000, 15)
		near(r, "the pitch late in it", lefts[2].Between(1.15, 1.5).Spectrum().Centroid(), 3000, 15)
		near(r, "the silent side", rights[2].Peak(), 0, 0)
	})
}

// processors are the units that take a sound.
var processors = []string{
	"allpass(20ms)", "chorus()", "comb(20ms)", "compress()", "crush(12)", "dc_block()", "delay(50ms)", "downsample()", "drive(2)",
	"echo(50ms)", "flanger()", "formant()", "highshelf(1kHz, 2)", "lowshelf(1kHz, 2)", "modes([300Hz, 500Hz, 900Hz], 200ms, 0.01)",
	"peak(1kHz, 2)", "phaser()", "pitch_shift(2)", "reverb(200ms)", "string(time: 200ms)", "tremolo()", "widen(1)",
}

func TestProcessorsKeepSidesApart(t *testing.T) {
	var bodies []string
	for _, call := range processors {
		bodies = append(bodies, "[saw(220Hz) / 4, 0]."+call, "[0, saw(220Hz) / 4]."+call)
	}
	lefts, rights := at48k(t).all(0.1, bodies...)
	for i, body := range bodies {
		heard, other := lefts[i], rights[i]
		if i%2 == 1 {
			heard, other = other, heard
		}
		within(t, "the peak of "+body, heard.Peak(), 0.003, 3)
		if !strings.Contains(body, "reverb") {
			near(t, "the other side of "+body, other.Peak(), 0, 1e-6)
		}
	}
}

// The delay after each one shows whether the oneshot still waits for tails.
func TestProcessorsLetAOneshotRingOutAndEnd(t *testing.T) {
	const period = 3
	var patch, score strings.Builder
	for i, call := range processors {
		fmt.Fprintf(&patch, "event e%d { oneshot; out = (saw(220Hz) * decay(start, 100ms) / 4).%s.delay(300ms) }\n", i, call)
		fmt.Fprintf(&score, "%d play e%d\n", period*i, i)
	}
	sound := measure.Render(t, patch.String(), score.String(), float64(period*len(processors)))
	ended := sound.Of(engine.Ended)
	if len(ended) != len(processors) {
		t.Fatalf("ended: %v", ended)
	}
	for i, call := range processors {
		start, end := period*48000*i, int(ended[i].Frame)
		within(t, "the life of "+call, float64(end-start)/48000, 0.4, 2.5)
		within(t, "the peak of "+call, sound.Left.Frames(start, end).Peak(), 0.002, 1)
		within(t, "the last sound of "+call, sound.Left.Frames(end-2400, end).Peak(), 0, 1e-4)
	}
}
