package render_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"burble/engine/internal/control"
)

func TestAReloadLeavesWhatIsUnchangedAlone(t *testing.T) {
	s := wholeCorpus(4, 5)
	s.patch += "bus master { out = input + input.comb(30ms) }\n"
	straight := open(t, s).until(0.35)
	k := open(t, s).until(0.1)
	k.reload("event first { out = 0 }\nbus extra\n" + s.patch)
	wantAlike(t, "after a reload", k.until(0.35).left, straight.left, 1e-6)
}

func TestAChangedEventKeepsItsParamsPlaceAndAge(t *testing.T) {
	patch := func(level, unset float64) string {
		return fmt.Sprintf(`event e {
			param f = 100Hz
			param unset = %g
			var count = 0
			on hit { count = count + 1; emit count(count, unset, round(age * 10)) }
			out = sine(f) * decay(start, 5s) * %g
		}`, unset, level)
	}
	const score = "0 start a e f=330 x=5; 0.1 send a hit; 0.8 send a hit; 0.9 stop a"
	k := play(t, patch(0.2, 1), score, 0.5)
	k.reload(patch(0.6, 2))
	k.until(1).wantLog(control.Emit, "4800 count 1 1 1, 38400 count 2 2 8")
	k.wantLog(control.Started, "0 e")
	k.wantLog(control.Ended, "43440 e stopped")
	from := play(t, patch(0.6, 2), score, 1)
	wantAlike(t, "after the crossfade", k.right[25000:], from.right[25000:], 0.001)
	if step := largestStep(k.right[20000:]); step > largestStep(from.right[20000:]) {
		t.Errorf("a step of %g", step)
	}
}

func TestAReloadCanRemoveAndReroute(t *testing.T) {
	k := play(t, `param level = 0
		bus a { out = input * 0.5 }
		bus b
		event gone { out = [0, 0.3] }
		event e { bus a; out = [level, 0] }`, "0 play gone; 0 play e; 0 set global level=0.4; 0 set bus.b gain=0.25", 0.1)
	near(t, "before", k.left[4000], 0.2, 1e-6)
	k.reload("param other = 0\nparam level = 0\nbus b { out = input * 2 }\nevent e { bus b; out = [level, 0] * 3 }")
	k.until(0.2).wantLog(control.Ended, "5040 gone removed")
	near(t, "after", k.left[9000], 0.6, 1e-6)
	near(t, "the largest step", max(largestStep(k.left), largestStep(k.right)), 0, 0.002)
}

// Whatever comes in whatever order, the sound stays finite and nothing is left behind.
func TestRandomMessagesAndReloads(t *testing.T) {
	patch := func(version int) string {
		text := fmt.Sprintf(`project { voices 6 }
			bus world { out = input.lowpass(%d) }
			bus b%d into world { duck under talk }
			bus talk
			event tap { oneshot; limit 5; send world; out = noise().comb(%dms) * decay(start, 20ms) * 0.1 }
			event nest { limit 6 steal farthest; distance 1..9; param f = 1; on hit { play tap(); play fm() }; on stop { play tap() }; every 9ms { play tap() }; every beat { play tap() } }
			event logic { param f = 1; param s%d = "x"; on hit { after 5ms { play nest(f: f) } }; when f > 300 { stop } }
			`, 2000+version%2, version/2, 1+version%3, version%2)
		for _, name := range []string{"subtractive", "fm", "sample", "feedback"} {
			text += strings.Replace(corpusEvent(name, corpus[name]), "limit 4096", fmt.Sprintf("limit 7 steal quietest; bus b%d", version/2), 1)
		}
		return text
	}
	events := []string{"nest", "logic", "subtractive", "fm", "sample", "feedback"}
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 3))
		k := open(t, setup{patch: patch(0), files: corpusFiles})
		for round := range 8 {
			var score string
			for range 60 {
				id, bus := random.IntN(12), []string{"world", "talk", "master"}[random.IntN(3)]
				start := fmt.Sprintf("start %d %s x=%d", id, events[random.IntN(len(events))], random.IntN(12))
				score += fmt.Sprintf("%.5f %s;", 0.05*(float64(round)+random.Float64()), []string{
					start, start, start, fmt.Sprint("send ", id, " hit"), fmt.Sprint("send ", id, " hit"), fmt.Sprint("set ", id, " f=", 100+random.IntN(300)),
					fmt.Sprint("move ", id, " ", random.IntN(12), " 0"), fmt.Sprint("stop ", id), fmt.Sprint("stop ", id, " now"), fmt.Sprint("pause ", id),
					fmt.Sprint("resume ", id), "pause bus." + bus, "resume bus." + bus, "resume bus." + bus, fmt.Sprint("move listener ", random.IntN(9), " 0"),
				}[random.IntN(15)])
			}
			k.apply(score)
			k.until(0.05*float64(round) + 0.03)
			k.reload(patch(random.IntN(6)))
			k.until(0.05 * float64(round+1))
		}
		k.hub.Shared().Close()
		k.until(0.45)
		if c := k.r.Counters(); c.Instances != 0 || c.Voices != 0 || c.Virtual != 0 || c.NotFinite != 0 || !(peak(k.left) <= 1) || c.Started < 50 {
			t.Errorf("seed %d: a peak of %g, and %+v", seed, peak(k.left), c)
		}
		if started, ended := len(k.of(control.Started)), len(k.of(control.Ended)); started != ended {
			t.Errorf("seed %d: %d started and %d ended", seed, started, ended)
		}
		k.close()
	}
}
