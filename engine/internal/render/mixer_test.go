package render_test

import (
	"fmt"
	"math"
	"testing"
)

func TestBusesNestAndSend(t *testing.T) {
	k := play(t, `bus echo { out = input.delay(10ms) }
		bus sfx { send echo 50% }
		bus steps into sfx { out = input * 0.5 }
		event e { bus steps; send echo 0.1; out = [start, 0] * 0.8 }`, "0 set bus.sfx gain=0.5; 0.001 play e gain=0.5", 0.1)
	near(t, "the direct sound", k.left[48], 0.8*0.5*0.5*0.5, 1e-6)
	near(t, "both sends", k.left[528], 0.1*0.5+0.4*0.1, 1e-6)
	near(t, "the right side", peak(k.right), 0, 0)
}

func TestDucking(t *testing.T) {
	k := play(t, `bus talk
		bus music { duck under talk by -12dB attack 80ms hold 400ms release 600ms }
		event song { bus music; out = [0.5, 0] }
		event line { bus talk; out = [0, sine(200Hz) * 0.2] }`, "0 start m song; 0.5 start a line; 0.7 start b line; 1 stop a; 1 stop b", 2.2)
	for seconds, want := range map[float64]float64{0.49: 0, 0.541: -6, 0.59: -12, 0.9: -12, 1.39: -12, 1.705: -6, 2.05: 0} {
		near(t, fmt.Sprint("the music at ", seconds, " s"), decibels(float64(k.left[int(seconds*rate)])/0.5), want, 0.15)
	}
	near(t, "the largest step", largestStep(k.left), 0, 0.0003)
}

func TestSnapshotsBlend(t *testing.T) {
	k := play(t, `bus b { param tone = 8kHz; out = [input[0], tone / 16kHz] }
		snapshot deep fade 100ms { b.tone = 500Hz }
		snapshot soft fade 100ms { b.gain = 0.5 }
		event e { bus b; out = [0.4, 0] }`,
		"0 play e; 0.1 set snapshot.deep intensity=0.5; 0.3 set snapshot.soft intensity=1; 0.5 set snapshot.deep intensity=0; 0.5 set snapshot.soft intensity=0", 0.7)
	near(t, "half way to 500 Hz, in octaves", k.right[14000]*16000, 2000, 0.5)
	near(t, "half way through a fade", k.left[16800], 0.3, 1e-4)
	near(t, "with both", k.right[23000]*16000, 1000, 0.5)
	near(t, "with neither", k.right[33000], 0.5, 1e-6)
}

func TestAResumeGoesOnFromTheSameSample(t *testing.T) {
	const patch = `bus world { out = input + input.comb(70ms) * 0.5 }
		bus near into world
		event tick { oneshot; out = sine(900Hz) * decay(start, 40ms) * 0.1 }
		event e { bus near; every 33ms { play tick() }; out = (noise().lowpass(900Hz) + sample("tone.wav", loop: true)) * 0.2 }`
	s := setup{patch: patch, files: corpusFiles, score: "0 start a e"}
	straight := open(t, s).until(1)
	s.score = "0 start a e; 0.30031 pause bus.world; 0.51 resume bus.world"
	const pause, resume = 14415, 24480
	k := open(t, s).until(1)
	k.wantSilence(pause+240, resume+240)
	wantAlike(t, "a bus", k.left[resume+480:], straight.left[pause+480:], 1e-5)

	s.patch, s.score = "bus near\n"+patch[len("bus world { out = input + input.comb(70ms) * 0.5 }\n\t\tbus near into world"):], "0 start a e"
	straight = open(t, s).until(1)
	s.score = "0 start a e; 0.30031 pause a; 0.51 resume a"
	k = open(t, s).until(1)
	k.wantSilence(pause+240, resume+240)
	wantAlike(t, "an instance", k.left[resume+480:], straight.left[pause+480:], 1e-5)
}

