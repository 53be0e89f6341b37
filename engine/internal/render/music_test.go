package render_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"burble/engine/internal/render"
)

func TestAChangeOfSectionNeitherClicksNorSlips(t *testing.T) {
	sine := tone(rate, 110.0625)
	g := perform(t, `event song { tempo 120; meter 4/4; track t; section one 2bars then two { t: clip("a.wav") }; section two 2bars { t: clip("b.wav") } }`,
		"0.01 start m song", map[string][]byte{
			"a.wav": floatWAV(rate, 2, 4*rate, sine),
			"b.wav": floatWAV(rate, 2, 4*rate, func(frame, _ int) float64 { return sine(frame+4*rate, 0) }),
		}).to(8).want(render.Section, "480 one, 192480 two").want(render.Started, "480")
	for frame := 480; frame < 8*rate; frame++ {
		if want := sine(frame-480, 0); math.Abs(float64(g.right[frame])-want) > 1e-6 {
			t.Fatalf("frame %d is %g, want %g", frame, g.right[frame], want)
		}
	}
}

func TestNotesStartAndEndOnTheirFrames(t *testing.T) {
	g := perform(t, `event song { tempo 130; track t plays probe; section a 1bar { t: notes("A4 [A5@0.5 ~] A3,A4 _") } }`, "0.001 start m song", nil)
	g.to(2).wantChanges("48 440, 22202 880, 33279 0, 44356 660, 88663 440")
	near(t, "the velocity", g.right[22202], 0.05, 1e-6)
}

func TestTracksHaveGainsAndEffectsAndStayInPhase(t *testing.T) {
	perform(t, `event song {
		param up = 0
		track a gain up { out = input * 0.5 }
		section s 1bar { a: clip("count.wav") }
		out = input * 2
	}`, "0 start m song gain=0.5; 3 set m up=1", map[string][]byte{"count.wav": counting(2*rate, 1)}).
		to(4.5).wantLeft(map[int]float64{143000: 0, 150000: 0.027, 200000: 0.004}, 1e-6)
}

const twoLevels = `event song {
	tempo 120
	track t
	section calm 2bars { t: clip("low.wav") }
	section combat 2bars { t: clip("high.wav") }
	section last 1bar ending { t: clip("long.wav") }
	on fight(time = 0s) { goto combat at bar fade time }
	on relax { goto calm at bar }
	on jump(name = "") { goto name at beat }
	on done { finish within 5s }
}`

var levels = map[string][]byte{"low.wav": flat(0.1, 4*rate), "high.wav": flat(0.2, 4*rate), "long.wav": flat(0.05, 3*rate)}

func TestGoto(t *testing.T) {
	perform(t, twoLevels, "0 start m song; 0.5 send m fight", levels).to(3).
		want(render.Section, "0 calm, 96000 combat").wantLeft(map[int]float64{95999: 0.1, 96000: 0.3, 96120: 0.25, 96240: 0.2}, 1e-3)
	perform(t, twoLevels, "0 start m song; 2 send m fight; 2.1 send m jump nowhere", levels).to(3).
		want(render.Section, "0 calm, 96000 combat").want(render.Failed, "100800 a.burble:9:23: unknown section nowhere")

	g := perform(t, twoLevels, "0.001 start m song; 0.5 send m fight 1", levels).to(3.5)
	g.wantLeft(map[int]float64{96047: 0.1, 120048: 0.3 * math.Sqrt(0.5), 144048: 0.2, 150000: 0.2}, 1e-3)
	near(t, "the largest step", largestStep(g.left[100:]), 0, 1e-4)

	plain := perform(t, twoLevels, "0 start m song", levels).to(5)
	takenBack := perform(t, twoLevels, "0 start m song; 0.5 send m fight 1; 1.9 send m relax", levels).to(5).want(render.Section, "0 calm")
	wantAlike(t, "after a request that was taken back", takenBack.left, plain.left, 0)
}

func TestAnEndingRingsOutAndEndsTheInstance(t *testing.T) {
	g := perform(t, twoLevels, "0 start m song; 0.5 send m done", levels).to(6).want(render.Section, "0 calm, 96000 last")
	g.wantLeft(map[int]float64{239999: 0.05, 240010: 0}, 1e-6).wantOneEnd(240000, 240600)
	if beats := g.told(render.Beat, false); !strings.HasSuffix(beats, "168000 1.3") || !strings.HasSuffix(g.told(render.Ended, false), "song finished") {
		t.Error(beats, g.told(render.Ended, false))
	}
}

