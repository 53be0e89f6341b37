package sdk

import (
	"math"
	"testing"
	"time"
)

func TestTheClockGoesByWhatIsHeard(t *testing.T) {
	zero := time.Unix(1000, 0)
	at := func(ms int) time.Time { return zero.Add(time.Duration(ms) * time.Millisecond) }
	var k clock
	beat := func(ms, bar, beat int, tempo float64, meter int) {
		k.add(fix{Position{Piece: 1, Bar: bar, Beat: beat, Tempo: tempo, BeatsPerBar: meter, BeatUnit: 4}, at(ms), int64(ms)}, at(ms-100))
	}
	reads := func(ms int, beats float64, bar, beat int) {
		t.Helper()
		if p, _ := k.read(at(ms)); math.Abs(p.Beats-beats) > 1e-9 || p.Bar != bar || p.Beat != beat {
			t.Errorf("at %d ms it reads %+v, want %v beats, at %d:%d", ms, p, beats, bar, beat)
		}
	}
	beat(0, 0, 0, 120, 4)
	reads(-50, 0, 0, 0) // the first beat is still on its way to the ear
	reads(250, 0.5, 0, 0)
	beat(500, 0, 1, 60, 4)
	reads(450, 0.9, 0, 0) // and so is the new tempo
	reads(1000, 1.5, 0, 1)
	beat(1500, 1, 0, 60, 3) // a goto cuts the bar short
	reads(2000, 2.5, 1, 0)
	beat(500, 0, 1, 60, 4) // news that was overtaken
	reads(4520, 5.02, 2, 0)
	beat(4540, 2, 0, 60, 3) // the daemon has lost 40 ms
	reads(4550, 5.02, 2, 0)
	reads(4640, 5.1, 2, 0)
	beat(9540, 3, 0, 60, 3) // and now two whole beats
	reads(9540, 8, 3, 0)
}
