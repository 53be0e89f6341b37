package render_test

import (
	"fmt"
	"strings"
	"testing"

	"burble/engine/internal/control"
	"burble/engine/internal/render"
)

func TestHandlersRunOnTheirFrames(t *testing.T) {
	for name, c := range map[string]struct{ patch, score, emits string }{
		"arguments and defaults": {
			`event e { on knock(label = "x", force = 1) { emit heard(label, force * 2) } }`,
			"0 start a e; 0.001 send a knock; 0.002 send a knock oak 0.25", "48 heard x 2, 96 heard oak 0.5",
		},
		"after keeps its arguments": {
			`event e { on go(n = 0) { after 10ms { emit late(n) } } }`, "0 start a e; 0.001 send a go 1; 0.002 send a go 2", "528 late 1, 576 late 2",
		},
		"if and else": {
			`event e { on step(s = "stone") { if s == "mud" { emit squelch } else { emit tap } } }`,
			"0 start a e; 0 send a step mud; 0.001 send a step", "0 squelch, 48 tap",
		},
		"when fires on rising edges": {
			`event e { param n = 0; when n > 8 { emit many(n) } }`,
			"0 start a e; 0.001 set a n=9; 0.02 set a n=10; 0.04 set a n=1; 0.061 set a n=12", "48 many 9, 2928 many 12",
		},
		"when sees a stated glide at the next block": {
			`event e { param n = 0 smooth 100ms; when n > 0.5 { emit half } }`, "0 start a e; 0.1 set a n=1", "7232 half",
		},
		"when follows a signal":    {`event e { when decay(start, 100ms) < 0.001 { emit gone } }`, "0.001 start a e", "4864 gone"},
		"when follows a global":    {"param rain = 0\nevent e { when rain > 0 { emit wet } }", "0 start a e; 0.011 set global rain=1", "528 wet"},
		"when follows the age":     {`event e { when age >= 0.1 { emit old } }`, "0 start a e", "4800 old"},
		"whens set each other off": {`event e { var a = 0; var b = 0; when b { emit two }; when a { b = 1 }; on go { a = 1 } }`, "0 start a e; 0.001 send a go", "48 two"},
		"every does not drift": {
			`event e { var n = 0; every 1 / 700Hz { n = n + 1; if n % 70 == 0 { emit tick(n) } } }`, "0 start a e; 0.25 stop a", "4800 tick 70, 9600 tick 140",
		},
		"a pause holds timers": {`event e { on start { after 100ms { emit due } } }`, "0 start a e; 0.05 pause a; 0.08 resume a", "6240 due"},
		"on stop may go on":    {`event e { on stop { emit bye; after 10ms { emit gone } } }`, "0 start a e; 0.1 stop a", "4800 bye, 5280 gone"},
		"a stop cancels after": {`event e { on start { after 100ms { emit due } } }`, "0 start a e; 0.05 stop a", ""},
		"a handler finishes before its stop": {
			`event e { on die { stop; emit last }; on stop { emit bye } }`, "0 start a e; 0.001 send a die; 0.002 send a die", "48 last, 48 bye",
		},
		"params are clamped": {`event e { param p = 1 in 0..2; on ask { emit p(p) } }`, "0 start a e p=7; 0 send a ask; 0.001 set a p=-3; 0.001 send a ask", "0 p 2, 48 p 0"},
		"a start on a live ID sets params": {
			`event e { param p = 1; on start { emit new(p) }; on ask { emit p(p) } }`, "0 start a e; 0.001 start a e p=2; 0.001 send a ask", "0 new 1, 48 p 2",
		},
		"a handler reads a signal's latest value": {
			`event e { ramp = envelope(start, [0s, 100ms], [0, 4800]); on ask { emit at(round(ramp)) } }`, "0 start a e; 0.021 send a ask", "1008 at 1007",
		},
	} {
		t.Run(name, func(t *testing.T) { play(t, c.patch, c.score, 0.3).wantLog(control.Emit, c.emits) })
	}
}

func TestGlides(t *testing.T) {
	k := play(t, `event e {
		param p = 0.1
		param slow = 0 smooth 100ms, 20ms
		var v = 0
		on go { v = 0.8; v = 0 over 100ms }
		out = [p + v, slow]
	}`, "0 start a e p=0; 0.1 set a p=0.48; 0.2 set a p=0; 0.3 send a go; 0.1 set a slow=0.8; 0.3 set a slow=0", 0.5)
	for frame, want := range map[int]float64{0: 0, 4800: 0, 4900: 0.1, 5200: 0.4, 5376: 0.48, 14400: 0.8, 16800: 0.4, 19264: 0} {
		near(t, fmt.Sprint("frame ", frame), k.left[frame], want, 1e-4)
	}
	near(t, "half way up", k.right[7200], 0.4, 1e-4)
	near(t, "half way down", k.right[14880], 0.4, 1e-4)
	near(t, "the largest step of a glide", largestStep(k.left[:14000]), 0.001, 1e-5)
}

