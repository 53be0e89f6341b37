package render_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"burble/engine/internal/render"
)

const metronome = `event clock { param bpm = 120 smooth 0; tempo bpm; meter 4/4 }`

func TestATempoChangeLosesNoBeatAndStrandsNoMessage(t *testing.T) {
	perform(t, metronome, "0 start m clock; 0.75 at bar cue x; 1 set m bpm=60", nil).to(3.5).
		want(render.Beat, "0 0.0, 24000 0.1, 48000 0.2, 96000 0.3, 144000 1.0").
		want(render.Cued, "144000 x").want(render.Scheduled, "36000 x due 96000, 48000 x due 144000")
}

func TestMessagesWaitForTheirLine(t *testing.T) {
	g := perform(t, metronome, `0.001 start m clock; 0.1 at 1/8 play tick; 0.501 at beat play tick level=0.2
		0.6 at bar within 1.4 play tick; 0.601 at bar within 1.4 play tick level=0.3; 0.7 at end within 1 cue late
		0.8 at bar cue gone; 0.9 cancel gone; 1 at bar start a tick; 1.1 stop a`, nil).to(2.1)
	g.wantChanges("12048 1000, 12049 0, 24048 2000, 24049 0, 96048 3000, 96049 0").want(render.Cued, "")
	g.want(render.Dropped, "28800 tick too far off, 52800 tick cancelled").want(render.Lapsed, "33600 late too far off, 43200 gone cancelled")
	if c := g.r.Counters(); c.Waiting != 0 || c.UnknownIDs != 0 {
		t.Errorf("%+v", c)
	}
}

func TestWhichClockAMessageFollows(t *testing.T) {
	perform(t, metronome, `0.1 at bar cue alone; 2.1 start a clock; 2.2 start b clock bpm=60
		2.3 at beat cue newest; 2.3 at beat of a cue named; 2.3 at bar cue orphan; 3.3 stop b`, nil).to(7).
		want(render.Cued, "96000 alone, 124800 named, 153600 newest, 196800 orphan")
}

func TestAMessageOnALineGoesBeforeTheMusicThere(t *testing.T) {
	perform(t, twoLevels, "0 start m song; 0.1 at bar send m fight; 2.1 at end stop m", levels).to(7).want(render.Section, "0 calm, 96000 combat")
}

func TestAWaitOutlastsAPause(t *testing.T) {
	perform(t, metronome, "0 start m clock; 0.1 at bar cue x; 1 pause m; 1.9 at beat resume m", nil).to(4).
		want(render.Cued, "144000 x").want(render.Scheduled, "4800 x due 96000, 48240 x withdrawn, 91200 due 96000, 96240 x due 144000")
}

func TestPriorities(t *testing.T) {
	perform(t, metronome, `0 start m clock; 0.1 at bar within 2.5 priority 1 cue lapses; 0.2 at bar priority 1 cue waits
		0.3 at bar priority 2 cue wins; 0.4 at bar cue free; 6.1 at bar priority 2 cue first; 6.2 at bar priority 1 cue second; 6.3 cancel first`, nil).to(10.1).
		want(render.Cued, "96000 wins, 96000 free, 192000 waits, 384000 second").want(render.Lapsed, "14400 lapses outranked, 302400 first cancelled")
}

func TestHandlersWaitForTheirLine(t *testing.T) {
	perform(t, `event song {
			tempo 120
			on hit(level = 0) { play tick(level: level) at bar within 1.5s priority level }
			on ask(word = "") { at 2beats { emit said(word) } }
		}
		event late { oneshot; on start { at bar { emit late() } } }`,
		`0 start m song; 0.1 send m hit 0.1; 0.6 send m hit 0.2; 0.7 send m hit 0.3; 0.8 send m ask one; 0.9 play late
		2.1 send m ask two; 2.2 stop m`, nil).to(4).
		wantChanges("96000 3000, 96001 0").want(render.Dropped, "4800 tick too far off, 33600 tick outranked").
		want(render.Emitted, "48000 said one, 96000 late")
}

