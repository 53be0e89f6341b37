package music

import (
	"math"
	"math/rand/v2"
	"testing"
)

func clocked(t *testing.T, tempo float64) *rig {
	s, r := newScore(), newRig(t)
	s.Tempo, s.TempoFault, r.numbers[1] = 1, "tempo", tempo
	return r.start(s, Cue{})
}

func TestNoDriftInADay(t *testing.T) {
	r := clocked(t, 130).until(24 * 3600 * rate)
	if len(r.marks) != 24*60*130 || r.marks[7800].Frame != 172_800_000 {
		t.Fatalf("%d beats, and beat 7800 on frame %d", len(r.marks), r.marks[7800].Frame)
	}
	for n, m := range r.marks {
		if want := (int64(n)*60*rate*2 + 130) / 260; m.Frame != want || m.Bar != n/4 || m.Beat != n%4 {
			t.Fatalf("beat %d is %+v, want frame %d", n, m, want)
		}
	}
}

func TestTempoChangeMovesWhatWaits(t *testing.T) {
	r := clocked(t, 120).until(36000)
	if line := r.Line(EveryBar, r.frame); line != 96000 {
		t.Errorf("the bar is at %d", line)
	}
	before := r.until(48000).Revision()
	r.numbers[1] = 60
	if r.until(48001); r.Line(EveryBar, r.frame) != 144000 || r.Revision() == before {
		t.Errorf("after the change the bar is at %d", r.Line(EveryBar, r.frame))
	}
	r.until(168000).expect("beat", "0 beat 0.0", "24000 beat 0.1", "48000 beat 0.2", "96000 beat 0.3", "144000 beat 1.0")
}

func TestBeatsFollowTheIntegralOfAnyTempo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	r, beats := clocked(t, 120), 0.0
	for range 20000 {
		tempo, frames, before := 20+random.Float64()*600, 1+random.Int64N(3000), len(r.marks)
		if random.IntN(4) == 0 {
			frames = max(1, r.Next()-r.frame) // so that the next change is on a beat's own frame
		}
		from, perFrame := r.frame, tempo/60/rate
		r.numbers[1] = tempo
		r.until(from + frames)
		for n := before; n < len(r.marks); n++ {
			m := r.marks[n]
			if off := beats + float64(m.Frame-from)*perFrame - float64(n); math.Abs(off) > 620.0/60/rate || m.Bar*4+m.Beat != n {
				t.Fatalf("beat %d is %+v, which is %g beats off", n, m, off)
			}
		}
		beats += float64(frames) * perFrame
	}
	if math.Abs(float64(len(r.marks))-beats) > 1 {
		t.Errorf("%d beats, want %g", len(r.marks), beats)
	}
}

func TestBadTempoIsReportedOnceAndIgnored(t *testing.T) {
	for _, bad := range []float64{0, -5, math.NaN()} {
		r := clocked(t, 60).until(100)
		r.numbers[1] = bad
		r.until(1000).until(2*rate+1).expect("beat", "0 beat 0.0", "48000 beat 0.1", "96000 beat 0.2")
		if faults := r.told("fault"); len(faults) != 1 {
			t.Errorf("a tempo of %v gave %q", bad, faults)
		}
	}
	clocked(t, 0).until(beat+1).expect("beat fault", `0 fault tempo "" 0`, "0 beat 0.0", "24000 beat 0.1")
}

func TestGridLines(t *testing.T) {
	s := newScore()
	s.add("a", 2, nil)
	for _, c := range []struct {
		grid        string
		frame, want int64
	}{
		{"now", 777, 777}, {"beat", 0, 0}, {"beat", 1, beat}, {"Beat", beat, beat}, {"bar", bar, bar}, {"bar", bar + 1, 2 * bar},
		{"end", 0, 2 * bar}, {"end", 2 * bar, 2 * bar}, {"end", 2*bar + 1, 4 * bar}, {"1/8", 1, beat / 2}, {"1/16", 6001, 12000},
		{"1/12", 8001, 16000}, {"3/8", 3*beat + 1, bar}, {"2beats", 1, 2 * beat}, {"0.5beats", 1, beat / 2},
		{"4bars", 1, 4 * bar}, {"4bars", 4*bar + 1, 8 * bar}, {"3bars", 2*bar + 1, 3 * bar}, {"1bar", 5, bar},
	} {
		if got := play(t, s).until(c.frame).Line(grid(c.grid), c.frame); got != c.want {
			t.Errorf("%s from %d is at %d, want %d", c.grid, c.frame, got, c.want)
		}
		if g := grid(c.grid); grid(g.String()) != g {
			t.Errorf("%s prints as %s", c.grid, g)
		}
	}
	for _, bad := range []string{"", "bars", "0/8", "1/0", "4", "2s", "0bars", "-1beat", "1e9bars", "1/8/2"} {
		if _, err := ParseGrid(bad); err == nil {
			t.Errorf("%q was taken for a grid", bad)
		}
	}
}

func TestAMessageOnARoundedLineTakesIt(t *testing.T) {
	for n := int64(1); n < 60; n++ {
		line := (n*60*rate*2 + 130) / 260
		r := clocked(t, 130).until(line)
		r.numbers[1] = 900 // even if the tempo changes on that frame
		if r.Poll(line); r.Line(EveryBeat, line) != line {
			t.Fatalf("beat %d on frame %d: the line is at %d", n, line, r.Line(EveryBeat, line))
		}
	}
}

func TestSectionsHaveTheirOwnMeterAndTempo(t *testing.T) {
	s, r := newScore(), newRig(t)
	s.Meter = Meter{3, 8}
	s.add("a", 1, then(1))
	s.Meter, s.Tempo, r.numbers[1] = Meter{2, 4}, 1, 60
	s.add("b", 1, nil)
	r.start(s, Cue{}).until(140000).expect("beat",
		"0 beat 0.0", "12000 beat 0.1", "24000 beat 0.2", "36000 beat 1.0", "84000 beat 1.1", "132000 beat 2.0")
}

func TestSwing(t *testing.T) {
	s, r := newScore(), newRig(t)
	s.Swing, s.SwingStep, r.numbers[1] = 1, Quarter/2, 2.0/3
	s.add("a", 1, nil, written("[C4 D4] [E4 ~] ~ ~", 0))
	r.start(s, Cue{}).until(13000)
	if line := r.Line(grid("1/8"), 13000); line != 16000 {
		t.Errorf("the swung eighth is at %d", line)
	}
	r.until(bar).expect("on off", "0 on 60", "16000 off 60", "16000 on 62", "24000 off 62", "24000 on 64", "40000 off 64")
}
