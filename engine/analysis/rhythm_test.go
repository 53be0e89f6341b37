package analysis_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"burble/engine/analysis"
)

func TestBeatsAndBars(t *testing.T) {
	for name, c := range map[string]struct {
		tune tune
		bpm  func(float64) float64
	}{
		"steady":      {rock, steady(123)},
		"slow":        {rock, steady(62)},
		"fast":        {rock, steady(176)},
		"swung":       {tune{4, 2.0 / 3, cMajor, true}, steady(132)},
		"waltz":       {tune{3, 0.5, fMinor, true}, steady(144)},
		"slow waltz":  {tune{3, 0.5, fMinor, false}, steady(84)},
		"five":        {tune{5, 0.5, cMajor, false}, steady(140)},
		"speeding up": {rock, func(s float64) float64 { return 90 + 2*s }},
		"rubato":      {tune{4, 0.5, cMajor, false}, func(s float64) float64 { return 100 + 10*math.Sin(s*0.7) }},
		"new tempo":   {rock, func(s float64) float64 { return 100 + 40*math.Floor(s/12) }},
	} {
		t.Run(name, func(t *testing.T) {
			tp := newTape(24)
			beats, downbeats := tp.play(c.tune, 0.37, 23, c.bpm)
			song := tp.analyze(t)
			expectTimes(t, "beats", song.Beats, beats, 0.015, 1)
			expectTimes(t, "downbeats", song.Downbeats, downbeats, 0.015, 1)
			if !song.Pulse || song.Meter != c.tune.meter || song.Confidence < 0.6 {
				t.Errorf("pulse %v, meter %d, confidence %g", song.Pulse, song.Meter, song.Confidence)
			}
			for _, at := range []float64{5, 18} {
				expectNear(t, fmt.Sprint("the tempo at ", at), song.At(at).BPM, c.bpm(at), 0.03*c.bpm(at))
			}
		})
	}
}

func TestAMetronomeIsFollowedExactly(t *testing.T) {
	for _, bpm := range []float64{50, 72, 97.3, 120, 150, 174, 200} {
		tp := newTape(16)
		var clicks []float64
		for at := 0.0; at < 15.9; at += 60 / bpm {
			clicks = append(clicks, at)
			tp.add(at, 0.03, func(age float64) float64 { return math.Exp(-age*200) * math.Sin(2*math.Pi*1000*age) / 2 })
		}
		song := tp.analyze(t)
		expectNear(t, "the tempo", song.BPM, bpm, 0.1)
		expectTimes(t, fmt.Sprint("beats at ", bpm), song.Beats, clicks, 0.01, 0)
		expectTimes(t, fmt.Sprint("onsets at ", bpm), song.Onsets, clicks, 0.01, 0)
	}
}

func TestTheGridHoldsThroughABreak(t *testing.T) {
	tp := newTape(22)
	beats, downbeats := tp.play(rock, 2, 20, steady(120))
	clear(tp.samples[10*rate : 14*rate])
	song := tp.analyze(t)
	expectTimes(t, "beats", song.Beats, beats, 0.03, 1)
	expectTimes(t, "downbeats", song.Downbeats, downbeats, 0.03, 1)
}

func TestHintsAreObeyed(t *testing.T) {
	tp := newTape(16)
	_, downbeats := tp.play(rock, 0.5, 16, steady(120))
	file := tp.wav()
	for want, options := range map[float64][]analysis.Options{
		60:  {{TempoFactor: 0.5}, {MinBPM: 50, MaxBPM: 80}, {MaxBPM: 70}},
		120: {{MinBPM: 120, MaxBPM: 120}, {MinBPM: 30, MaxBPM: 320}},
		240: {{TempoFactor: 2}, {MinBPM: 200, MaxBPM: 300}},
	} {
		for _, o := range options {
			song := analyze(t, file, o)
			expectNear(t, fmt.Sprintf("the tempo with %+v", o), song.BPM, want, 0.5)
			for _, down := range downbeats {
				if beat := song.BeatAt(down); math.Abs(beat-math.Round(beat)) > 0.1 {
					t.Errorf("with %+v, the downbeat at %g s is beat %.2f", o, down, beat)
					break
				}
			}
		}
	}
	if song := analyze(t, file, analysis.Options{Meter: 2}); song.Meter != 2 || len(song.Downbeats) != 2*len(downbeats) {
		t.Errorf("meter %d with %d downbeats, want 2 with %d", song.Meter, len(song.Downbeats), 2*len(downbeats))
	}
}

