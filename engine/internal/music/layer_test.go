package music

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// moody has the stems of the language's own example. Its mood is expressions 1 to 3.
func moody() *Score {
	s := newScore()
	s.Parts = []Part{recorded(bar, true), recorded(3*beat, true)}
	s.Tracks[0] = Track{
		Stems: []Stem{{0, []float64{1, 0, 0}}, {1, []float64{0, 0.3, 1}}},
		Mood:  []Expr{1, 2, 3}, Grid: EveryBeat, Margin: DefaultMargin,
	}
	return s
}

func (r *rig) danger(x float64) *rig {
	r.numbers[1], r.numbers[3] = 1-x, x
	return r
}

func TestNearestSwitchesOnTheGridAndKeepsThePlayhead(t *testing.T) {
	r := newRig(t).danger(0).start(moody(), Cue{}).until(100).danger(1).until(200).danger(0) // taken back in time
	r.until(bar+1).danger(1).until(2*bar).expect("on off fade", "0 on clip0+0",
		"120000 fade clip0 to 0 in 4800", "120000 on clip1+48000 level 0", "120000 fade clip1 to 1 in 4800", "124800 off clip0")
}

func TestNearestDoesNotFlutter(t *testing.T) {
	r := newRig(t).danger(0).start(moody(), Cue{})
	for n := range int64(40) { // the stems are equally near at 0.5225
		r.danger(0.49 + 0.07*float64(n%2)).until((n + 1) * beat)
	}
	r.danger(0.6).until(41*beat).danger(0.49).until(50*beat).expect("on", "0 on clip0+0", "960000 on clip1+24000 level 0")
}

func TestNearestIsTheLeastSquaredDistance(t *testing.T) {
	stems := []Stem{{Mood: []float64{3, 0}}, {Mood: []float64{2, 2}}, {Mood: []float64{0, 2.9}}}
	if got := nearest(stems, []float64{0, 0}, -1, DefaultMargin); got != 1 { // the sum of the differences would pick 2
		t.Errorf("picked %d", got)
	}
}

func TestAFadingStemIsBroughtBack(t *testing.T) {
	s, r := moody(), newRig(t).danger(0)
	s.Tracks[0].Fade, r.numbers[4] = 4, 2
	r.start(s, Cue{}).until(1).danger(1).until(beat+1).danger(0).until(9*bar).expect("on off",
		"0 on clip0+0", "24000 on clip1+24000 level 0", "144000 off clip1")
}

func TestAStemOfNotesHandsOverOnTheLine(t *testing.T) {
	s := moody()
	s.Parts = []Part{written("C4 D4 E4 F4", 0), written("C5 _ E5 F5", 0)}
	s.Parts[0].Loop, s.Parts[1].Loop = true, true
	r := newRig(t).danger(0).start(s, Cue{}).until(1).danger(1)
	r.until(bar+1).expect("on", "0 on 60", "24000 on 72", "48000 on 76", "72000 on 77", "96000 on 72")
}

func TestALoopOfWholeBeatsStaysOnThem(t *testing.T) {
	s, r := newScore(), newRig(t)
	s.Tempo, r.numbers[1] = 1, 105
	s.Parts, s.Tracks[0].Stems = []Part{recorded(109714, true)}, []Stem{{}}
	s.Parts[0].LockLoop(rate, 105)
	starts := r.start(s, Cue{}).until(3600*rate + 1).told("on")
	if last := starts[len(starts)-1]; len(starts) != 1576 || last != "172800000 on clip0+0" || len(r.told("fade")) != 1575 {
		t.Errorf("%d rounds, the last %q", len(starts), last)
	}
}

func TestTranspositionAndScaleAreLive(t *testing.T) {
	s := newScore()
	s.Transpose, s.Scale, s.ScaleFault = 1, 2, "scale"
	s.add("a", 1, nil, written("E4 F#4 kick A4", 0))
	r := play(t, s).until(100)
	r.texts[2] = "Minor"
	r.until(30000).numbers[1] = 2
	r.until(50000).texts[2] = "sad"
	r.until(bar).expect("on retune fault", "0 on 64", "100 retune 64 to 63", "24000 on 66", "30000 retune 66 to 68",
		"48000 on 36", `50000 fault scale "sad" 0`, "72000 on 70")
}

