package music

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func twoClips() *Score {
	s := newScore()
	s.add("a", 2, nil, recorded(2*bar, false))
	s.add("b", 2, nil, recorded(2*bar, false))
	return s
}

func TestThenJoinsWithoutTouchingTails(t *testing.T) {
	s := twoClips()
	s.Sections[0].Then = then(1)
	play(t, s).until(5*bar).expect("on off fade section",
		"0 section a", "0 on clip0+0", "192000 section b", "192000 on clip1+0", "384000 on clip1+0")
}

func TestTailFadesIfAsked(t *testing.T) {
	s := twoClips()
	s.Sections[0].Then, s.Parts[0].Clip.Tail = then(1), 0.5
	play(t, s).until(3*bar).expect("off fade", "192000 fade clip0 to 0 in 24000", "216000 off clip0")
}

func TestGotoCutsOnItsLineAndStartsABar(t *testing.T) {
	r := play(t, twoClips()).until(30000)
	r.Goto(r.frame, 1, FromStart, EveryBeat, 0)
	if line := r.Line(EveryBar, r.frame); line != 48000 {
		t.Errorf("the next bar is at %d", line)
	}
	r.until(72001).expect("on off beat",
		"0 beat 0.0", "0 on clip0+0", "24000 beat 0.1", "48000 off clip0", "48000 beat 1.0", "48000 on clip1+0", "72000 beat 1.1")
}

func TestGotoOnALineThatWasJustPlayedRepeatsNoBeat(t *testing.T) {
	r := play(t, twoClips()).until(bar)
	r.Run(bar)
	r.Goto(bar, 1, FromStart, EveryBar, 0)
	r.until(bar + beat + 1)
	if got := r.told("beat section")[5:]; !slices.Equal(got, []string{"96000 beat 1.0", "96000 section b", "120000 beat 1.1"}) {
		t.Error(got)
	}
}

func TestFadeKeepsTheOldSectionGoingRound(t *testing.T) {
	s := twoClips()
	s.Parts[0] = written("C4 ~ ~ ~", 0)
	r := play(t, s).until(bar + 1)
	r.Goto(r.frame, 1, FromStart, EveryBar, 0.25)
	r.until(3*bar).expect("on off fade", "0 on 60", "24000 off 60",
		"192000 on 60", "192000 fade 60 to 0 in 12000", "192000 on clip1+0 level 0", "192000 fade clip1 to 1 in 12000", "204000 off 60")
}

func TestARequestTakenBackLeavesNoTrace(t *testing.T) {
	s := newScore()
	for _, name := range []string{"a", "b", "c"} {
		s.add(name, 1, among(Shuffled, 0, 1, 2), written("C4? D4? E4? F4?", 0))
	}
	plain, asked := play(t, s).until(20*bar), play(t, s)
	for n := range int64(20) {
		here := asked.until(n*bar + 100).section
		asked.Goto(asked.frame, (here+1)%3, FromStart, EveryBar, 1)
		asked.until(n*bar+200).Goto(asked.frame, (here+2)%3, FromStart, EveryBar, 1)
		asked.until(n*bar+300).Goto(asked.frame, here, FromStart, EveryBar, 1)
	}
	if asked.until(20 * bar); !slices.Equal(plain.log, asked.log) {
		t.Errorf("%v\ndiffers from\n%v", asked.log, plain.log)
	}
}

func TestSharedShuffleDealsEverySectionAndNeverRepeats(t *testing.T) {
	s := newScore()
	for _, name := range []string{"a", "b", "c", "d"} {
		s.add(name, 1, among(Shuffled, 0, 1, 2, 3))
	}
	s.SharedDecks[0] = true
	orders := map[string]bool{}
	for seed := range uint64(10) {
		path := newRig(t).start(s, Cue{Seed: seed}).until(41 * bar).path()
		if len(slices.Compact(slices.Clone(path))) != 41 {
			t.Fatalf("a section repeats in %v", path)
		}
		for deal := range slices.Chunk(path[:40], 4) {
			if orders[strings.Join(deal, "")] = true; strings.Join(slices.Sorted(slices.Values(deal)), "") != "abcd" {
				t.Fatalf("%v is no deal", deal)
			}
		}
	}
	if len(orders) < 20 {
		t.Errorf("only %d of 24 orders came", len(orders))
	}
}

func TestWeightedChoice(t *testing.T) {
	s, r := newScore(), newRig(t)
	choice := among(Weighted, 0, 1, 2)
	choice.Weights, r.numbers = []Expr{1, 2, 3}, map[Expr]float64{1: 3, 2: 1, 3: 0}
	for _, name := range []string{"a", "b", "c"} {
		s.add(name, 1, choice)
	}
	path := strings.Join(r.start(s, Cue{}).until(4000*bar).path(), "")
	if a := strings.Count(path, "a"); a < 2900 || a > 3100 || strings.Contains(path, "c") {
		t.Errorf("a came %d times in 4000, and c %d", a, strings.Count(path, "c"))
	}
}

