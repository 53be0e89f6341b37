package music

import (
	"math"
	"testing"
)

// mute is a stage on which nothing sounds.
type mute struct {
	Stage
	marks []Mark
}

func (*mute) Lead() float64                        { return DefaultTempo }
func (*mute) StartClip(Voice, int, int64, float64) {}
func (*mute) Stop(Voice)                           {}
func (m *mute) Mark(mark Mark)                     { m.marks = append(m.marks, mark) }

// uneven has a pickup of two beats and then bars of 4, 2 and 3, and slows down. At 1000 frames a second
// its beats are on 100, 600 | 1100 1600 2100 2600 | 3100 3700 | 4300 5000 5700 | 6400.
func uneven(bar int) (*Player, *mute) {
	song := &Song{
		Frames: 9000, Meter: 4, Downbeats: []int{2, 6, 8, 11},
		Beats: []float64{0.1, 0.6, 1.1, 1.6, 2.1, 2.6, 3.1, 3.7, 4.3, 5, 5.7, 6.4},
	}
	score := &Score{Style: Style{Meter: CommonTime, Key: CMajor}, Song: &SongPart{}, Parts: []Part{{Clip: &Clip{Frames: math.MaxInt32}}}}
	p, stage := new(Player), new(mute)
	p.Start(score, stage, Cue{Rate: 1000, Bar: bar, SongCue: SongCue{Song: song}}, 0)
	return p, stage
}

func TestASongsBeatsAndBarsAreMarked(t *testing.T) {
	p, stage := uneven(0)
	foreseen := p.Foresee(make([]Mark, 0, 99), 20000)
	end := int64(0)
	for ; !p.Done(); p.Run(end) {
		end = p.Next()
	}
	want := [][4]int{ // frame, bar, beat, beats in the bar
		{100, -1, 2, 4}, {600, -1, 3, 4}, {1100, 0, 0, 4}, {1600, 0, 1, 4}, {2100, 0, 2, 4}, {2600, 0, 3, 4}, {3100, 1, 0, 2}, {3700, 1, 1, 2},
		{4300, 2, 0, 3}, {5000, 2, 1, 3}, {5700, 2, 2, 3}, {6400, 3, 0, 4}, {7100, 3, 1, 4}, {7800, 3, 2, 4}, {8500, 3, 3, 4},
	}
	if len(stage.marks) != len(want) || len(foreseen) != len(want) || end != 9000 {
		t.Fatalf("%d beats were foreseen and %d played, until frame %d", len(foreseen), len(stage.marks), end)
	}
	for i, m := range stage.marks {
		if got := [4]int{int(m.Frame), m.Bar, m.Beat, m.Meter.Beats}; got != want[i] || m != foreseen[i] {
			t.Errorf("beat %d is %v, foreseen as %v; want %v", i, m, foreseen[i], want[i])
		}
		if i > 0 && math.Abs(60000/stage.marks[i-1].Tempo-float64(m.Frame-stage.marks[i-1].Frame)) > 1e-6 {
			t.Errorf("a tempo of %v does not lead to beat %d", stage.marks[i-1].Tempo, i)
		}
	}
}

func TestLinesInASong(t *testing.T) {
	p, _ := uneven(0)
	for grid, lines := range map[string]map[int64]int64{
		"beat":  {0: 100, 100: 100, 101: 600, 4301: 5000},
		"bar":   {0: 1100, 3100: 3100, 3101: 4300, 4301: 6400},
		"2bars": {0: 1100, 1101: 4300, 4301: 9200},
		"1/8":   {101: 350, 4301: 4650},
		"1/2":   {3101: 4300, 4301: 5700, 5701: 6400},
		"end":   {0: 9000},
	} {
		g, _ := ParseGrid(grid)
		for from, want := range lines {
			if got := p.Line(g, from); got != want {
				t.Errorf("the line of %s from %d is %d, want %d", grid, from, got, want)
			}
		}
	}
	if at := p.Position(4475); at.Bar != 2 || at.Beat != 0 || math.Abs(at.Fraction-0.25) > 1e-6 {
		t.Errorf("frame 4475 is at %+v", at)
	}
	if p, _ = uneven(2); p.SongFrame() != -4300 || p.Line(EveryBar, 1) != 2100 {
		t.Errorf("from bar 2, the song's start lies on %d and its next bar on %d", p.SongFrame(), p.Line(EveryBar, 1))
	}
}
