package rhythm

import (
	"math"
	"slices"
	"testing"

	"burble/engine/analysis/internal/compose"
	"burble/engine/analysis/internal/spectral"
)

func evenBeats(first, period float64, count int) (beats []float64) {
	for i := range count {
		beats = append(beats, first+period*float64(i))
	}
	return beats
}

// oddsOf is what a perfect network would say.
func oddsOf(beats []float64, seconds int) []float32 {
	odds := slices.Repeat([]float32{-6}, seconds*CueRate)
	for _, t := range beats {
		for row := max(int(t*CueRate)-2, 0); row < min(int(t*CueRate)+4, len(odds)); row++ {
			odds[row] = max(odds[row], float32(3-2*math.Pow(float64(row)-t*CueRate, 2)))
		}
	}
	return odds
}

func heard(beats []float64, seconds int) Odds {
	return Odds{oddsOf(beats, seconds), oddsOf(nil, seconds), make([]float32, seconds*CueRate)}
}

func fluxOf(onsets []float64, seconds int) []float32 {
	flux := make([]float32, seconds*spectral.FrameRate)
	for _, t := range onsets {
		flux[int(t*spectral.FrameRate)] = 1
	}
	return flux
}

func cluesOf(beats []float64, seconds int) []clue {
	return weigh(heard(beats, seconds), fluxOf(beats, seconds))
}

func expectBeats(t *testing.T, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d beats, want %d", len(got), len(want))
	}
	for i := range got {
		if math.Abs(got[i]-want[i]) > tolerance {
			t.Fatalf("beat %d is at %g, want %g", i, got[i], want[i])
		}
	}
}

func TestPiecesJoinWithoutASeam(t *testing.T) {
	for _, first := range []float64{0, 0.004, 0.3} {
		want := evenBeats(first, 0.5, 1400)
		got := trackPieces(t.Context(), cluesOf(want, 700), 45, 215)
		expectBeats(t, slices.DeleteFunc(got, func(t float64) bool { return t > 699.9 }), want, 0.011)
	}
}

func TestTheTempoCarriesOnThroughALongRest(t *testing.T) {
	want := evenBeats(0.2, 0.75, 80)
	expectBeats(t, track(cluesOf(slices.Concat(want[:20], want[60:]), 60), 45, 215), want, 0.1)
}

func TestASlipOntoTheOffBeatIsMended(t *testing.T) {
	slipped := slices.Concat(evenBeats(0, 0.5, 30), evenBeats(14.95, 0.45, 4), evenBeats(16.75, 0.5, 20), evenBeats(26.8, 0.55, 4), evenBeats(29, 0.5, 30))
	eighths := fluxOf(evenBeats(0, 0.25, 178), 45)
	expectBeats(t, mendSlips(slipped, heard(slipped, 45), eighths), evenBeats(0, 0.5, 88), 1e-9)

	startsOff := slices.Concat(evenBeats(0.25, 0.5, 20), evenBeats(10.2, 0.45, 4), evenBeats(12, 0.5, 60))
	expectBeats(t, mendSlips(startsOff, heard(startsOff, 45), eighths), evenBeats(0.5, 0.5, 83), 1e-9)

	// Here the music itself waits for half a beat, and has nothing on its off-beats.
	paused := slices.Concat(evenBeats(0, 0.5, 30), evenBeats(15.25, 0.5, 30))
	expectBeats(t, mendSlips(paused, heard(paused, 45), fluxOf(paused, 45)), paused, 0)
}

func TestBarsFollowAShortBarAndANewMeter(t *testing.T) {
	var want []float64
	beat := 1 // after a pick-up
	for _, length := range slices.Concat(slices.Repeat([]int{4}, 10), []int{2}, slices.Repeat([]int{4}, 8), slices.Repeat([]int{3}, 10)) {
		want, beat = append(want, float64(beat)/2), beat+length
	}
	g := Grid{Beats: evenBeats(0, 0.5, beat)}
	g.findBars(Odds{Beat: oddsOf(g.Beats, 60), Downbeat: oddsOf(want, 60)}, 0)
	expectBeats(t, g.Downbeats, want, 0)
	if g.Meter != 4 {
		t.Errorf("the meter is %d", g.Meter)
	}
}

// If the cues or the network's shape change and it is not trained anew, this fails.
func TestTheNetworkHearsSongsThatItNeverMet(t *testing.T) {
	const seconds = 16
	var found, all int
	for seed := range uint64(12) {
		song, extractor := compose.Random(1<<40+seed, seconds), spectral.NewExtractor(compose.Rate, seconds)
		extractor.Write(song.Samples, nil)
		odds, err := Listen(t.Context(), extractor.Finish())
		if err != nil {
			t.Fatal(err)
		}
		for i := 1; i < len(song.Beats); i++ {
			if all++; at(odds.Beat, song.Beats[i]) > max(0, at(odds.Beat, (song.Beats[i-1]+song.Beats[i])/2)) {
				found++
			}
		}
	}
	if found < all*3/4 || all < 200 {
		t.Errorf("%d of %d beats stand out", found, all)
	}
}
