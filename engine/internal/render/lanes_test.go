package render_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"burble/engine/internal/control"
	"burble/engine/internal/kernel"
	"burble/engine/internal/render"
)

var corpusFiles = map[string][]byte{
	"tone.wav":   floatWAV(rate, 1, 3000, tone(rate, 320)),
	"stereo.wav": floatWAV(rate, 2, 9000, func(frame, channel int) float64 { return tone(rate, 200+90*float64(channel))(frame, 0) }),
	"waves.wav":  floatWAV(rate, 1, 192, func(frame, _ int) float64 { return tone(64, float64(1+frame/64))(frame, 0) }),
}

// corpus has every kind of op. Each sound reads the param f, the var v and the command hit.
var corpus = map[string]string{
	"subtractive": "saw(f).lowpass(1500Hz + 1000Hz * lfo(3Hz), q: 2) * adsr(gate, 10ms, 30ms, 0.7, 40ms)",
	"fm":          "sine(f, phase: sine(2 * f) * v) * (0.2 + decay(hit, 50ms))",
	"sweep":       "(pulse(f * (1 + decay(hit, 30ms)), width: 0.3 + 0.2 * lfo(5Hz)) + triangle(f)).drive(2).notch(2 * f).onepole(f * 4)",
	"modal":       "noise().bandpass(f * [1, 2.3, 3.9], q: 20).sum().highpass(80Hz).pan(lfo(2Hz))",
	"comb":        "noise().comb(1 / f, feedback: 0.8, max: 20ms) + noise().comb(0.1ms, damping: 0.5) + noise().comb(1 / f, max: 9ms, damping: v)",
	"flange":      "saw(f).delay(3ms + 2ms * sine(7Hz), max: 6ms) + saw(f).delay(0.2ms) + noise().comb(0.3ms + 0.28ms * sine(9Hz), max: 1ms)",
	"feedback":    "echo\n echo = sine(f) * decay(hit, 20ms) + delay(echo.onepole(2kHz), 4ms + 1ms * lfo(1Hz), max: 9ms) * 0.6",
	"sample":      `sample("tone.wav", rate: f / 300Hz, loop: true) + sample("stereo.wav", rate: -1 - 0.5 * sine(6Hz), restart: hit)`,
	"wavetable":   `wavetable("waves.wav", f, position: 0.5 + 0.5 * sine(4Hz), size: 64)`,
	"shapes":      "noise().hold(phasor(f) < 0.5).slew(2ms) * envelope(hit, [0s, 5ms, 40ms], [0, 1, 0.1]) + lag(v, 5ms) * curve(age, [0, 0.2], [1, 0])",
}

func corpusEvent(name, sound string) string {
	return fmt.Sprintf("event %s {\n param f = 220Hz\n var v = 0.5\n limit 4096\n on hit { v = random() }\n out = sound * 0.05\n sound = %s\n}\n", name, sound)
}

// busyScore gives an instance a life of messages, at times that fall anywhere in a block.
func busyScore(random *rand.Rand, id, event, first string) string {
	at := random.Float64() * 0.05
	score := fmt.Sprintf("%.6f start %s %s f=%.2f %s\n", at, id, event, 110+400*random.Float64(), first)
	for range 6 {
		at += random.Float64() * 0.04
		message := []string{
			fmt.Sprintf("set %s f=%.2f", id, 110+400*random.Float64()), "send " + id + " hit", "send " + id + " hit",
			fmt.Sprintf("set %s x=%.2f vx=%.1f", id, 6*random.Float64()-3, 50*random.Float64()),
			fmt.Sprintf("set %s occlusion=%.2f", id, random.Float64()),
			fmt.Sprintf("pause %s\n%.6f resume %s", id, at+0.01, id),
		}[random.IntN(6)]
		score += fmt.Sprintf("%.6f %s\n", at, message)
	}
	return score + fmt.Sprintf("%.6f stop %s\n", at+0.02, id)
}