func TestIndexedChoiceIsMadeAtTheJoin(t *testing.T) {
	s := twoClips()
	s.Sections[0].Then = among(Indexed, 0, 1)
	s.Sections[0].Then.Index = 1
	r := play(t, s).until(4 * bar)
	r.numbers[1] = 1
	r.until(5*bar).expect("section", "0 section a", "192000 section a", "384000 section b")
}

func TestTheTransitionThatNamesThePairIsTaken(t *testing.T) {
	s := twoClips()
	s.add("c", 1, nil)
	general := s.add("toB", 1, nil)
	general.Transition, general.To = true, []int{1}
	special := s.add("aToB", 1, nil)
	special.Transition, special.From, special.To = true, []int{0}, []int{1}
	r := play(t, s)
	for i, section := range []int{1, 1, 2, 2, 1} { // the second is asked for during the transition
		r.until(int64(i)*bar+1).Goto(r.frame, section, FromStart, EveryBar, 0)
	}
	r.until(8*bar).expect("section",
		"0 section a", "96000 section aToB", "192000 section b", "288000 section c", "480000 section toB", "576000 section b")
}

func TestPickups(t *testing.T) {
	s, clip := newScore(), recorded(bar, false)
	clip.Pickup = Quarter
	s.add("a", 2, nil)
	s.add("b", 1, then(0), written("G3 B3 | C4", Quarter), clip)
	ask := func(frame int64) *rig {
		r := play(t, s).until(frame)
		r.Goto(frame, 1, FromStart, EveryBar, 0)
		return r
	}
	ask(100).until(bar+1).expect("on", "72000 on 55", "72000 on clip1+0", "84000 on 59", "96000 on 60")
	ask(80000).until(bar+1).expect("on", "80000 on clip1+8000 level 0", "84000 on 59", "96000 on 60")

	r := ask(100).until(80000)
	r.Goto(r.frame, 0, FromStart, EveryBar, 0)
	r.until(3*bar).expect("on off", "72000 on 55", "72000 on clip1+0", "80000 off clip1", "80000 off 55")

	s.Sections[0].Then = then(1)
	play(t, s).until(2*bar).expect("on", "168000 on 55", "168000 on clip1+0", "180000 on 59")
	newRig(t).start(s, Cue{Section: 1}).until(1).expect("on", "0 on 60", "0 on clip1+24000")
}

func TestStartAndJumpAtABar(t *testing.T) {
	s := newScore()
	s.add("a", 1, nil)
	s.add("b", 4, nil, written("C4 | D4 | _ E4 | F4", 0), recorded(4*bar, false))
	newRig(t).start(s, Cue{Section: 1, Bar: 2}).until(2*beat+1).expect("on beat",
		"0 beat 2.0", "0 on 62", "0 on clip1+192000 level 0", "24000 beat 2.1", "48000 beat 2.2", "48000 on 64")

	r := play(t, s).until(1)
	r.Goto(1, 1, 3, EveryBar, 0)
	r.until(2*bar+1).expect("on", "96000 on 65", "96000 on clip1+288000 level 0", "192000 on 60", "192000 on clip1+0")
}

func TestGotoAtTheStartSkipsTheFirstSection(t *testing.T) {
	r := play(t, twoClips())
	r.Goto(0, 1, FromStart, EveryBar, 0)
	r.until(1).expect("on off section beat", "0 section b", "0 beat 0.0", "0 on clip1+0")
}

func TestFinishTakesTheLongestEndingThatFits(t *testing.T) {
	s := twoClips()
	for i, name := range []string{"short", "long"} {
		s.add(name, 1+2*i, then(Stop)).Ending = true
	}
	other := s.add("afterB", 2, then(Stop))
	other.Ending, other.From = true, []int{1}
	for _, c := range []struct {
		within float64
		want   []string
		end    int64
	}{
		{math.Inf(1), []string{"96000 section long"}, 4 * bar},
		{7.75, []string{"96000 section long"}, 4 * bar},
		{7.7, []string{"96000 section short"}, 2 * bar},
		{3, []string{"24000 section short"}, beat + bar},
		{1, []string{"12000 fade clip0 to 0 in 48000"}, 60000},
	} {
		r := play(t, s).until(12000)
		r.Finish(r.frame, EveryBar, c.within, 0)
		if r.until(c.end).expect("section fade", append([]string{"0 section a"}, c.want...)...); r.Done() {
			t.Errorf("within %v it is done early", c.within)
		}
		if !r.until(c.end+1).Done() || r.Next() != Never {
			t.Errorf("within %v it is not done on frame %d", c.within, c.end)
		}
	}
}

func TestShortMaterialPlaysOnceUnlessItLoops(t *testing.T) {
	s, looped := newScore(), written("D4 ~", 0)
	looped.Loop = true
	s.add("a", 2, then(1), written("C4 ~", 0), looped, recorded(bar, true), recorded(70000, true))
	s.add("b", 1, then(Stop), recorded(bar, true))
	play(t, s).until(9*bar).expect("on off fade", "0 on 60", "0 on 62", "0 on clip2+0", "0 on clip3+0", "48000 off 60", "48000 off 62",
		"96000 on 62", "144000 off 62", "192000 off clip3", "192000 fade clip2 to 0 in 0", "192000 off clip2",
		"192000 on clip4+0", "288000 off clip4") // only a loop that something joins is cut at its seam
}