func TestMusicWithNoPulseSaysSo(t *testing.T) {
	chimes, rain, swell := newTape(20), newTape(20), newTape(20)
	for range 30 {
		chimes.note(20*chimes.random.Float64(), 2, float64(60+chimes.random.IntN(24)), 0.1)
	}
	for range 150 {
		rain.snare(20*rain.random.Float64(), 0.3*rain.random.Float64())
	}
	for i, hertz := range []float64{110, 165, 277} {
		swell.add(0, 20, func(age float64) float64 {
			return 0.1 * math.Sin(age*0.3*float64(i+1)) * math.Sin(2*math.Pi*hertz*age)
		})
	}
	for name, tp := range map[string]*tape{
		"noise": newTape(20).noise(0, 20, 0.1), "tone": newTape(20).sine(0, 20, 440, 0.5), "chimes": chimes, "rain": rain, "swell": swell,
	} {
		song := tp.analyze(t)
		if song.Pulse || song.BPM != 0 || song.Meter != 0 || len(song.Beats)+len(song.Downbeats) > 0 || slices.Max(song.Curves.BPM) > 0 {
			t.Errorf("%s has a pulse of %g bpm, with confidence %g", name, song.BPM, song.Confidence)
		}
		t.Log(name, song.Confidence)
	}
}

func TestVolumeRateAndWiringDoNotMatter(t *testing.T) {
	for _, c := range []struct {
		rate  int
		gains []float32
	}{
		{44100, []float32{0.01}}, {48000, []float32{8, 8}}, {48000, []float32{0, 1}}, {44100, []float32{1, -1}},
		{8000, nil}, {22050, nil}, {96000, nil},
	} {
		tp := newTapeAt(c.rate, 10)
		beats, _ := tp.play(rock, 0.25, 10, steady(110))
		song := analyze(t, tp.wav(c.gains...), analysis.Options{})
		expectTimes(t, fmt.Sprint("beats with ", c), song.Beats, beats, 0.012, 0)
		if song.Key != "C major" || song.Seconds != 10 {
			t.Errorf("with %v: %g s in %q", c, song.Seconds, song.Key)
		}
	}
}

func TestPositionsAmongBeatsAndBars(t *testing.T) {
	song := &analysis.Song{Meter: 3, Beats: []float64{1, 1.5, 2, 2.5, 3, 3.5, 4.5}, Downbeats: []float64{1.5, 2.5, 4.5}}
	for beat, seconds := range map[float64]float64{-2: 0, 0: 1, 2.5: 2.25, 5.5: 4, 8: 6.5} {
		expectNear(t, "BeatAt", song.BeatAt(seconds), beat, 1e-9)
		expectNear(t, "TimeOf", song.TimeOf(beat), seconds, 1e-9)
	}
	for beat, want := range map[int][2]int{-3: {-2, 2}, 0: {-1, 2}, 1: {0, 0}, 2: {0, 1}, 3: {1, 0}, 5: {1, 2}, 6: {2, 0}, 10: {3, 1}} {
		if bar, place := song.BarOf(beat); [2]int{bar, place} != want {
			t.Errorf("beat %d is %d of bar %d, want %v", beat, place, bar, want)
		}
	}
	free := new(analysis.Song)
	if bar, place := free.BarOf(9); free.BeatAt(3) != 6 || free.TimeOf(6) != 3 || bar != 2 || place != 1 {
		t.Error("a song with no pulse should count 120 in 4/4")
	}
}