func TestAVoiceDoesNotDependOnItsNeighbours(t *testing.T) {
	for name, sound := range corpus {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(2) {
				random := rand.New(rand.NewPCG(seed, 1))
				s := setup{patch: corpusEvent(name, sound), files: corpusFiles, score: busyScore(random, "me", name, "")}
				alone := open(t, s).until(0.35)
				if peak(alone.left) < 1e-4 && !strings.Contains(sound, "decay(hit, 20ms)") {
					t.Fatalf("it is silent:\n%s", s.score)
				}
				mine := s.score
				for _, neighbours := range []int{3, 12, 70} {
					s.score = ""
					for i := range neighbours {
						s.score += busyScore(random, fmt.Sprint(i), name, "gain=0")
					}
					s.score += mine
					crowded := open(t, s).until(0.35)
					wantAlike(t, fmt.Sprint(neighbours, " neighbours, left"), crowded.left, alone.left, 0)
					wantAlike(t, fmt.Sprint(neighbours, " neighbours, right"), crowded.right, alone.right, 0)
					crowded.close()
				}
			}
		})
	}
}

// A group's combs read across the end of their lines in one run, unless that would overtake what they write.
func TestShortCombsDoNotDependOnTheirNeighbours(t *testing.T) {
	const patch = "event e { param frames = 20; param idle = 0; out = noise().comb(frames / 48kHz, feedback: 0.8, max: 2ms) * 0.1 }"
	for frames := 14.5; frames < 72; frames++ {
		mine := fmt.Sprintf("0.0004 start me e frames=%g\n", frames)
		neighbour := "0.0004 start other e gain=0\n"
		for i := range 30 { // these cut the group's blocks at uneven frames
			neighbour += fmt.Sprintf("%.6f set other idle=%d\n", 0.02+0.00171*float64(i), i)
		}
		alone, crowded := play(t, patch, mine, 0.08), play(t, patch, neighbour+mine, 0.08)
		if peak(alone.left) < 0.01 {
			t.Fatal("it is silent")
		}
		wantAlike(t, fmt.Sprint(frames, " frames"), crowded.left, alone.left, 0)
		alone.close()
		crowded.close()
	}
}

func wholeCorpus(seed uint64, instances int) setup {
	s, random := setup{files: corpusFiles}, rand.New(rand.NewPCG(seed, 2))
	for _, name := range []string{"subtractive", "fm", "sweep", "modal", "comb", "flange", "feedback", "sample", "wavetable", "shapes"} {
		s.patch += corpusEvent(name, corpus[name])
		for i := range instances {
			s.score += busyScore(random, fmt.Sprint(name, i), name, "gain=0.1")
		}
	}
	return s
}

func TestEveryKernelSetGivesTheSameBytes(t *testing.T) {
	s := wholeCorpus(1, 3)
	fastest := open(t, s).until(0.3)
	s.configure = func(c *render.Config) { c.Kernels = kernel.Portable }
	wantAlike(t, "portable", open(t, s).until(0.3).left, fastest.left, 0)
}

func TestThreadsGiveTheSameBytes(t *testing.T) {
	s := wholeCorpus(2, 40)
	one := open(t, s).until(0.4)
	for _, threads := range []int{2, 3} {
		s.configure = func(c *render.Config) { c.Threads = threads }
		many := open(t, s).until(0.4)
		wantAlike(t, fmt.Sprint(threads, " threads"), many.left, one.left, 0)
		many.wantLog(control.Ended, one.log(control.Ended))
	}
}

func TestEverythingLandsOnItsFrame(t *testing.T) {
	const patch = `event step {
		param level = 0.1 smooth 0
		var more = 0
		on hit { more = 0.2; after 1ms { more = 0 } }
		out = [level + more + hit * 0.4, gate * 0.5]
	}`
	for frame := 100; frame < 100+render.Block; frame += 7 {
		at := func(offset int) string { return fmt.Sprintf("%.9f", float64(frame+offset)/rate) }
		k := play(t, patch, at(0)+" start a step;"+at(30)+" set a level=0.3;"+at(71)+" send a hit;"+at(200)+" stop a", 0.01)
		for offset, want := range map[int]float64{-1: 0, 0: 0.1, 29: 0.1, 30: 0.3, 70: 0.3, 71: 0.9, 72: 0.5, 118: 0.5, 119: 0.3} {
			near(t, fmt.Sprint("frame ", frame, "+", offset), k.left[frame+offset], want, 1e-6)
		}
		near(t, "the gate before the stop", k.right[frame+199], 0.5, 0)
		near(t, "the gate at the stop", k.right[frame+200], 0, 0)
	}
}