func TestStoppingAPiece(t *testing.T) {
	song := func(more string) string {
		return `event pad { param freq = A4; out = [0.1, 0] * adsr(gate, 0s, 0s, 1, 200ms) }
			event song { track t plays pad; section a 1bar { t: notes("C4") }; section z 1bar ending { t: clip("high.wav", tail: 0s) }; ` + more + ` }`
	}
	for _, c := range []struct {
		more, stop string
		heard, end int64
	}{
		{"", "stop m", 49000, 64000},
		{"", "stop m now", 48100, 48240},
		{"out = input * adsr(gate, 0s, 0s, 1, 3s)", "stop m", 110000, 290000},
		{"on stop { finish }", "stop m", 190000, 193000},
	} {
		g := perform(t, song(c.more), "0 start m song; 1 "+c.stop, levels).to(6.5)
		if g.wantOneEnd(c.heard, c.end); g.left[c.heard] < 1e-4 {
			t.Errorf("%q: silent on frame %d", c.more, c.heard)
		}
		if g.wantSilence(int(c.end), toTheEnd); g.r.Counters().Instances != 0 {
			t.Errorf("%q: %+v", c.more, g.r.Counters())
		}
	}
}

func TestASavedGame(t *testing.T) {
	perform(t, `event song { track t; section a 1bar; section b 4bars { t: clip("count.wav") } }`,
		"0 start m song section=b bar=2; 1 set m section=b bar=1", map[string][]byte{"count.wav": counting(8*rate, 1)}).to(2.1).
		want(render.Beat, "0 2.0, 24000 2.1, 48000 2.2, 72000 2.3, 96000 3.0").wantLeft(map[int]float64{1000: 0.193, 97000: 0.097}, 1e-6)
}

func TestMoodsSwitchOnTheBeatAndKeepThePlayhead(t *testing.T) {
	g := perform(t, `event song {
		param danger = 0
		track brass nearest [1 - danger, 0, danger] at beat fade 200ms { clip("up.wav") is [1, 0, 0]; clip("down.wav") is [0, 0.3, 1] }
	}`, "0 start m song; 2.1 set m danger=1", map[string][]byte{"up.wav": counting(2*rate, 1), "down.wav": counting(rate, -1)})
	g.to(3.5).wantLeft(map[int]float64{119999: 0.023999, 124800: 0, 130000: -0.034, 150000: -0.006}, 2e-5)
}

func TestALoopThatIsHeldToTheBeatIsSeamless(t *testing.T) {
	const frames = 27429 // a beat at 105 is 27428.57
	g := perform(t, `event song { tempo 105; track t { clip("loop.wav") } }`, "0 start m song",
		map[string][]byte{"loop.wav": floatWAV(rate, 2, frames, tone(frames, 20))}).to(12.1)
	near(t, "the largest step", largestStep(g.left), 0, 2*0.5*2*math.Pi*20/frames+1e-5)
	near(t, "the start of round 21", g.left[576000+100], tone(frames, 20)(100, 0), 1e-6)
}

func TestBarsThatAreNoWholeNumberOfFramesJoinWithoutAClick(t *testing.T) {
	for _, frames := range []int{27428, 27429} {
		for _, body := range []string{`section a 1beat { t: clip("a.wav") }`, `track u { clip("a.wav", length: 1beat) }`} {
			g := perform(t, "event song { tempo 105; track t; "+body+" }", "0 start m song", map[string][]byte{"a.wav": flat(0.5, frames)})
			near(t, fmt.Sprint(frames, " frames in ", body), largestStep(g.to(4.1).left), 0, 1e-6)
		}
	}
}

func TestPauseResumesOnTheSameSample(t *testing.T) {
	const song = `bus music
		event song { bus music; tempo 130; track t plays probe; section a 1bar { t: notes("A4 A5 A3 ~"); t: clip("count.wav") } }`
	files := map[string][]byte{"count.wav": counting(rate, 1)}
	straight := perform(t, song, "0 start m song", files).to(3)
	for _, id := range []string{"m", "bus.music"} {
		g := perform(t, song, fmt.Sprintf("0 start m song; 0.6 pause %s; 1.6 resume %[1]s", id), files).to(4)
		g.wantSilence(29100, 76800)
		wantAlike(t, id, g.left[77400:], straight.left[77400-rate:], 1e-6)
		if beats := g.told(render.Beat, false); !strings.HasPrefix(beats, "0 0.0, 22154 0.1, 92308 0.2,") {
			t.Error(beats)
		}
	}
}

func TestLiveTranspositionScaleAndInstrument(t *testing.T) {
	perform(t, `event half { param freq = A4; out = [freq / 20kHz, 0] * gate }
	event song {
		param shift = 0; param mode = ""; param which = 0
		key "A major"; transpose shift; scale mode
		track t plays [probe, half][which]
		section a 1bar { t: notes("A4 _ C#5 A4") }
	}`, "0 start m song; 0.25 set m shift=12; 0.9 set m mode=minor; 1.1 set m which=1 mode=sad", nil).to(1.9).
		wantChanges("0 440, 12000 880, 48000 1047, 72000 440").want(render.Failed, "52800 a.burble:4:35: unknown scale sad")
}

func TestPatchesReadTheKeyAndChord(t *testing.T) {
	g := perform(t, `event song { tempo 120; key "A minor"; chords "Am | F"; section a 2bars then b; section b 1bar { key "D major"; chords "G" } }
		event reader {
			on ask { at bar { emit heard(section, bar, key, chord[1], in_key(460Hz), in_chord(1kHz)) } }
			when beat == 3 { emit last() }
			out = [in_chord(400Hz) / 10kHz, 0]
		}`, "0 start m song; 0 start r reader; 0 send r ask; 1 send r ask; 3 send r ask", nil).to(4.2)
	g.want(render.Emitted, "0 heard a 0 440 523.25 440 1046.5, 72000 last, 96000 heard a 1 440 440 440 1046.5, 168000 last, 192000 heard b 2 293.66 493.88 440 987.77")
	g.wantLeft(map[int]float64{95000: 0.044, 191000: 0.044, 192200: 0.0392}, 1e-5)
}

