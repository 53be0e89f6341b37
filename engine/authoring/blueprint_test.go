package authoring

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"burble/engine"
)

func blueprintOf(t *testing.T, patch string) *Blueprint {
	t.Helper()
	b, err := Draft{Unsaved: map[string]string{"a.burble": patch}}.Blueprint()
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// spelled writes a graph out from a node, with each wire's name after an @ and its channels after an x.
func spelled(graph []Node, index int, path ...int) string {
	n := graph[index]
	text := n.Label
	if n.Name != "" {
		text += "@" + n.Name
	}
	if n.Channels > 1 {
		text += fmt.Sprint("x", n.Channels)
	}
	if len(n.Inputs) == 0 || slices.Contains(path, index) {
		return text
	}
	var inputs []string
	for _, in := range n.Inputs {
		if in.Node != nil {
			in.Value = spelled(graph, *in.Node, append(path, index)...)
		}
		inputs = append(inputs, strings.TrimPrefix(in.Name+": "+in.Value, ": "))
	}
	return text + "(" + strings.Join(inputs, "; ") + ")"
}

func TestGraphsAreDrawnAsWritten(t *testing.T) {
	for body, want := range map[string]string{
		"param f = 1kHz; env = decay(start, 150ms); out = saw(f).lowpass(3kHz) * env": "*(lowpass(in: saw(freq: f); freq: 3kHz); decay@env(trigger: start; time: 150ms))",
		"param f = 1kHz; out = noise().bandpass(f * [1, 2.3], q: 50).sum()":           "sum(bandpassx2(in: noise; freq: *x2(f; 1, 2.3); q: 50))",
		"out = noise().reverb(time: 2.4s)":                                            "reverbx2(in: noise; time: 2.4s)",
		"out = noise().dull().dull()":                                                 "onepole(in: onepole(in: noise; freq: 1kHz); freq: 1kHz)",
		"echo = start + delay(echo, 10ms) * -6dB; out = echo":                         "+@echo(start; *(delay(in: +@echo; time: 10ms); -6dB))",
		"param x1 = 0; out = sine(curve(x1, [0, 1], [100Hz, 2kHz / 4]))":              "sine(freq: curve(x: x1; xs: 0, 1; ys: 100Hz, 500))",
	} {
		graph, err := blueprintOf(t, "def dull(x) = x.onepole(1kHz)\nevent a { "+body+" }").Graph("a")
		if err != nil {
			t.Fatal(err)
		}
		if got := spelled(graph, *graph[0].Inputs[0].Node); got != want {
			t.Errorf("%s\n got %s\nwant %s", body, got, want)
		}
	}
}

func probed(t *testing.T, b *Blueprint, event, label string, trial Trial) []float32 {
	t.Helper()
	graph, _ := b.Graph(event)
	trial.Node = slices.IndexFunc(graph, func(n Node) bool { return n.Label == label })
	samples, err := b.Probe(t.Context(), event, trial)
	if err != nil {
		t.Fatal(err)
	}
	return samples
}

func TestProbesFollowTheory(t *testing.T) {
	b := blueprintOf(t, `
bus room { param cut = 0.5; out = input * cut }
event a {
  param f = 20kHz
  bus room; send room; distance 1..2
  on start { gain = -40dB; x = 100; play laser() }
  on hit(force = 1) { }
  out = sine(f / 20) * decay(hit, 100ms) * adsr(gate, 0s, 0s, 1, 1s)
}`)
	for label, want := range map[string]func(seconds float64) float64{
		"f":     func(float64) float64 { return 15000 },
		"sine":  func(s float64) float64 { return math.Sin(2 * math.Pi * 750 * s) },
		"decay": func(s float64) float64 { return math.Pow(1000, -s/0.1) },
		"gate":  func(s float64) float64 { return math.Ceil(0.02 - s) },
	} {
		samples := probed(t, b, "a", label, Trial{Seconds: 0.05, Hold: 0.02, Command: "hit", Params: []engine.Param{{Name: "f", Value: engine.Text("15kHz")}}})
		for frame, got := range samples {
			if want := want(float64(frame) / engine.DefaultRate); len(samples) != 2400 || math.Abs(float64(got)-want) > 1e-3*max(1, want) {
				t.Errorf("%s is %v on frame %d of %d, want %v", label, got, frame, len(samples), want)
				break
			}
		}
	}
	trial := Trial{Seconds: 0.05, Hold: 0.02, Params: []engine.Param{{Name: "cut", Value: engine.Number(0.25)}}}
	in, out := probed(t, b, "bus.room", "input", trial), probed(t, b, "bus.room", "out", trial)
	if in[700] == 0 || math.Abs(float64(out[700]/in[700])-0.25) > 1e-4 || in[2000] != 0 {
		t.Errorf("the bus makes %v of %v, and is fed %v later", out[700], in[700], in[2000])
	}
}

func TestEveryLibraryEventIsDrawnProbedAndCopied(t *testing.T) {
	library, err := Draft{}.Blueprint()
	if err != nil {
		t.Fatal(err)
	}
	copies := Draft{Unsaved: map[string]string{}}
	for _, event := range library.Outline().Events {
		graph, _ := library.Graph(event.Name)
		for _, n := range graph {
			if n.Label == "" || n.Channels == 0 || !strings.HasPrefix(n.Location.File, "library/") || n.Location.Builtin == "" {
				t.Errorf("%s has the node %q, of %d channels, in %q", event.Name, n.Label, n.Channels, n.Location.File)
			}
		}
		if _, err := library.Probe(t.Context(), event.Name, Trial{Seconds: 0.002}); err != nil && len(graph) > 0 {
			t.Errorf("%s: %v", event.Name, err)
		}
		for _, name := range []string{event.Name, "my_" + event.Name} {
			if copies.Unsaved[name+".burble"], err = CopyEvent(event.Name, name); err != nil {
				t.Fatal(err)
			}
		}
	}
	if problems := copies.Problems(); len(problems) > 0 {
		t.Errorf("the copies have %+v", problems)
	}
	for _, name := range []string{"", "two words", "9lives", "a{}", "C#3"} {
		if _, err := CopyEvent("laser", name); err == nil {
			t.Errorf("an event was named %q", name)
		}
	}
}

func TestCostGrowsWithTheWork(t *testing.T) {
	b := blueprintOf(t, "event light { out = sine(1kHz) }\nevent heavy { out = noise()"+strings.Repeat(".lowpass(5kHz)", 100)+" }")
	light, err := b.Cost(t.Context(), "light", 0)
	if err != nil {
		t.Fatal(err)
	}
	if heavy, err := b.Cost(t.Context(), "heavy", 0); err != nil || light.Packed <= 0 || heavy.Packed < 2*light.Packed || heavy.Alone < 2*light.Alone {
		t.Errorf("one sine costs %+v, and 100 filters %+v (%v)", light, heavy, err)
	}
}

func TestTheOutlineHasTheMixerAndTheMoods(t *testing.T) {
	o := blueprintOf(t, `
bus voice
bus music { on start { gain = 50% }; send voice2; duck under voice by 0.25 attack 1s hold 2s release 3s }
bus voice2
snapshot hush { music.gain = 0.1 }
event m {
  param danger = 0
  distance 2..60
  track brass plays chip_lead nearest [max(1 - danger, 0), danger] at beat {
    notes("C4") is [1, 0]
    silence is [0, 1]
  }
}`).Outline()
	music := o.Buses[slices.IndexFunc(o.Buses, func(d Declaration) bool { return d.Name == "music" })]
	for _, pair := range [][2]any{
		{music, Declaration{Name: "music", Location: Location{File: "a.burble", Range: Range{Position{2, 4}, Position{2, 9}}}, Gain: 0.5, Sends: []string{"voice2"}, Ducks: []Duck{{"voice", 0.25, 1, 2, 3}}}},
		{o.Snapshots["hush"], []Setting{{"music", "gain", 0.1}}},
		{o.Events[0].Far, 60.0},
		{o.Events[0].Tracks, []Track{{"brass", []string{"max(1 - danger, 0)", "danger"}, []Stem{{`notes("C4")`, []float64{1, 0}}, {"silence", []float64{0, 1}}}}}},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("got %+v, want %+v", pair[0], pair[1])
		}
	}
}

