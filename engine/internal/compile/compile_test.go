package compile_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"burble/engine/internal/audiofile"
	"burble/engine/internal/check"
	"burble/engine/internal/compile"
	"burble/engine/internal/program"
)

func build(tb testing.TB, patch string) (*program.Project, error) {
	tb.Helper()
	checked, problems := check.Load(fstest.MapFS{"a.burble": {Data: []byte(patch)}}, "", nil, "")
	if problems.Err() != nil {
		tb.Fatal(problems)
	}
	store := audiofile.NewStore(48000, true)
	defer store.Close()
	project, problems := compile.Project(checked, 48000, store)
	return project, problems.Err()
}

func event(tb testing.TB, body string) *program.Event {
	tb.Helper()
	project, err := build(tb, "event e { param f = 220Hz\n"+body+" }")
	if err != nil {
		tb.Fatal(err)
	}
	return project.Events[0]
}

func TestOnlyWhatMovesWithinABlockRunsOnEverySample(t *testing.T) {
	for body, want := range map[string]string{
		"out = saw(f).lowpass(1kHz + 500Hz * lfo(1Hz))":          "Saw Lowpass",
		"out = saw(f).lowpass(1kHz + 500Hz * sine(1Hz))":         "SineFolded TwoPoleTuning Saw Lowpass",
		"out = (sine(f) * 0.5 * gain * exp(-age)).pan(lfo(1Hz))": "Sine",
		"out = sine(f) * sine(f) + sine(f)":                      "Sine MulAdd",
		"out = noise() + noise()":                                "Noise NoiseFolded",
		"unheard = saw(f); out = noise() * decay(start, 1s)":     "Impulse Decay NoiseFolded",
		"out = noise().bandpass(f * [1, 2, 3], q: 9).sum()":      "Noise BandpassFolded BandpassFolded BandpassFolded",
	} {
		var names []string
		for _, op := range event(t, body).Audio {
			if op.Kind != program.Ramp {
				names = append(names, op.Kernel.Info().Name)
			}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s\n got %s\nwant %s", body, got, want)
		}
	}
}

func TestALongListNeedsFewWires(t *testing.T) {
	harmonics := strings.Join(strings.Fields(strings.Trim(fmt.Sprint(count(200)), "[]")), ", ")
	if wires := event(t, "out = saw(f * ["+harmonics+"]).lowpass(f).sum()").Wires; wires > 8 {
		t.Errorf("%d wires", wires)
	}
}

func count(to int) (numbers []int) {
	for i := range to {
		numbers = append(numbers, i+1)
	}
	return numbers
}

func TestErrors(t *testing.T) {
	for body, want := range map[string][]string{
		"a = noise() + delay(a, 1ms) * 0.5\nout = a":                    {"a.burble:2:15", "at least one block", "comb"},
		"a = noise() + delay(delay(a, 1ms), 0.5ms) * 0.5\nout = a":      {"at least one block"},
		"out = noise().delay(61s)":                                      {"a.burble:2:15", "from 0 to 60s"},
		"out = noise().delay(60s * [1, 0.9, 0.8, 0.7, 0.6, 0.5]).sum()": {"the limit is 240s"},
	} {
		_, err := build(t, "event e {\n"+body+" }")
		for _, part := range want {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%s\ngave %v, without %q", body, err, part)
			}
		}
	}
	event(t, "a = noise() + delay(delay(a, 2ms), 0.5ms) * 0.5\nout = a") // one long delay is enough
}

func TestLayoutChangesOnlyWithTheSound(t *testing.T) {
	layout := event(t, "on hit { emit a }\nout = sine(f) * 0.5").Layout
	if event(t, "// A comment.\non hit { emit b }\ntone = sine(f)\nout = tone * 0.5").Layout != layout {
		t.Error("a comment, a name or a handler changed the layout")
	}
	if event(t, "on hit { emit a }\nout = sine(f) * 0.6").Layout == layout {
		t.Error("a constant did not change the layout")
	}
}

// BenchmarkProject times a project from its text to its programs.
func BenchmarkProject(b *testing.B) {
	for _, events := range []int{1000, 10000} {
		var patch strings.Builder
		for i := range events {
			fmt.Fprintf(&patch, `event car%d {
				param rpm = 900 in 600..8000 smooth 80ms
				param load = 0 in 0..1
				var bang = 0
				on backfire(force = 1) { bang = force }
				tone = curve(rpm, [600, 8000], [400Hz, 5kHz])
				body = pulse(rpm / %d, width: 0.3).drive(1 + 4 * load).lowpass(tone)
				pop = noise().bandpass(900Hz, q: 3) * decay(backfire, 90ms) * bang
				out = (body * 0.4 + pop) * adsr(gate, 50ms, 0s, 1, 300ms)
			}
			`, i, 20+i)
		}
		b.Run(fmt.Sprint(events), func(b *testing.B) {
			for b.Loop() {
				if _, err := build(b, patch.String()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