func TestChance(t *testing.T) {
	k := play(t, `event e { every 1ms { emit drawn(shuffle([0, 1, 2, 3]), choose([0, 1], weights: [3, 1]), random(2, 4)) } }`, "0 start a e", 2)
	var chosen, sum float64
	draws := k.of(control.Emit)
	for i, n := range draws {
		chosen, sum = chosen+n.Args[1].Number(), sum+n.Args[2].Number()
		if i > 0 && n.Args[0] == draws[i-1].Args[0] {
			t.Fatalf("shuffle gave %v twice in a row", n.Args[0])
		}
		if i%4 == 3 && draws[i-3].Args[0].Number()+draws[i-2].Args[0].Number()+draws[i-1].Args[0].Number()+n.Args[0].Number() != 6 {
			t.Fatalf("round %d of shuffle is not each item once", i/4)
		}
	}
	near(t, "the share of the light item", chosen/float64(len(draws)), 0.25, 0.04)
	near(t, "the mean of random(2, 4)", sum/float64(len(draws)), 3, 0.05)
}

func TestTheSeedDecidesTheNoise(t *testing.T) {
	noise := func(seed uint64, score string) []float32 {
		configure := func(c *render.Config) { c.Seed = seed }
		return open(t, setup{patch: "event n { out = noise() * 0.3 }", score: score, configure: configure}).until(0.5).left
	}
	one := noise(1, "0 play n")
	wantAlike(t, "the same seed", noise(1, "0 play n"), one, 0)
	if other := noise(2, "0 play n"); other[5] == one[5] {
		t.Error("two seeds gave the same noise")
	}
	near(t, "the level of two instances over one", rms(noise(1, "0 play n; 0 play n"))/rms(one), 1.414, 0.03)
}

func TestWhenInstancesEnd(t *testing.T) {
	const late = 4 * render.Block
	for name, c := range map[string]struct {
		body, score string
		frame       int64
	}{
		"at -90 dB":                  {"oneshot; out = noise() * decay(start, 100ms)", "", 7200},
		"after a release":            {"out = noise() * adsr(gate, 1ms, 0s, 1, 200ms)", "0.1 stop a", 14400},
		"not before a slow attack":   {"oneshot; out = noise() * adsr(gate, 900ms, 100ms, 0, 1ms)", "", 48000},
		"after a breakpoint":         {"oneshot; out = noise() * envelope(start, [0s, 10ms, 50ms, 60ms, 70ms], [0, 0, 0, 1, 0])", "", 3360},
		"after the last echo":        {"oneshot; out = start.comb(100ms, feedback: 0.1)", "", 6 * 4800},
		"after a delayed trigger":    {"oneshot; out = noise() * decay(start.delay(200ms), 10ms)", "", 9600 + 720 + 9600},
		"after an age it looks for":  {"oneshot; out = noise() * decay(age > 0.3, 10ms)", "", 14400 + 720},
		"after a timer":              {"oneshot; on start { after 300ms { emit due } }", "", 14400},
		"after a glide":              {"oneshot; var v = 1; on start { v = 0 over 200ms }; out = noise() * v", "", 9600 + 240},
		"with a fade if it must":     {"oneshot; out = saw(110Hz).lowpass(100Hz + 2kHz * decay(start, 100ms)) * 0.1", "", 7200 + 240},
		"within ten seconds":         {"out = sine(100Hz) * adsr(gate, 1ms, 0s, 1, 100s)", "0.1 stop a", 4800 + 10*rate - 300},
		"at once if told":            {"out = noise() * adsr(gate, 1ms, 0s, 1, 2s)", "0.1 stop a now", 5040},
		"in spite of a busy trigger": {"oneshot; out = decay(phasor(90Hz) < 0.5, 1s) * decay(start, 100ms)", "", 7200},
	} {
		t.Run(name, func(t *testing.T) {
			k := play(t, "event e { "+c.body+" }", "0.0013 start a e;"+c.score, float64(c.frame)/rate+0.1)
			k.wantOneEnd(c.frame-late/2, c.frame+late)
			k.wantSilence(int(c.frame+late), toTheEnd)
		})
	}
}

