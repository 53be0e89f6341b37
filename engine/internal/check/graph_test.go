package check

import (
	"os"
	"slices"
	"testing"
)

func TestSignals(t *testing.T) {
	const around = `
def firing(rpm, cylinders = 4) = rpm / 60 * cylinders / 2
def span(a, b = a * 2) { out = wide; wide = b - a }
def echo(in) { out = in + delay(out, 0.1) }
def right_of(in) = if count(in) == 2 { in[1] } else { in }
param wet = 0`
	for body, want := range map[string]string{
		"out = 1 + 2 * 3 ^ 2 - -4 / 2":                      "21",
		"out = [-6dB, 50%]":                                 "0.5012 0.5",
		"out = [1 < 2 and not 2 < 1, false or 7 % 4 == 2]":  "1 0",
		"out = saw(A4 * 12st)":                              "saw(880)",
		"out = saw(1 / 4ms + 10)":                           "saw(260)",
		"out = decay(start, 1 / 4Hz)":                       "decay(!start 0.25)",
		"out = 2Hz * 3s + 1kHz / 100Hz":                     "16",
		"out = decay(hit, 2beats + 1bar); on hit {}":        "decay(!hit +(*(2 beat) *(1 bar)))",
		"out = b; b = a + 1; a = 2":                         "3",
		"out = noise().lowpass(3kHz)":                       "lowpass(noise 3000 0.707)",
		"out = lowpass(q: 2, freq: 1kHz, in: noise())":      "lowpass(noise 1000 2)",
		"out = sine(1kHz, phase: x) * gate":                 "*(sine(1000 x) gate)",
		"out = [age, distance]":                             "age distance",
		"out = wet":                                         "global0",
		"out = wet * pi; wet = 2; pi = 3":                   "6",
		"out = saw(firing(900))":                            "saw(30)",
		"out = [900.firing(cylinders: 8), span(3)]":         "60 3",
		"out = [right_of(5), right_of([6, 7])]":             "5 7",
		"out = saw([1, 2] * [10, 100])":                     "saw(10) saw(200)",
		"out = saw(100 * [1, 2, 3]).sum()":                  "+(+(saw(100) saw(200)) saw(300))",
		"out = [[1, 2], [3, 4], 5].sum()":                   "9 11",
		"out = [1, 2, 6].mean()":                            "3",
		"out = [4, 5, 6][[2, 0]]":                           "6 4",
		"out = [[1, 2], [3, 4]][x]":                         "select(x 1 3) select(x 2 4)",
		"out = if x { 1 } else { 2 }":                       "select(!=(x 0) 2 1)",
		"out = if [x > 1, false] { 1 } else { 2 }":          "select(>(x 1) 2 1) 2",
		`param s = "a"; out = [s != "b", "c" == "c"]`:       "not(same(s 'b')) 1",
		"out = saw(curve(x, [1, 2], [400Hz, 5kHz]))":        "saw(curve(x 1 2 400 5000))",
		"out = x + delay(out, 0.1)":                         "+(x delay(loop 0.1 1))",
		"out = echo([x, y])":                                "+(x delay(loop 0.1 1)) +(y delay(loop 0.1 1))",
		"out = [x, y] + delay([out[1], out[0]], 1, max: 2)": "+(x delay(+(y delay(loop 1 2)) 1 2)) +(y delay(+(x delay(loop 1 2)) 1 2))",
	} {
		t.Run(body, func(t *testing.T) {
			e := firstEvent(t, "event e { "+body+" }"+around)
			if got := printerOf(e).nodes(e.Out...); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestAListOfFiltersSharesOneNoise(t *testing.T) {
	out := firstEvent(t, "event e { out = noise().bandpass([1kHz, 2kHz]) }").Out
	if out[0] == out[1] || out[0].Inputs[0] != out[1].Inputs[0] {
		t.Error("want two filters on one noise")
	}
}

func TestEachCallOfADefHasItsOwnUnits(t *testing.T) {
	out := firstEvent(t, "def hiss() = noise()\nevent e { out = [hiss(), hiss()] }").Out
	if out[0] == out[1] {
		t.Error("both sides have the same noise")
	}
}

func TestHandlers(t *testing.T) {
	const around = `
event a { param freq = A4; param kind = "x" }
event b {}`
	for body, want := range map[string]string{
		"v = n * 2 over 2s":                            "v = *(arg0 2) 2",
		"gain = 0; p = level":                          "gain = 0; p = saw(1)",
		`if s == "mud" { stop } else { stop now }`:     "if same(arg1 'mud') {stop false} {stop true}",
		"if n > 1 {} else if n { emit a }":             "if >(arg0 1) {} {if arg0 {emit a()} {}}",
		`after 1s { emit heard(s, n, "x") }`:           "after 1 {emit heard(arg1 arg0 'x')}",
		"play a(freq: 1kHz, kind: s, x: 3); play b":    "play a freq:1000 kind:arg1 x:3; play b",
		"play a(freq: [A3, A4], gain: n)":              "play a freq:220 gain:arg0; play a freq:440 gain:arg0",
		"play shuffle([a(gain: 2), b])":                "switch deck0 {play a gain:2} {play b}",
		"play choose([a, b], weights: [3, n])":         "switch choose(3 arg0) {play a} {play b}",
		"play [a, b][n]":                               "switch arg0 {play a} {play b}",
		"v = random(-12st, 12st) + random(5)":          "v = +(random(0.5 2) random(0 5))",
		`emit e(choose([1, 2]), shuffle(["x", "y"]))`:  "emit e(select(choose(1 1) 1 2) select(deck0 'x' 'y'))",
		"v = curve(n, [0, 1], [2, 3]); p = max(v, 1);": "v = curve(arg0 0 1 2 3); p = max(v 1)",
	} {
		t.Run(body, func(t *testing.T) {
			e := firstEvent(t, `event e { var v = 0; param p = 0; level = saw(1); on go(n = 1, s = "") { `+body+" } }"+around)
			if got := printerOf(e).statements(e.Handlers[e.Command("go")]); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestDrawsOutsideHandlersHappenOnceAtTheStart(t *testing.T) {
	e := firstEvent(t, "event e { out = v; var v = level + 1; level = random(1, 2); var fixed = 3 }")
	if got, want := printerOf(e).statements(e.Init), "drawn2 = random(1 2); v = +(drawn2 1)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWatches(t *testing.T) {
	e := firstEvent(t, "event e { when x > 1 { stop }; every random(1s, 3s) { emit tick } }")
	p := printerOf(e)
	got := []string{p.node(e.Whens[0].Value), p.statements(e.Whens[0].Body), p.node(e.Everys[0].Value), p.statements(e.Everys[0].Body)}
	if want := []string{">(x 1)", "stop false", "drawn0", "drawn0 = random(1 3); emit tick()"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestADeckDrawnOnceInALifeIsShared(t *testing.T) {
	e := firstEvent(t, `event e {
  out = shuffle([1, 2])
  on start { gain = shuffle([1, 2, 3]) }
  on step { gain = shuffle([1, 2, 3, 4]) }
}`)
	if want := []Deck{{2, true}, {3, true}, {4, false}}; !slices.Equal(e.Decks, want) {
		t.Errorf("got %v, want %v", e.Decks, want)
	}
}

func TestWholeEvents(t *testing.T) {
	text, err := os.ReadFile("testdata/forms.burble")
	if err != nil {
		t.Fatal(err)
	}
	events := mustLoad(t, withSounds(string(text))).Events
	equal(t, names(events), []string{"laser", "car", "walker", "tap", "squelch", "named"})
	laser, walker := events[0], events[2]
	equal(t, printerOf(laser).nodes(laser.Out...), "*(lowpass(saw(*(pitch +(0.3 decay(!start 0.15)))) 3000 2) decay(!start 0.15))")
	equal(t, printerOf(walker).statements(walker.Handlers[walker.Command("step")]),
		"if same(arg0 'mud') {play squelch force:arg1} {play tap pitch:random(0.9439 1.059)}")
}
