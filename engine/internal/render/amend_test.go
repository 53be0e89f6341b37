package render_test

import (
	"testing"

	"burble/engine/internal/control"
)

func TestSetsReachAStartThatIsWaiting(t *testing.T) {
	const patch = `event e { param p = 0; param name = "a"; on start { emit born(p, name, x, y) }; out = [0.5, 0.5] }`
	const meanwhile = "0.2 set a p=2 name=b; 0.2 move a 1 2; 0.3 move a 3 4; 0.3 set other p=9"
	for _, start := range []string{"0.1 at beat start a e p=1", "0.5 start a e p=1"} {
		k := open(t, setup{patch: patch, score: start})
		k.apply(meanwhile)
		k.until(0.6).wantLog(control.Emit, "24000 born 2 b 3 4")
		if unknown := k.r.Counters().UnknownIDs; unknown != 1 {
			t.Errorf("%s: %d unknown IDs, want 1", start, unknown)
		}
	}
	k := play(t, patch, "0.1 at beat start a e; 0.2 pause a; 0.7 resume a", 0.8)
	k.wantSilence(24240, 33600)
	near(t, "after the resume", k.left[36000], 0.5, 1e-6)
}

func TestAOneshotWaitsForAnEnvelopeWrittenFromAge(t *testing.T) {
	for envelope, seconds := range map[string]float64{
		"exp(-age * 40)": 0.25, "exp(-age * 40) * curve(age, [0, 0.01], [0, 1])": 0.25, "max(0, 1 - age * 5)": 0.2, "0.5 ^ (age * 60)": 0.24,
		"curve(age, [0, 0.1], [1, 0.5])": 0.1,
	} {
		t.Run(envelope, func(t *testing.T) {
			k := play(t, "event e { oneshot; out = sine(1kHz) * "+envelope+" }", "0 play e", 0.4)
			k.wantOneEnd(int64((seconds-0.015)*rate), int64((seconds+0.015)*rate))
		})
	}
}