func TestWhoFollowsWhom(t *testing.T) {
	const patch = `event slow { tempo 60; meter 3/4; on ask { play asker() } }
		event fast { tempo 240 }
		event asker { oneshot; on start { emit lengths(1beat, 1bar) } }
		event tune { track t plays probe; section a 1bar { t: notes("A4 ~") } }`
	perform(t, patch, "0 play asker; 1 start a slow; 1 play asker; 2 start b fast; 2 play asker; 3 send a ask; 4 stop b; 4 play asker", nil).to(5).
		want(render.Emitted, "0 lengths 0.5 2, 48000 lengths 1 3, 96000 lengths 0.25 1, 144000 lengths 1 3, 192000 lengths 1 3")
	perform(t, patch, "0 start b fast; 0 start t tune; 1.25 stop b", nil).to(2).wantChanges("0 440, 24000 0, 48000 440, 84000 0")
}

func TestAGlidingTempo(t *testing.T) {
	// From 60 to 180 in 2 s, the beats so far are t + t²/2.
	for _, tempo := range []string{"tempo min(60 + 60 * (age / 1s), 180)", "var bpm = 60; tempo bpm; on start { bpm = 180 over 2s }"} {
		beat := 0.0
		for _, n := range perform(t, "event song { "+tempo+" }", "0 start m song", nil).to(1.9).notices[1:] {
			near(t, fmt.Sprint(tempo, ": beat ", beat), float64(n.Frame), (math.Sqrt(1+2*beat)-1)*rate, render.Block/2)
			beat++
		}
		near(t, "the number of beats", beat, 4, 0)
	}
}

func TestEveryKeepsToTheBeat(t *testing.T) {
	perform(t, `event song { param bpm = 120; var base = random(1, 1); tempo bpm * base; every 2beats { emit two() } }`,
		"0 start m song; 1.25 set m bpm=60; 3.5 set m bpm=0", nil).to(5).
		want(render.Emitted, "48000 two, 132000 two, 228000 two").
		want(render.Failed, "168000 a.burble:1:56: the tempo must be above 0, so the last one is kept 0")
}

func TestNotesAreStolenOnlyByNotes(t *testing.T) {
	perform(t, `event mono { limit 1; param freq = A4; out = [freq / 10kHz, 0] * gate }
		event song { track t plays mono; section a 1bar { t: notes("A4 [_,A5]") } }`, "0 start m song; 0.5 play mono", nil).
		to(1.5).want(render.Dropped, "24000 mono limit").wantLeft(map[int]float64{47999: 0.044, 49000: 0.088}, 1e-6)
}

func TestMusicIsNeverVirtual(t *testing.T) {
	g := perform(t, `project { voices 2 }
		event loud { priority 9; out = [0, 0.01] }
		event song { track t plays probe; section a 1bar { t: notes("A4,A5 A3") } }`, "0 play loud; 0 play loud; 0 play loud; 0 start m song gain=0.5", nil)
	g.to(1.5).wantChanges("0 660, 48000 110")
}

func TestSectionsThatChaseEachOtherDoNotHang(t *testing.T) {
	g := perform(t, `event song { section a 1bar; section b 1bar; when section == "a" { goto b }; when section == "b" { goto a } }`, "0 start m song", nil)
	if g.to(0.01); len(g.notices) > 1000 {
		t.Errorf("%d notices", len(g.notices))
	}
}

func TestReloadKeepsTheBarAndBeat(t *testing.T) {
	song := func(notes, more string) string {
		return `event song { tempo 120; track t plays probe; track c; section a 2bars { t: notes("` + notes + `"); c: clip("count.wav") }` + "\n" + more + "}"
	}
	files := map[string][]byte{"count.wav": counting(4*rate, 1)}
	for _, more := range []string{"", "param extra = 1; section b 1bar; out = input.onepole(20kHz) * 0 + input"} {
		g := perform(t, song("A4 | A4", ""), "0 start m song", files).to(2.2)
		g.reload(song("A3 | A3 A5", more) + probe)
		from := perform(t, song("A3 | A3 A5", more), "0 start m song", files).to(5)
		g.to(5).want(render.Beat, from.told(render.Beat, false)).want(render.Section, "0 a")
		wantAlike(t, "after the reload", g.left[107000:], from.left[107000:], 1e-6)
	}

	straight, g := perform(t, song("A4 | A5", ""), "0 start m song", files).to(3), perform(t, song("A4 | A5", ""), "0 start m song", files).to(1)
	g.reload("\n\n" + song("A4 | A5", "on hit { emit hit() }") + probe)
	wantAlike(t, "with the same score", g.to(3).left, straight.left, 1e-6)
}