func TestForecastsComeEarlyAndAreCorrected(t *testing.T) {
	g := perform(t, metronome, "0 forecast 0.2 beats; 0 start m clock; 0.9 set m bpm=60; 2 stop m", nil).to(3)
	if got, want := g.told(render.Beat, true),
		"0 0.0 due 0, 14336 0.1 due 24000, 38336 0.2 due 48000, 43264 0.2 due 52800, 91136 0.3 due 100800, 96000 0.3 withdrawn"; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
	g = perform(t, twoLevels, "0 forecast 1 sections; 0 start m song; 1.2 send m fight; 1.4 send m relax; 1.6 send m fight", levels).to(3)
	if got, want := g.told(render.Section, true),
		"0 calm due 0, 57664 combat due 96000, 67264 combat withdrawn, 76864 combat due 96000"; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestThePositionNow(t *testing.T) {
	g := perform(t, twoLevels+"\n"+metronome, "0 start c clock bpm=90; 0 start m song; 2.1 send m fight", levels).to(2.6)
	g.r.RequestPieces()
	g.to(2.601)
	census, _ := g.r.Census()
	m := census.Pieces[1]
	if got := fmt.Sprint(len(census.Pieces), m.ID, m.Section, m.Next, m.Bar, m.Beat, m.Tempo, m.Leads, m.Key); got != "2mcalmcombat1 1 120 true C major" {
		t.Error(got)
	}
	near(t, "the fraction", m.Fraction, float64(census.Frame-120000)/24000, 1e-6)
}

func TestLimitsOfThePulse(t *testing.T) {
	g := perform(t, metronome, strings.Repeat("0 play clock;", render.MaxPieces+1)+strings.Repeat("0.1 at bar cue x;", render.MaxTimedOfOne+1), nil)
	g.until(2.1)
	if c := g.r.Counters(); c.Instances != render.MaxPieces || c.Dropped != 2 || c.Waiting != 0 {
		t.Errorf("%+v", c)
	}
}

// everything is a piece with every feature, in one of several versions.
func everything(version int) string {
	return fmt.Sprintf(`bus music
	event pad { param freq = A4; out = saw(freq) * adsr(gate, 5ms, 0s, 1, 50ms) * 0.02; on start { at 1/16 { play tick() } } }
	event song {
		bus music
		param bpm = 700 in 200..1500 smooth 100ms; param mood = 0 in 0..1
		tempo bpm; swing 0.5 + mood / 5; transpose round(mood * 3); scale if mood > 0.5 { "dorian" } else { "" }; chords "C | F G"
		%s
		track lead plays shuffle([pad, probe]) gain mood { out = input + input.delay(%dms) }
		track stems nearest [mood] fade 30ms { clip("low.wav") is [0]; clip("high.wav") is [0.5]; silence is [1] }
		section a %dbars then shuffle([a, b]) { lead: notes("G3 | C4,E4? [D4 E4]", pickup: 1beat, velocity: 1 - beat / 8); stems: clip("long.wav", tail: 20ms) }
		section b 1bar then if mood > 0.3 { a } else { b } { meter 7/8; lead: notes("C4 _ G4", loop: true) }
		section fill 2beats from b to a { stems: clip("low.wav", loop: true) }
		section z 1bar ending { tempo 300 }
		on go(name = "a", fade = 0s) { goto name at beat fade fade }
		on done { finish within 1s }
		on hit { play pad(freq: in_key(500Hz)) at bar within 1s priority 1; after 50ms { at end { emit late(section) } } }
		when beat == 1 { emit second(chord[0]) }
		every 3beats { play tick() }
		every beat { after 20ms { play tick() } }
	}`, [...]string{"", "meter 3/4; track extra; var v = random()", "section first 1bar then a"}[version%3], 10+version%2, 1+version%4) + probe
}

func randomScore(random *rand.Rand, seconds float64) string {
	var score strings.Builder
	for time := 0.0; time < seconds; time += random.Float64() * 0.03 {
		id := "mn"[random.IntN(2):][:1]
		messages := []string{
			"start ID song", "start ID song section=b", "send ID go a", "send ID go b 0.1", "send ID hit", "send ID hit", "cancel x", "at beat cue x",
			fmt.Sprint("set ID mood=", random.Float64()), fmt.Sprint("set ID bpm=", 200+random.IntN(1300)), "resume ID", "resume bus.music",
			[]string{"stop ID", "stop ID now", "send ID done", "pause ID", "pause bus.music"}[random.IntN(5)],
		}
		timing := []string{"", "", "", "at bar ", "at 1/8 priority 1 ", "at end within 0.2 "}[random.IntN(6)]
		message := strings.ReplaceAll(messages[random.IntN(len(messages))], "ID", id)
		if strings.HasPrefix(message, "at ") {
			timing = ""
		}
		fmt.Fprintf(&score, "%f %s%s\n", time, timing, message)
	}
	return score.String()
}

// Whatever is asked, each forecast comes true or is withdrawn, and nothing is left behind.
func TestRandomMessagesAndReloadsToMusic(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 4))
		g := &gig{take: open(t, setup{patch: everything(0), files: levels, score: "0 forecast 0.3\n" + randomScore(random, 4)})}
		for time := 0.3; time < 4; time += 0.3 {
			g.to(time).reload(everything(random.IntN(12)))
		}
		g.to(4.1).hub.Shared().Close()
		g.to(4.2)
		type key struct {
			kind      render.NoticeKind
			piece     uint64
			bar, beat int
		}
		open, beats := map[key]render.Frame{}, 0
		for _, n := range g.notices {
			k := key{n.Kind, n.Place.Piece, n.Place.Bar, n.Place.Beat}
			switch {
			case n.Kind == render.Failed:
				t.Errorf("seed %d: %s", seed, describe(&n))
			case n.Kind != render.Beat && n.Kind != render.Section || n.Frame > 4*rate:
			case n.Forecast && !n.Withdrawn:
				open[k] = n.Due
			case !n.Forecast && open[k] != n.Frame:
				t.Fatalf("seed %d: %s was due on %d", seed, describe(&n), open[k])
			default:
				delete(open, k)
				beats++
			}
		}
		for k, due := range open {
			if due < 3.9*rate {
				t.Errorf("seed %d: %+v was due on %d, and never came", seed, k, due)
			}
		}
		if c := g.r.Counters(); c.Instances != 0 || c.Waiting != 0 || c.NotFinite != 0 || beats < 20 {
			t.Errorf("seed %d: %d beats, %+v", seed, beats, c)
		}
	}
}

