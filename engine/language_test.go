package engine_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

// These hold the language to its word from the outside: a patch and a score go in, and what comes out is measured.

// emitted returns the emits of a sound as "frame name args".
func emitted(sound measure.Sound) string {
	var all []string
	for _, n := range sound.Of(engine.Emit) {
		words := fmt.Sprint(n.Frame, " ", n.Name)
		for _, arg := range n.Args {
			words += " " + arg.String()
		}
		all = append(all, words)
	}
	return strings.Join(all, ", ")
}

func TestWhatLiteralsComeTo(t *testing.T) {
	for expression, want := range map[string]float64{
		"440Hz": 440, "2kHz": 2000, "2KHZ": 2000, "120ms": 0.12, "2s": 2, "50%": 0.5, "-6dB": 0.501187, "-6DB": 0.501187, "7st": 1.498307,
		"1beat": 0.5, "2beat": 1, "1bars": 2, "2bars": 4, "A4": 440, "C#3": 138.5913, "Eb2": 77.78175,
		"440Hz + 3": 443, "1 / 4Hz + 250ms": 0.5, "2 * -12st": 1, "3 -6dB": 3 - 1.995262, "2 + 3 * 4 - 6 / 2": 11,
		"mean([1, 2, 6])": 3, "([1, 2] * [3, 4]).sum()": 11, "curve(4300, [600, 8000], [400Hz, 5kHz])": 2700,
	} {
		sound := measure.Render(t, "event e { on start { emit value("+expression+") } }", "0 play e", 0.002)
		measure.Near(t, expression, sound.Of(engine.Emit)[0].Args[0].Number(), want, want*1e-5)
	}
}