func TestAStartInAPausedBusWaits(t *testing.T) {
	k := play(t, "bus b\nevent e { bus b; oneshot; out = [decay(start, 100ms), 0] * 0.5 }", "0 pause bus.b; 0.1 play e; 0.5 resume bus.b", 1)
	k.wantSilence(0, 24240)
	near(t, "10 ms into its life", k.left[24240+480], 0.5*math.Pow(10, -0.3), 1e-4)
}

func TestMeters(t *testing.T) {
	k := play(t, "bus b\nevent e { bus b; out = [sine(500Hz) * 0.8, 0] }", "0 set bus.b gain=0.5; 0 start a e; 1 stop a", 0.9)
	bus := k.census().Buses[0]
	near(t, "the peak", bus.Peak[0], 0.4, 0.001)
	near(t, "the RMS", bus.RMS[0], 0.4/math.Sqrt2, 0.003)
	near(t, "the other side", bus.Peak[1], 0, 0)
	near(t, "the peak after the stop", k.until(3.5).census().Buses[0].Peak[0], 0, 0)
}

func TestTheLimiter(t *testing.T) {
	k := play(t, "event e { param level = 0.89 smooth 0; out = [1, 0.5] * sine(100Hz) * level }", "0 start a e; 0.2 set a level=8; 0.6 set a level=0.89", 2)
	for _, from := range []int{0, 72000} {
		for frame := from; frame < from+9600; frame += 13 {
			near(t, fmt.Sprint("frame ", frame), k.left[frame], 0.89*math.Sin(2*math.Pi*100*float64(frame)/rate), 1e-3)
		}
	}
	near(t, "the peak", peak(k.left), 0.98, 1e-6)
	near(t, "the crest factor of what is limited", peak(k.left[14400:28800])/rms(k.left[14400:28800]), math.Sqrt2, 0.01)
	near(t, "the balance", peak(k.right[14400:28800]), 0.49, 1e-4)
}

func TestTheLimiterDoesNotTurnDownNoiseForItsPeaks(t *testing.T) {
	// Four noises make a near normal one, of RMS 0.4, with peaks of up to 1.39.
	k := play(t, "event e { out = [1, 1] * (noise() + noise() + noise() + noise()) * 0.4 * sqrt(0.75) }", "0 play e", 1)
	near(t, "the peak", peak(k.left), 0.98, 1e-6)
	near(t, "the level", rms(k.left), 0.4, 0.01)
}

func TestTheLimiterDoesNotClipThePeaksOfAChord(t *testing.T) {
	const chord = "event e { out = [1, 1] * (sine(400Hz) + sine(500Hz) + sine(600Hz) + sine(800Hz) + sine(1kHz)) * %v }"
	crest := func(level float64) float64 {
		steady := play(t, fmt.Sprintf(chord, level), "0 play e", 0.5).left[14400:24000]
		return peak(steady) / rms(steady)
	}
	near(t, "the crest factor", crest(0.5), crest(0.1), 0.01)
}

func TestFadeOut(t *testing.T) {
	k := play(t, "event e { out = 0.5 }", "0 play e", 0.1)
	k.r.FadeOut()
	k.until(0.2).wantSilence(7200, toTheEnd)
	near(t, "the largest step", largestStep(k.left), 0, 0.001)
}

// A bus with no effects is skipped while its gain is 1, and must not be otherwise.
func TestAPlainBusStillHasItsGain(t *testing.T) {
	for out, want := range map[string][2]float64{
		"input": {0.4, 0.2}, "input * [1, 0.5]": {0.4, 0.1}, "[input[1], input[0]]": {0.2, 0.4}, "input * (age > 0.01) * 0.5": {0.2, 0.1},
	} {
		k := play(t, "bus b { out = "+out+" }\nevent e { bus b; out = [0.4, 0.2] }", "0 play e; 0.1 set bus.b gain=0.5; 0.2 set bus.b gain=1", 0.3)
		for frame, gain := range map[int]float64{4000: 1, 5040: 0.75, 9000: 0.5, 14000: 1} {
			near(t, out+", left", k.left[frame], want[0]*gain, 1e-6)
			near(t, out+", right", k.right[frame], want[1]*gain, 1e-6)
		}
	}
}