func TestAVoiceThatBlowsUpTakesNoOtherWithIt(t *testing.T) {
	const patch = `bus hall { out = input + input.comb(20ms) }
		event ring { param back = 0.5; bus hall; out = noise().comb(1ms, feedback: back) * 0.05 }
		event hole { param by = 1 smooth 0; bus hall; out = sine(300Hz) * 0.1 / by }
		event silly { var v = 1; on hit { v = 1 / (v - 1) } }`
	const healthy = "0 start a ring; 0 start b hole; 0 start c ring;"
	calm := play(t, patch, healthy, 1)
	k := play(t, patch, healthy+"0.1 start d ring back=3 gain=0; 0.2 start e hole by=0; 0.3 start f silly; 0.31 send f hit", 1)
	wantAlike(t, "the others", k.left, calm.left, 1e-6)
	if ended := k.of(control.Ended); len(ended) != 3 || k.r.Counters().NotFinite != 3 || strings.Count(k.log(control.Ended), "not finite") != 3 {
		t.Errorf("ended: %s", k.log(control.Ended))
	}
}

func TestABusThatBlowsUpIsClearedAndGoesOn(t *testing.T) {
	k := play(t, "bus b { param by = 1 smooth 0; out = (input / by).lowpass(5kHz) }\nevent hum { bus b; out = sine(300Hz) * 0.5 }",
		"0 start a hum; 0.1 set bus.b by=0; 0.2 set bus.b by=1", 0.4)
	near(t, "the peak", peak(k.left), 0.354, 0.03)
	near(t, "the level afterwards", rms(k.left[14400:]), 0.25, 0.005)
	if len(k.of(control.Error)) != 1 {
		t.Errorf("errors: %v", k.of(control.Error))
	}
}

func TestRenderingAllocatesNothing(t *testing.T) {
	s := wholeCorpus(3, 12)
	s.patch += `
		project { voices 40 }
		param weather = 0
		bus talk
		bus hall { param tone = 5kHz; duck under talk; out = input.lowpass(tone).comb(30ms) }
		snapshot dull fade 50ms { hall.tone = 500Hz }
		event tap { oneshot; limit 4 steal quietest; param pitch = 1; bus talk; send hall -6dB; out = sine(300Hz * pitch) * decay(start, 30ms) }
		event walker {
			param surface = "stone"
			distance 1..20
			level = lfo(9Hz)
			on step(force = 1, foot = "left") { after 3ms { emit heard(force, foot, surface, level) } }
			when level > weather { play tap(pitch: shuffle([1, 2, 3])) }
			every 7ms { if surface == "mud" { play tap(pitch: choose([1, 2]) * random(1, 2)) } }
			out = noise() * 0.01 * (surface == "mud")
		}`
	s.score += `0 start w walker; 0.02 set w surface=mud; 0.03 send w step 2 right; 0.04 set global weather=0.5; 0.05 move listener 3 0
		0.06 set snapshot.dull intensity=1; 0.07 pause bus.hall; 0.09 resume bus.hall; 0.1 move w 50 0; 0.15 move w 2 0; 0.16 send nobody step`
	s.configure = func(c *render.Config) { c.Drain, c.Limits.Notices = nil, 64 }
	k := open(t, s)
	var block [2 * render.Block]float32
	for _, patch := range []string{s.patch, strings.ReplaceAll(s.patch, "0.0", "0.00"), strings.ReplaceAll(s.patch, "hall", "cave")} {
		k.reload(patch)
		k.r.RequestCensus()
		warm := true
		if allocations := testing.AllocsPerRun(1, func() {
			for i := 0; i < 90 && !warm; i++ {
				k.r.Render(&block)
			}
			warm = false
		}); allocations != 0 {
			t.Errorf("%g allocations", allocations)
		}
	}
	if c := k.r.Counters(); c.Started < 150 || c.Stolen == 0 || c.LostNotices == 0 {
		t.Errorf("too little happened: %+v", c)
	}
}
