package render_test

import (
	"fmt"
	"strings"
	"testing"

	"burble/engine/internal/control"
)

func TestStealing(t *testing.T) {
	for policy, c := range map[string]struct{ last, ended, dropped string }{
		"oldest":    {"x=5 gain=0.5", "a", ""},
		"quietest":  {"x=5 gain=0.5", "b", ""},
		"quietest ": {"x=5 gain=0.01", "", "1440 e limit"},
		"farthest":  {"x=5", "c", ""},
		"farthest ": {"x=50", "", "1440 e limit"},
		"none":      {"", "", "1440 e limit"},
	} {
		k := play(t, "event e { limit 3 steal "+policy+"; distance 1..99 linear; out = 0.1 }",
			"0 start a e x=2; 0.01 start b e x=3 gain=0.1; 0.02 start c e x=9; 0.03 start d e "+c.last, 0.1)
		var ended string
		for _, n := range k.of(control.Ended) {
			ended += n.ID + strings.TrimPrefix(n.Reason, "stolen")
		}
		if k.wantLog(control.Dropped, c.dropped); ended != c.ended {
			t.Errorf("steal %s ended %q, want %q", policy, ended, c.ended)
		}
	}
}

func TestCooldown(t *testing.T) {
	k := play(t, "event e { limit 9 cooldown 20ms; out = 0.1 }", "0 play e; 0.019 play e; 0.02 play e", 0.1)
	k.wantLog(control.Started, "0 e, 960 e")
	k.wantLog(control.Dropped, "912 e cooldown")
}

func (k *take) silences() string {
	var reasons []string
	for _, in := range k.census().Instances {
		reasons = append(reasons, in.ID+":"+in.Silent)
	}
	return strings.Join(reasons, " ")
}

func TestTheBudgetGoesByPriorityThenAudibility(t *testing.T) {
	k := play(t, `project { voices 2 }
		bus mute
		event e { distance 1..50; out = 0.1 }
		event vital { priority 1; out = 0.1 }
		event unheard { bus mute; out = 0.1 }`,
		`0 set bus.mute gain=0; 0 start far e x=70; 0 start soft e gain=0.2; 0 start loud e; 0 start v vital gain=0.01
		0 start m unheard; 0 start p e; 0 pause p; 0 start z e gain=0; 9 start later e; 0.2 stop loud`, 0.1)
	near(t, "the first frame after the pause", k.left[300]/0.70711, 0.101, 1e-5)
	if got, want := k.silences(), "far:too far soft:virtual loud: v: m:bus muted p:paused z:muted later:waiting"; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
	if c := k.r.Counters(); c.Voices != 2 || c.Virtual != 4 {
		t.Errorf("%+v", c)
	}
	near(t, "once there is room", k.until(0.3).left[14000]/0.70711, 0.021, 1e-5)
}

func TestAVirtualVoiceComesBackInTheRightPlace(t *testing.T) {
	for name, sound := range map[string]string{
		"oscillator": "sine(330Hz) * (0.6 + 0.3 * lfo(1.3Hz))",
		"envelopes":  "decay(start, 4s) + decay(hit, 2s) * 0.3 + adsr(gate, 900ms, 0s, 1, 1s) * 0.2 + envelope(hit, [0s, 2s], [0.2, 0])",
		"sample":     `sample("stereo.wav", loop: true, rate: 0.77).mean()`,
		"noise":      "noise().lowpass(3kHz)",
	} {
		patch := "event e { distance 1..50 linear; on hit { }\n out = 0.5 * (" + sound + ") }"
		const messages = "0 start a e; 0.3007 send a hit;"
		straight := open(t, setup{patch: patch, files: corpusFiles, score: messages}).until(1)
		k := open(t, setup{patch: patch, files: corpusFiles, score: messages + "0.1 move a 0 90; 0.7003 move a 0 0"}).until(0.6)
		if c := k.r.Counters(); c.Virtual != 1 {
			t.Errorf("%s: %+v", name, c)
		}
		wantAlike(t, name, k.until(1).left[34400:], straight.left[34400:], 0.003)
		if step := largestStep(k.left[24000:]); step > largestStep(straight.left[24000:])+0.002 {
			t.Errorf("%s: a step of %g", name, step)
		}
	}
}

func TestVirtualVoicesEndOnTime(t *testing.T) {
	k := open(t, setup{files: corpusFiles, score: "0 play shot x=90; 0 play clip x=90", patch: `
		event shot { oneshot; distance 1..50; out = noise() * decay(start, 200ms) }
		event clip { oneshot; distance 1..50; out = sample("stereo.wav") }`}).until(1)
	for _, n := range k.of(control.Ended) {
		near(t, n.Event, float64(n.Frame), map[string]float64{"shot": 14400, "clip": 9000}[n.Event]+512, 520)
	}
	if len(k.of(control.Ended)) != 2 {
		t.Errorf("ended: %s", k.log(control.Ended))
	}
}

func TestTradingPlacesDoesNotClick(t *testing.T) {
	var score string
	for i := range 40 {
		score += fmt.Sprintf("0 start %d e x=%d; %.4f move %d %d 0;", i, 2+i, 0.05+0.0113*float64(i), i, 45-i)
	}
	k := play(t, "project { voices 8 }\nevent e { distance 1..50 linear; out = 0.05 }", score, 0.7)
	if step := largestStep(k.right); step > 0.001 || k.r.Counters().Voices != 8 {
		t.Errorf("a step of %g, with %+v", step, k.r.Counters())
	}
	near(t, "eight that are nearly the nearest", k.right[33000], 0.05*(8*44-28)/49, 0.01)
}

func TestALongVirtualSampleFollowsItsRate(t *testing.T) {
	s := setup{
		patch: `event e { distance 1..50; param speed = 1; out = [sample("ramp.wav", rate: speed), 0] }`,
		files: map[string][]byte{"ramp.wav": floatWAV(rate, 1, 6*rate, func(frame, _ int) float64 { return float64(frame) / rate / 10 })},
		score: "0 start a e x=90; 2.95 set a speed=0.5; 3.5 move a 0 0",
	}
	near(t, "the seconds played", open(t, s).until(4.1).left[4*rate]*10, 2.95+1.05/2, 0.012)
}
