package unit_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"burble/internal/measure"
)

func TestSineIsPure(t *testing.T) {
	atEachRate(t, func(r rig) {
		var b batch
		for _, hz := range []float64{55, 997, 17001} {
			b.add(fmt.Sprintf("sine(%v)", hz), func(s measure.Signal) {
				near(r, "the pitch", s.Pitch(), hz, 0.01)
				// A frequency has 32 bits, so the sine to compare with is the best of those that near.
				least := math.Inf(1)
				for off := -12.0; off <= 12; off++ {
					least = min(least, s.Between(0, 0.02).Minus(measure.Sine(r.rate, 0.02, hz*(1+off*1e-8), 1)).RMS())
				}
				r.Logf("%v Hz: %.1f dB", hz, dB(least*math.Sqrt2))
				within(r, "the error in dB", dB(least*math.Sqrt2), -300, -90)
			})
		}
		b.run(r, 0.6)
	})
}

func TestPhaseModulationGivesBesselSidebands(t *testing.T) {
	s := at48k(t).mono(0.5, "sine(5kHz, phase: sine(300Hz) * 3)")
	for n := -6; n <= 6; n++ {
		near(t, fmt.Sprint("sideband ", n), s.Amplitude(5000+300*float64(n)), math.Abs(math.Jn(n, 3)), 1e-4)
	}
}

var waves = []struct {
	call     string
	harmonic func(n float64) float64
}{
	{"saw(%v)", func(n float64) float64 { return 2 / math.Pi / n }},
	{"pulse(%v)", func(n float64) float64 { return 4 / math.Pi / n * math.Mod(n, 2) }},
	{"pulse(%v, width: 0.2)", func(n float64) float64 { return 4 / math.Pi / n * math.Abs(math.Sin(0.2*math.Pi*n)) }},
	{"triangle(%v)", func(n float64) float64 { return 8 / math.Pow(math.Pi*n, 2) * math.Mod(n, 2) }},
}

func TestWavesHaveTheirFourierSeries(t *testing.T) {
	atEachRate(t, func(r rig) {
		var b batch
		for _, wave := range waves {
			for _, hz := range []float64{110, -110} {
				call := fmt.Sprintf(wave.call, hz)
				b.add(call, func(s measure.Signal) {
					within(r, "the peak of "+call, s.Peak(), 0.97, 1.0001)
					for n := 1.0; n <= 12; n++ {
						near(r, fmt.Sprint(call, " harmonic ", n), s.Amplitude(110*n), wave.harmonic(n), 0.005*wave.harmonic(n)+1e-4)
					}
				})
			}
		}
		b.run(r, 0.1)
	})
}

func TestAliasesAreFiftyDecibelsDown(t *testing.T) {
	const hz = 2093
	atEachRate(t, func(r rig) {
		var b batch
		for _, wave := range waves {
			call := fmt.Sprintf(wave.call, hz)
			b.add(call, func(s measure.Signal) {
				spectrum, worst := s.Spectrum(), 0.0
				for at := 10.0; at < 10000; at += 2 {
					if math.Abs(math.Remainder(at, hz)) > 15 {
						worst = max(worst, spectrum.Band(at-5, at+5)*math.Sqrt2)
					}
				}
				// A narrow pulse has the aliases of a square, but a weaker fundamental.
				level, allowance := dB(worst/s.Amplitude(hz)), 0.0
				if strings.Contains(call, "width") {
					allowance = dB(4 / math.Pi / wave.harmonic(1))
				}
				r.Logf("%s: %.1f dB", call, level)
				within(r, "the worst alias of "+call, level, -300, -50+allowance)
			})
		}
		b.run(r, 1)
	})
}

func TestPhasorAndLFO(t *testing.T) {
	atEachRate(t, func(r rig) {
		r.follows("phasor", r.mono(0.3, "phasor(3Hz)"), 1e-5, func(time float64) float64 { return 3 * time })
		r.follows("lfo", r.mono(1, "lfo(2Hz)"), 2*math.Pi*2*64/r.rate, func(time float64) float64 { return math.Sin(4 * math.Pi * time) })
		within(r, "the largest step of a smooth lfo", r.mono(1, "lfo(2Hz)").LargestStep(), 0, 1.01*4*math.Pi/r.rate)
	})
}

func TestWavetable(t *testing.T) {
	const size = 512
	// A sine, its octave, then a saw.
	file := measure.Generate(size, 3, func(time float64) float64 {
		turn := 2 * math.Pi * time
		return [...]float64{math.Sin(turn), math.Sin(2 * turn), 2*math.Mod(time, 1) - 1}[int(time)] / 2
	})
	file.Rate = 44100
	atEachRate(t, func(r rig) {
		r.files = map[string][]byte{"w.wav": measure.WAV(file)}
		blend := r.mono(0.3, `wavetable("w.wav", 220Hz, position: 0.125, size: %d)`, size)
		near(r, "the first wave", blend.Amplitude(220), 0.375, 1e-3)
		near(r, "the second wave", blend.Amplitude(440), 0.125, 1e-3)
		for _, hz := range []float64{261, 2093, 7001} {
			saw := r.mono(0.5, `wavetable("w.wav", %v, position: 1, size: %d)`, hz, size)
			near(r, "the saw's fundamental", saw.Amplitude(hz), 1/math.Pi, 1e-3)
			within(r, "aliases below it, in dB", dB(saw.Spectrum().Band(20, hz-20)/saw.RMS()), -300, -80)
		}
		sweep := r.mono(0.5, `wavetable("w.wav", 50Hz, position: age * 2, size: %d).lowpass(20kHz)`, size)
		within(r, "the largest step between two sines", sweep.Between(0, 0.24).LargestStep(), 0, math.Pi*101/r.rate)
		r.refuses(`wavetable("w.wav", 220Hz, size: 500)`, "does not part into")
	})
}