func TestAnIDInTime(t *testing.T) {
	const patch = "event one { out = 0.1 }\nevent two { out = 0.2 * gate.lag(20ms) }"
	k := play(t, patch, "0 start a one; 0.1 start a two; 0.2 stop a; 0.21 start a one; 0.5 send b hit; 0.6 stop a", 1)
	k.wantLog(control.Started, "0 one, 4800 two, 10080 one")
	if got := k.log(control.Ended); !strings.HasPrefix(got, "5040 one replaced, ") || !strings.HasSuffix(got, "two stopped, 29040 one stopped") {
		t.Errorf("ended: %s", got)
	}
	if c := k.r.Counters(); c.UnknownIDs != 1 || c.Instances != 0 {
		t.Errorf("%+v", c)
	}

	k = open(t, setup{patch: patch, score: "0.5 start a one"})
	k.apply("0.1 stop a; 0.7 start a two")
	k.until(0.8).wantLog(control.Dropped, "4800 one cancelled")
	k.wantLog(control.Started, "33600 two")
}

func TestChildren(t *testing.T) {
	const patch = `bus quiet { out = input * 0.5 }
		event child { param level = 0; out = level * adsr(gate, 0s, 0s, 1, 50ms) }
		event parent { bus quiet; distance 1..11 linear; on go { play child(level: 0.8) } }`
	k := play(t, patch, "0 start a parent gain=0.5 x=6; 0.001 send a go; 0.1 move a -1 0; 0.2 pause a; 0.3 resume a; 0.4 stop a", 0.6)
	near(t, "with its parent's gain, distance and bus", k.right[48], 0.8*0.5*0.5*0.5, 1e-6)
	near(t, "after its parent has moved", k.left[9000], 0.8*0.5*0.5, 1e-6)
	k.wantSilence(9840, 14400)
	near(t, "after a resume", k.left[19000], 0.2, 1e-6)
	if ended := k.of(control.Ended); len(ended) != 2 || !ended[0].Child || ended[0].Frame < 21600 || ended[1].Frame > 22000 || k.left[20000] == 0 {
		t.Errorf("ended: %s", k.log(control.Ended))
	}
}

func TestRunawaysAreBounded(t *testing.T) {
	k := play(t, `event bomb { limit 1500 steal none; on start { play bomb(); play bomb() } }
		event pong { var a = 0; when a == 0 { a = 1 }; when a == 1 { a = 0 }; every 0.001ms { a = 0 } }`,
		"0 start a bomb; 0 start b pong; 0.1 stop a; 0.1 stop b", 0.2)
	if c := k.r.Counters(); c.Instances != 0 || c.Dropped == 0 || c.Started > 1100 {
		t.Errorf("%+v", c)
	}
}

func TestRunningOutIsACountedDrop(t *testing.T) {
	for reason, limit := range map[string]func(*render.Config){
		"instances": func(c *render.Config) { c.Limits.Instances = 3 },
		"memory":    func(c *render.Config) { c.Limits.Texts = 3 },
	} {
		k := open(t, setup{patch: `event e { param name = "x"; out = 0.1 }`, score: strings.Repeat("0 play e;", 4), configure: limit}).until(0.01)
		k.wantLog(control.Dropped, "0 e "+reason)
		near(t, "the three that fit", k.left[100], 0.3*0.70711, 1e-5)
	}
	k := open(t, setup{
		patch: "event e { out = noise().delay(60s) }", score: strings.Repeat("0 play e;", 8),
		configure: func(c *render.Config) { c.Limits.Memory = 1 << 20 },
	}).until(0.01)
	if c := k.r.Counters(); c.Dropped == 0 || c.Dropped+c.Started != 8 {
		t.Errorf("%+v", c)
	}
}

func TestEachStartIsAnsweredThoughNobodyReads(t *testing.T) {
	k := open(t, setup{
		patch: "event e { oneshot; limit 900; out = decay(start, 1ms) * 0.001 }", score: strings.Repeat("0 play e;", 500),
		configure: func(c *render.Config) { c.Drain, c.Limits.Notices = nil, 64 },
	})
	for i := range 12 {
		k.until(0.02 * float64(i+1))
	}
	if ended, lost := len(k.of(control.Ended)), k.r.Counters().LostNotices; ended != 500 || lost != 500-64 {
		t.Errorf("%d ended, and %d notices were lost", ended, lost)
	}
}