func TestAReloadCanAddAndRemoveMusic(t *testing.T) {
	const bare, scored = "event song { }", `event song { tempo 240; track t plays probe; section a 1bar { t: notes("A4 A5") } }`
	g := perform(t, bare, "0 start m song; 1.9 at end cue x", nil).to(1)
	g.reload(scored + probe)
	g.to(1.96).reload(bare + probe)
	g.to(3).want(render.Beat, "48000 0.0, 60000 0.1, 72000 0.2, 84000 0.3").want(render.Cued, "96000 x")
	g.wantLeft(map[int]float64{60000: 0.044, 80000: 0.088}, 1e-6).wantSilence(96000, toTheEnd)
	near(t, "instances", float64(g.r.Counters().Instances), 1, 0)
}

func TestMusicAllocatesNothing(t *testing.T) {
	k := open(t, setup{
		patch: everything(0), files: levels, score: "0 forecast 0.3\n" + randomScore(rand.New(rand.NewPCG(1, 1)), 4),
		configure: func(c *render.Config) { c.Drain = nil },
	})
	var block [2 * render.Block]float32
	for version := range 6 {
		k.reload(everything(version))
		k.r.RequestCensus()
		warm := true
		if allocations := testing.AllocsPerRun(1, func() {
			for i := 0; i < 500 && !warm; i++ {
				k.r.Render(&block)
			}
			warm = false
		}); allocations != 0 {
			t.Errorf("%g allocations", allocations)
		}
	}
	if c := k.r.Counters(); c.Started < 100 {
		t.Errorf("too little happened: %+v", c)
	}
}

func TestMusicIsTheSameForAnyNumberOfThreads(t *testing.T) {
	score := randomScore(rand.New(rand.NewPCG(2, 2)), 2)
	one := open(t, setup{patch: everything(0), files: levels, score: score}).until(2)
	three := open(t, setup{
		patch: everything(0), files: levels, score: "0 forecast 2\n" + score, configure: func(c *render.Config) { c.Threads = 3 },
	}).until(2)
	if wantAlike(t, "with three threads and a forecast", three.left, one.left, 0); peak(one.left) < 0.05 {
		t.Error("it is silent")
	}
}

func BenchmarkPiece(b *testing.B) {
	k := open(b, setup{patch: overworld, files: overworldFiles(), library: true, score: "0 forecast 0.1; 0 start m overworld size=2 enemies=5"})
	var block [2 * render.Block]float32
	for b.Loop() {
		k.r.Render(&block)
	}
}