func TestVelocityAndChance(t *testing.T) {
	s, r := newScore(), newRig(t)
	part := written("C4@0.5?0.25 D4", 0)
	part.Velocity, part.Chance, r.numbers[1], r.numbers[2] = 1, 2, 0.5, 0.8
	s.add("a", 1, nil, part)
	counts := map[string]int{}
	for _, e := range r.start(s, Cue{}).until(4000 * bar).log {
		counts[e.text]++
	}
	if c, d := counts["on 60 velocity 0.25"], counts["on 62 velocity 0.5"]; c < 720 || c > 880 || d < 3120 || d > 3280 {
		t.Errorf("in 4000 bars C came %d times and D %d, want about 800 and 3200", c, d)
	}
}

func TestHarmonyFollowsTheChords(t *testing.T) {
	s, r := newScore(), newRig(t)
	s.Key, _ = ParseKey("A minor")
	s.Transpose, r.numbers[1] = 1, -2
	s.add("a", 2, nil).Chords, _ = ParseChords([]string{"Am F/A | E7 ~"}, Whole)
	r.start(s, Cue{})
	for _, c := range []struct {
		frame int64
		want  [4]float64
	}{
		{1, [4]float64{67, 70, 74, 79}}, {2 * beat, [4]float64{67, 70, 74, 79}}, {2*beat + 1, [4]float64{63, 67, 70, 75}},
		{bar + 1, [4]float64{62, 66, 69, 72}}, {7 * beat, [4]float64{67, 70, 74, 79}}, {3*bar - 1, [4]float64{63, 67, 70, 75}},
	} {
		if h := r.until(c.frame - 1).Position(c.frame - 1).Harmony; h.Chord != c.want || h.Key().String() != "G minor" {
			t.Errorf("before frame %d: %v in %s, want %v", c.frame, h.Chord, h.Key(), c.want)
		}
	}
}

func TestReloadKeepsTheBarAndBeat(t *testing.T) {
	old, changed := newScore(), newScore()
	old.add("a", 1, then(1))
	old.add("b", 4, nil, written("C4 | D4 | E4 | F4", 0))
	changed.add("b", 4, nil, written("C5 | D5 G5 | E5 | F5", 0), recorded(4*bar, false))
	r := play(t, old).until(2*bar + 30000)
	r.log = nil
	r.Reload(r.frame, changed)
	r.until(3*bar+1).expect("on off beat section", "222000 off 62", "222000 on 74", "222000 on clip1+126000 level 0",
		"240000 off 74", "240000 beat 2.2", "240000 on 79", "264000 beat 2.3", "288000 off 79", "288000 beat 3.0", "288000 on 76")

	waltz := newScore()
	waltz.Meter = Meter{3, 4}
	waltz.add("other", 1, nil)
	r.until(3*bar + 30000).log = nil
	r.Reload(r.frame, waltz)
	r.until(4*bar).expect("beat section", "318000 section other", "336000 beat 3.2", "360000 beat 4.0")
}

func TestReloadOnABeatOfASectionThatHasGone(t *testing.T) {
	old, changed := twoClips(), newScore()
	changed.add("c", 4, nil)
	r := newRig(t).start(old, Cue{Section: 1}).until(beat)
	r.Reload(beat, changed)
	if r.marks = nil; len(r.until(beat+1).marks) != 2 || r.path()[0] != "c" || r.marks[1].Beat != 1 {
		t.Errorf("%+v", r.marks)
	}
}

// busy has every feature. Expressions 1 to 3 are its mood, and 4 and 5 its tempos.
func busy() *Score {
	s := moody()
	s.Tracks = append(s.Tracks, Track{})
	s.Tempo = 4
	s.Chords, _ = ParseChords([]string{"C G"}, Whole)
	clip := recorded(3*bar, false)
	clip.Track, clip.Pickup = 1, Quarter
	notes := written("G3 | C4,E4 [D4? E4]", Quarter)
	notes.Track = 1
	s.add("a", 2, among(Shuffled, 0, 1, 2), notes, clip)
	s.add("b", 1, nil, notes)
	s.Meter, s.Tempo = Meter{7, 8}, 5
	s.add("c", 1, among(Weighted, 0, 1), clip).Length += Quarter
	fill := s.add("fill", 1, nil, notes)
	fill.Transition, fill.From = true, []int{1}
	return s
}