func TestWritingBackTouchesOnlyTheValue(t *testing.T) {
	for _, c := range []struct {
		bus, param    string
		value         float64
		before, after string
	}{
		{"a", "gain", 0.1, "bus a // é\n", "bus a { on start { gain = -20dB } } // é\n"},
		{"a", "gain", 0, "bus b\nbus a into b {}", "bus b\nbus a into b { on start { gain = 0 } }"},
		{"a", "gain", 1, "bus a { send master }", "bus a { on start { gain = 0dB }; send master }"},
		{"a", "gain", 2, "bus a {  // why\n\tsend master\n}", "bus a {  // why\n\ton start { gain = 6.02dB }\n\tsend master\n}"},
		{"a", "gain", 0.1, "bus a { var v = 0; on start {\n    v = 1\n  }\n}", "bus a { var v = 0; on start {\n    gain = -20dB\n    v = 1\n  }\n}"},
		{"a", "gain", 0.1, "bus a { on start {gain=-3dB * 2   over 1s} }", "bus a { on start {gain=-20dB   over 1s} }"},
		{"a", "cut", 1234.56, "bus a { param cut=  20kHz in 20Hz..20kHz // 20kHz\n}", "bus a { param cut=  1.235kHz in 20Hz..20kHz // 20kHz\n}"},
		{"a", "wet", 7, "bus a { param wet = 10% in 0..1 }", "bus a { param wet = 100% in 0..1 }"},
		{"a", "time", 0.25, "bus a { param time = 1s smooth 1s }", "bus a { param time = 250ms smooth 1s }"},
		{"master", "gain", 0.1, "bus a // end", "bus a // end\n\nbus master { on start { gain = -20dB } }\n"},
		{"master", "gain", 0.1, "event e { }\n", "event e { }\n\nbus master { on start { gain = -20dB } }\n"},
	} {
		edit, err := blueprintOf(t, c.before).WriteBack(c.bus, c.param, c.value)
		if err != nil {
			t.Fatal(err)
		}
		lines := strings.SplitAfter(c.before, "\n")
		offset := func(p Position) int {
			return len(strings.Join(lines[:p.Line], "")) + offsetOfUnit(lines[p.Line], p.Character)
		}
		got := c.before[:offset(edit.Range.Start)] + edit.Insert + c.before[offset(edit.Range.End):]
		if blueprintOf(t, got); got != c.after || edit.File != "a.burble" {
			t.Errorf("%q became %q in %q, want %q", c.before, got, edit.File, c.after)
		}
	}
}