func TestTheNearestNameWins(t *testing.T) {
	sound := measure.Render(t, `param age = 2; param gate = 3
		def sine(x) = x + 10
		event laser { on start { emit mine } }
		event e { on start { emit seen(age, gate, sine(1), A4); play laser() }; gate = 4; A4 = 5 }`, "0 play e", 0.002)
	if got, want := emitted(sound), "0 seen 2 4 11 5, 0 mine"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFixedUnitsKeepTheirOrderNamesAndDefaults(t *testing.T) {
	files := map[string][]byte{"f.wav": measure.WAV(measure.Sine(48000, 0.02, 300, 0.5))}
	for short, long := range map[string]string{
		"sine(300)":               "sine(phase: 0, freq: 300Hz)",
		"sine(300, 1)":            "sine(freq: 300, phase: 1)",
		"saw(300) + lfo(9)":       "saw(freq: 300Hz) + lfo(freq: 9Hz)",
		"triangle(300)":           "triangle(freq: 300Hz)",
		"pulse(300)":              "pulse(width: 0.5, freq: 300Hz)",
		"n.lowpass(900)":          "lowpass(q: 0.707, freq: 900Hz, in: n)",
		"n.highpass(900)":         "highpass(q: 0.707, freq: 900Hz, in: n)",
		"n.bandpass(900)":         "bandpass(q: 0.707, freq: 900Hz, in: n)",
		"n.notch(900)":            "notch(q: 0.707, freq: 900Hz, in: n)",
		"n.onepole(900)":          "onepole(freq: 900Hz, in: n)",
		"decay(start, 0.03)":      "decay(time: 30ms, trigger: start)",
		"n.delay(0.01)":           "delay(max: 1s, time: 10ms, in: n)",
		"n.comb(0.01)":            "comb(max: 1s, feedback: 0.5, time: 10ms, in: n)",
		`sample("f.wav")`:         `sample(loop: false, rate: 1, file: "f.wav")`,
		`sample("f.wav", 2, 1)`:   `sample("f.wav", loop: true, rate: 12st)`,
		"n.reverb()":              "reverb(time: 2s, in: n)",
		"n.drive(3)":              "drive(amount: 3, in: n)",
		"n.pan(0.4)":              "pan(position: 0.4, in: n)",
		"[n, 1].sum()":            "sum(list: [n, 1]) / 2 + mean(list: [n, 1])",
		"n.curve([0, 1], [1, 3])": "curve(ys: [1, 3], xs: [0, 1], x: n)",

		"adsr(age < 0.03, 0.005, 0.01, 0.5, 0.02)": "adsr(release: 20ms, sustain: 50%, decay: 10ms, attack: 5ms, gate: age < 30ms)",
	} {
		patch := "event e { n = saw(170Hz); out = 0.2 * [sum(" + short + "), sum(" + long + ")] }"
		sound := measure.Job{Patch: patch, Score: "0 play e", Seconds: 0.08, Files: files}.Render(t)
		if a, b := sound.Left, sound.Right; a.Peak() < 0.001 || a.Minus(b).Peak() > 1e-4 {
			t.Errorf("%s peaks at %g, and differs from %s by %g", short, a.Peak(), long, a.Minus(b).Peak())
		}
	}
}

func TestEveryInstanceHasItsPlaceGainAgeAndDistance(t *testing.T) {
	sound := measure.Render(t, `event e { on ask { emit now(x, y, z, vx, vy, vz, gain, distance); emit life(gate, round(age / 10ms)) } }`,
		"0 set listener x=1\n0.1 start a e vx=1 vy=2 vz=3 gain=50%\n0.1 move a 3 3 6\n0.4 send a ask", 0.41)
	if got, want := emitted(sound), "19200 now 3 3 6 1 2 3 0.5 7, 19200 life 1 30"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWithNoLimitTheOldestOf256IsStolen(t *testing.T) {
	var score strings.Builder
	for id := range 257 {
		fmt.Fprintf(&score, "%g start %d e\n", float64(id)/48000, id)
	}
	ended := measure.Render(t, "event e { out = 0.001 }", score.String(), 0.02).Of(engine.Ended)
	if len(ended) != 1 || ended[0].ID != "0" || ended[0].Reason != "stolen" {
		t.Errorf("got %+v", ended)
	}
}

func TestWithNoBudget4096VoicesAreRendered(t *testing.T) {
	sound := measure.Render(t, "event e { limit 5000; out = [1 / 8192, 0] }", strings.Repeat("0 play e\n", 4200), 0.05)
	measure.Near(t, "the voices heard", sound.Left.Samples[2300]*8192, 4096, 0.5)
}

func TestAVoicesSignalDoesNotMakeItAudible(t *testing.T) {
	const patch = "project { voices 1 }\nevent e { param level = 0; limit 2 steal quietest; out = [level, 0] }"
	sound := measure.Render(t, patch, "0 start loud e level=1 gain=0.5\n0 start faint e level=0.01\n0.1 start third e level=0 gain=0.7", 0.2)
	measure.Near(t, "the one voice", sound.Left.Samples[4000], 0.01, 1e-6)
	if ended := sound.Of(engine.Ended); len(ended) != 1 || ended[0].ID != "loud" {
		t.Errorf("got %+v", ended)
	}
}

func TestAChildKeepsItsOwnBusAndDistance(t *testing.T) {
	sound := measure.Render(t, `bus half { out = input * 0.5 }; bus mute { out = input * 0 }
		event child { bus half; distance 0..20 linear; out = 0.8 }
		event parent { bus mute; distance 1..2; on start { play child() } }`, "0 start a parent x=5", 0.01)
	measure.Near(t, "the right", sound.Right.Samples[400], 0.8*0.5*0.75, 1e-5)
}

func TestEachGridInAHandler(t *testing.T) {
	// At 130 a beat is 22,153.8 frames. The request comes just after the first.
	for grid, frame := range map[string]int{"now": 24000, "beat": 44308, "bar": 88615, "end": 265846, "1/8": 33231, "1/16": 27692, "4bars": 354462} {
		patch := "event e { tempo 130; section a 3bars; on ask { at " + grid + " { emit line } } }"
		sound := measure.Render(t, patch, "0 start m e\n0.5 send m ask", float64(frame+64)/48000)
		if got, want := emitted(sound), fmt.Sprint(frame, " line"); got != want {
			t.Errorf("at %s: got %s, want %s", grid, got, want)
		}
	}
}

func TestTheNewestGotoWins(t *testing.T) {
	sound := measure.Render(t, `event e { tempo 480; section a 1bar; section b 1bar; section c 1bar
		on soon { goto b at beat }; on late { goto c at bar } }`, "0 start m e\n0.01 send m soon\n0.02 send m late", 0.6)
	if got := sound.Of(engine.Section); len(got) != 2 || got[1].Name != "c" || got[1].Frame != 24000 {
		t.Errorf("got %+v", got)
	}
}

func TestADeadTailHoldsNoDenormalsAfter90Seconds(t *testing.T) {
	t.Parallel()
	sound := measure.Render(t, "event ring { out = (noise() * decay(start, 50ms)).lowpass(200Hz, q: 5).comb(10ms).reverb(time: 500ms) * 0.1 }",
		"0 start a ring", 90)
	for _, side := range []measure.Signal{sound.Left, sound.Right} {
		frame := slices.IndexFunc(side.Samples, func(x float64) bool { return x != 0 && !(math.Abs(x) >= 1.17e-38 && math.Abs(x) < 1) })
		if frame >= 0 || side.Peak() == 0 || len(sound.Of(engine.Ended)) > 0 {
			t.Errorf("frame %d is at fault, the peak is %g, and it said %+v", frame, side.Peak(), sound.Notifications)
		}
	}
}