func TestForecastsComeTrueWhateverIsAsked(t *testing.T) {
	grids := []Grid{{}, EveryBeat, EveryBar, grid("end"), grid("1/8"), grid("4bars")}
	for seed := range uint64(30) {
		random, r := rand.New(rand.NewPCG(seed, 0)), newRig(t)
		r.numbers[4], r.numbers[5] = 130, 171
		r.start(busy(), Cue{Seed: seed})
		for range 100 {
			switch random.IntN(5) {
			case 0:
				r.danger(random.Float64()).numbers[4] = 60 + 200*random.Float64()
			case 1:
				r.Reload(r.frame, busy())
			default:
				r.Goto(r.frame, random.IntN(3), random.IntN(3)-1, grids[random.IntN(len(grids))], float64(random.IntN(2)))
			}
			r.Poll(r.frame)
			until := r.frame + 1 + random.Int64N(3*bar)
			if random.IntN(3) == 0 {
				until = r.Line(EveryBeat, until)
			}
			before, foreseen, line := len(r.marks), r.Foresee(make([]Mark, 0, 200), until-1), r.Line(EveryBar, r.frame)
			came := r.until(until).marks[before:]
			for i := range min(len(came), len(foreseen)) {
				if foreseen[i] != came[i] {
					t.Fatalf("seed %d: foresaw %+v, but then came %+v", seed, foreseen[i], came[i])
				}
			}
			if len(foreseen) != len(came) {
				t.Fatalf("seed %d: foresaw %d marks, but %d came", seed, len(foreseen), len(came))
			}
			if i := slices.IndexFunc(came, func(m Mark) bool { return m.Beat == 0 && !m.IsSection }); i >= 0 && came[i].Frame != line {
				t.Fatalf("seed %d: the bar was due on %d, and came on %d", seed, line, came[i].Frame)
			}
		}
		checkCounting(t, r.marks)
		r.Finish(r.frame, EveryBar, 1, 0)
		if r.until(r.frame + 2*bar); !r.Done() || slices.ContainsFunc(r.voices, func(v namedVoice) bool { return v.name[0] != 'c' || v.name < "clip2" }) {
			t.Fatalf("seed %d: %v are left on", seed, r.voices)
		}
	}
}

// checkCounting holds that each beat is the next of its bar, or the first of the next bar.
func checkCounting(t *testing.T, marks []Mark) {
	beats := slices.DeleteFunc(slices.Clone(marks), func(m Mark) bool { return m.IsSection })
	for i, m := range beats[1:] {
		if last := beats[i]; m.Frame <= last.Frame || (m.Bar != last.Bar || m.Beat != last.Beat+1) && (m.Bar != last.Bar+1 || m.Beat != 0) {
			t.Fatalf("%+v follows %+v", m, last)
		}
	}
}

// idleStage does nothing, and gives every expression one value.
type idleStage struct{ value float64 }

func (s *idleStage) Number(Expr) float64                                    { return s.value }
func (*idleStage) Text(Expr) string                                         { return "dorian" }
func (*idleStage) StartNote(Voice, int, float64, float64, float64, float64) {}
func (*idleStage) Retune(Voice, float64)                                    {}
func (*idleStage) StartClip(Voice, int, int64, float64)                     {}
func (*idleStage) Fade(Voice, float64, int64)                               {}
func (*idleStage) Stop(Voice)                                               {}
func (*idleStage) Lead() float64                                            { return DefaultTempo }
func (*idleStage) Mark(Mark)                                                {}
func (*idleStage) Fault(string, string, float64)                            {}
func (*idleStage) Expect(int, int64)                                        {}

func TestPlayingAllocatesNothing(t *testing.T) {
	p, s, stage, marks := &Player{}, busy(), &idleStage{}, make([]Mark, 0, 16)
	s.Scale = 6
	allocations := testing.AllocsPerRun(3, func() {
		p.Start(s, stage, Cue{Rate: rate}, 0)
		for n := range 300 {
			frame := p.Next()
			if stage.value = float64(n % 200); n%20 == 0 {
				p.Goto(frame, n%3, FromStart, EveryBar, 0.5)
				p.Reload(frame, s)
			}
			p.Run(frame)
			p.Foresee(marks, p.Line(EveryBar, frame))
			p.Position(frame)
			p.Expect(stage)
		}
		p.Finish(p.Next(), EveryBar, 1, 0)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
