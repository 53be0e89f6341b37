package analysis_test

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
	"testing"

	"burble/engine/analysis"
)

func TestASineMeasuresAsTheorySays(t *testing.T) {
	for _, rate := range []int{44100, 48000, 32000} {
		song := analyze(t, newTapeAt(rate, 10).sine(0, 10, 997, 0.1).wav(1, 1), analysis.Options{})
		now := song.At(5)
		// BS.1770: a full-scale sine of 997 Hz in both channels is 0 LUFS.
		expectNear(t, "the integrated loudness", song.Loudness, -20, 0.15)
		expectNear(t, "the loudness", now.Loudness, -20, 0.1)
		expectNear(t, "the centroid", now.Centroid, 997, 5)
		expectNear(t, "the energy of mid", song.Bands[1].EnergyAt(5), -23, 0.35)
		if low, high := song.Bands[0].EnergyAt(5), song.Bands[2].EnergyAt(5); max(low, high) > -90 {
			t.Errorf("the other bands have %g and %g dB", low, high)
		}
		if want := [12]float32{11: 1}; now.Chroma != want { // B5 is 988 Hz
			t.Errorf("the chroma is %v", now.Chroma)
		}
		expectTimes(t, "onsets", song.Onsets, []float64{0}, 0.02, 0)
	}
}

func TestWhiteNoiseHasAFlatSpectrumAndNoKey(t *testing.T) {
	song := newTape(10).noise(0, 10, 0.1).analyze(t)
	expectNear(t, "the centroid", song.At(5).Centroid, rate/4, 300)
	expectNear(t, "the energy of high", song.Bands[2].EnergyAt(5), -20+10*math.Log10(16000.0/(rate/2)), 0.7)
	if song.Key != "" || song.Tonic != -1 || len(song.Segments) != 1 {
		t.Errorf("key %q, tonic %d, %d segments", song.Key, song.Tonic, len(song.Segments))
	}
	expectTimes(t, "onsets", song.Onsets, []float64{0}, 0.02, 0)
	for _, b := range song.Bands {
		expectTimes(t, "onsets of "+b.Name, b.Onsets, []float64{0}, 0.02, 2)
	}
}

func TestKeysAreFoundInAnyTuning(t *testing.T) {
	for want, c := range map[string]struct {
		chords [][]float64
		shift  float64
	}{
		"C major": {cMajor, 0}, "Eb major": {cMajor, 3}, "A major": {cMajor, -3.32},
		"F minor": {fMinor, 0}, "F# minor": {fMinor, 1.4}, "B minor": {fMinor, 6},
	} {
		var chords [][]float64
		for _, chord := range c.chords {
			chords = append(chords, []float64{chord[0] + c.shift, chord[1] + c.shift, chord[2] + c.shift})
		}
		tp := newTape(8)
		tp.play(tune{4, 0.5, chords, true}, 0, 8, steady(120))
		if song := tp.analyze(t); song.Key != want || song.Minor != strings.HasSuffix(want, "minor") {
			t.Errorf("got %q, want %q", song.Key, want)
		}
	}
}

func TestEachBandHearsItsOwnInstrument(t *testing.T) {
	tp, want := newTape(9), map[string][]float64{}
	for at := 0.2; at < 8; at += 0.9 {
		tp.kick(at, 0.5)
		tp.hat(at+0.3, 0.2)
		tp.note(at+0.6, 0.25, 74, 0.15)
		want["kick"], want["hats"], want["lead"] = append(want["kick"], at), append(want["hats"], at+0.3), append(want["lead"], at+0.6)
	}
	var options analysis.Options
	for _, text := range []string{"kick=40..120Hz", "hats=8kHz..16kHz", "lead=C5..B5"} {
		band, err := analysis.ParseBand(text)
		if err != nil {
			t.Fatal(err)
		}
		options.Bands = append(options.Bands, band)
	}
	song := analyze(t, tp.wav(), options)
	for _, b := range song.Bands {
		expectTimes(t, b.Name, b.Onsets, want[b.Name], 0.015, 0)
	}
	expectTimes(t, "all", song.Onsets, slices.Concat(want["kick"], want["hats"], want["lead"]), 0.012, 0)
}

