package unit_test

import (
	"fmt"
	"io/fs"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"burble/engine"
	"burble/engine/internal/unit"
	"burble/internal/measure"
)

// In these calls x is noise, and f is a param. Envelopes are kept moving, since one at rest costs less.
var timedCalls = []string{
	"sine(f)", "sine(f, phase: x)", "saw(f)", "pulse(f)", "triangle(f)", "phasor(f)", "lfo(f / 100)",
	"noise()", "pink()", "brown()", "impulses(f)", "drift(f / 100)",
	`sample("a.wav", loop: true)`, `sample("a.wav", rate: f / 400Hz, loop: true)`, `wavetable("a.wav", f, 0.3)`, `granular("a.wav")`,
	"adsr(gate, 100s, 1s, 0.5, 1s)", "decay(start, 100s)", "envelope(start, [0s, 1s, 100s], [0, 1, 0])",
	"hold(x, x)", "slew(x, 1s)", "lag(x, 1s)", "follow(x)",
	"lowpass(x, f)", "lowpass(x, f * (2 + lfo(1Hz)))", "lowpass(x, f * (2 + x))", "highpass(x, f)", "bandpass(x, f)", "notch(x, f)",
	"lowshelf(x, f, 2)", "highshelf(x, f, 2)", "peak(x, f, 2)", "onepole(x, f)", "previous(x)", "dc_block(x)",
	"string(x, f)", "pluck(start, f, 100s)", "modes(x, f * [1, 2, 3, 4, 5, 6, 7, 8], gains: 0.001)", "formant(x)",
	"delay(x, 20ms)", "delay(x, 10ms + 5ms * lfo(1Hz), max: 20ms)", "comb(x, 20ms)", "allpass(x, 20ms)", "echo(x)",
	"drive(x, 4)", "pan(x, x)", "compress(x)", "chorus(x)", "flanger(x)", "phaser(x)", "tremolo(x)", "crush(x)", "downsample(x)",
	"pitch_shift(x, 1.5)", "widen([x, -x])", "reverb(x)",
	"abs(x)", "sin(x)", "tanh(x)", "exp(x)", "log(x + 2)", "pow(x + 2, x)", "curve(x, [-1, 0, 1], [0, 1, 0])",
}

// BenchmarkUnits prints the nanoseconds a frame that each call adds to a voice that plays noise, as a Markdown table:
//
//	go test ./engine/internal/unit -run '^$' -bench Units -benchtime 1x
func BenchmarkUnits(b *testing.B) {
	const many = 256
	for b.Loop() {
		alone, inLanes := startTimed(b, "0", 1), startTimed(b, "0", many)
		ratios := make([][2]float64, len(timedCalls))
		for i, call := range timedCalls {
			ratios[i] = [2]float64{inLanes.ratioOf(b, call), alone.ratioOf(b, call)}
		}
		fmt.Printf("\n| call | among %d voices | alone |\n| --- | ---: | ---: |\n", many)
		fmt.Printf("| `x = noise()`, mixed; the rest add to this | %.1f | %.1f |\n", inLanes.best, alone.best)
		for i, call := range timedCalls {
			fmt.Printf("| `%s` | %.1f | %.1f |\n", call, max(ratios[i][0]-1, 0)*inLanes.best, max(ratios[i][1]-1, 0)*alone.best)
		}
	}
}

func timedEvent(name, call string) string {
	return fmt.Sprintf("event %s { param f = 440Hz; x = noise(); out = (x + %s) * 1e-4 }\n", name, call)
}

var timedFiles = map[string][]byte{"a.wav": measure.WAV(measure.Sine(48000, 16*2048.0/48000, 750, 0.5))}

// timed is an engine that plays one call. Its times are nanoseconds for one frame of one voice.
type timed struct {
	*engine.Engine
	voices int
	buffer []float32
	best   float64
}

func startTimed(b *testing.B, call string, voices int) *timed {
	var score strings.Builder
	for i := range voices {
		fmt.Fprintf(&score, "0 play e f=%d\n", 300+i)
	}
	e := measure.Job{Patch: timedEvent("e", call), Score: score.String(), Files: timedFiles}.Start(b)
	e.Render(make([]float32, 2*engine.DefaultRate*6/10)) // every delay line goes round once
	return &timed{e, voices, make([]float32, 2*engine.BlockFrames*max(256/voices, 8)), math.Inf(1)}
}

func (t *timed) round() float64 {
	began := time.Now()
	t.Render(t.buffer)
	took := float64(time.Since(began)) / float64(len(t.buffer)/2*t.voices)
	t.best = min(t.best, took)
	return took
}

// ratioOf takes turns with a call in short rounds, so that the machine's changes of speed cancel, and gives the median.
func (t *timed) ratioOf(b *testing.B, call string) float64 {
	other := startTimed(b, call, t.voices)
	defer other.Close()
	ratios := make([]float64, 41)
	for i := range ratios {
		ratios[i] = other.round() / t.round()
	}
	if heard := other.Shared().Notifications(nil); len(heard) != t.voices {
		b.Fatalf("%s: %d notifications from %d voices", call, len(heard), t.voices)
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}

func TestEveryUnitButPlainMathsIsTimed(t *testing.T) {
	var names []string
	for _, u := range unit.All() {
		if u.Family != "Maths" && u.Family != unit.OperatorFamily {
			names = append(names, u.Name)
		}
	}
	files, _ := fs.Glob(unit.Prelude, "*")
	for _, file := range files {
		text, _ := fs.ReadFile(unit.Prelude, file)
		for _, def := range regexp.MustCompile(`(?m)^def ([a-z]\w*)`).FindAllSubmatch(text, -1) {
			if file != "maths.burble" {
				names = append(names, string(def[1]))
			}
		}
	}
	var patch string
	for i, call := range timedCalls {
		patch += timedEvent(fmt.Sprint("e", i), call)
	}
	for _, name := range names {
		if !strings.Contains(patch, "x + "+name+"(") {
			t.Errorf("%s is missing from timedCalls", name)
		}
	}
	measure.Job{Patch: patch, Files: timedFiles}.Start(t)
}