func TestSensitivityAndStrengthFollowTheForce(t *testing.T) {
	tp := newTape(12).noise(0, 12, 0.01)
	for i := range 20 {
		tp.snare(1+0.5*float64(i), 0.8*math.Pow(0.8, float64(i)))
	}
	var overall, inBand []int
	for _, sensitivity := range []float64{0.3, 1, 2} {
		song := analyze(t, tp.wav(), analysis.Options{
			Sensitivity: sensitivity, Bands: []analysis.Band{{Name: "b", Low: 2000, High: 9000, Sensitivity: sensitivity}},
		})
		overall, inBand = append(overall, len(song.Onsets)), append(inBand, len(song.Bands[0].Onsets))
		strength := func(at float64) float32 { return song.Strengths[sort.SearchFloat64s(song.Onsets, at-0.02)] }
		if s := song.Strengths; len(s) != len(song.Onsets) || strength(1.5) <= strength(3.5) || strength(3.5) <= strength(5) || slices.Max(s) > 1 {
			t.Errorf("strengths %v should fall", s)
		}
	}
	for _, counts := range [][]int{overall, inBand} {
		if counts[0] >= counts[1] || counts[1] >= counts[2] {
			t.Errorf("the numbers of onsets, %v, should rise with the sensitivity", counts)
		}
	}
}

func TestVibratoAndEndingsAreNoOnsets(t *testing.T) {
	tp := newTape(6).sine(4, 1.003, 330, 0.3)
	for n := 1.0; n < 8; n++ {
		tp.add(0.5, 3, func(age float64) float64 {
			return 0.2 / n * math.Sin(n*(2*math.Pi*440*age+2*math.Sin(2*math.Pi*6*age)))
		})
	}
	song := tp.analyze(t)
	expectTimes(t, "onsets", song.Onsets, []float64{0.5, 4}, 0.015, 0)
	expectTimes(t, "onsets of mid", song.Bands[1].Onsets, []float64{0.5, 4}, 0.015, 0)
}

func TestSegmentsAndIntensity(t *testing.T) {
	tp := newTape(80)
	verse, bridge := tune{4, 0.5, cMajor, false}, tune{4, 0.5, fMinor, true}
	for i, tune := range []tune{verse, rock, verse, rock, bridge} {
		tp.play(tune, 16*float64(i), 16*float64(i+1), steady([]float64{120, 120, 120, 120, 135}[i]))
	}
	song, labels := tp.analyze(t), ""
	for i, s := range song.Segments {
		labels += s.Label
		expectNear(t, fmt.Sprint("the start of segment ", i), s.Start, 16*float64(i), 0.05)
		if i > 0 && s.Start != song.Segments[i-1].End || song.At(s.Start+1).Segment != i {
			t.Errorf("segment %d does not follow the one before", i)
		}
	}
	if labels != "ABABC" {
		t.Fatalf("got %+v, want ABABC", song.Segments)
	}
	calm, wild, last := song.Segments[2], song.Segments[3], song.Segments[4]
	expectNear(t, "the tempo of A", calm.BPM, 120, 0.3)
	expectNear(t, "the tempo of C", last.BPM, 135, 0.3)
	if calm.Energy+0.2 > wild.Energy || calm.Loudness >= wild.Loudness || last.End != 80 {
		t.Errorf("got %+v", song.Segments)
	}
	var early, before, during analysis.Moment // means over a bar
	for at := 0.0; at < 2; at += 0.1 {
		for start, sum := range map[float64]*analysis.Moment{34: &early, 45: &before, 54: &during} {
			now := song.At(start + at)
			sum.Intensity += now.Intensity / 20
			sum.IntensitySegment += now.IntensitySegment / 20
			sum.IntensityAhead += now.IntensityAhead / 20
		}
	}
	expectNear(t, "A against itself", early.IntensitySegment, 0.5, 0.1)
	expectNear(t, "B against itself", during.IntensitySegment, 0.5, 0.1)
	expectNear(t, "A against more of A", early.IntensityAhead, 0.5, 0.1)
	if before.IntensityAhead > 0.3 || early.Intensity+0.2 > during.Intensity {
		t.Errorf("early in A %+v, just before B %+v, in B %+v", early, before, during)
	}
}

func TestReadingASongDoesNotAllocate(t *testing.T) {
	tp := newTape(6)
	tp.play(rock, 0, 6, steady(120))
	song := tp.analyze(t)
	allocations := testing.AllocsPerRun(10, func() {
		for _, at := range []float64{-1, 0, 3.3, 6, 7, math.NaN(), math.Inf(1)} {
			song.BarOf(int(song.BeatAt(song.TimeOf(at))))
			now, inside := song.At(at), at >= 0 && at <= 6
			if (now.Segment == 0) != inside || (now.Loudness > -120) != inside || !inside && song.Bands[0].EnergyAt(at) != -120 {
				t.Errorf("at %g: %+v", at, now)
			}
		}
	})
	if allocations > 0 {
		t.Errorf("%g allocations", allocations)
	}
}
