package analysis_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"burble/engine/analysis"
)

func shortSong() []byte {
	tp := newTape(6)
	tp.play(rock, 0, 6, steady(120))
	return tp.wav()
}

func TestSilenceGivesEmptyLists(t *testing.T) {
	for name, tp := range map[string]*tape{"zeros": newTape(5), "dither": newTape(5).noise(0, 5, 2e-5), "no frames": newTape(0)} {
		text, err := json.Marshal(tp.analyze(t))
		for _, want := range []string{`"version":1`, `"pulse":false`, `"bpm":0`, `"key":""`, `"beats":[]`, `"downbeats":[]`, `"onsets":[]`, `"segments":[]`} {
			if err != nil || !bytes.Contains(text, []byte(want)) || bytes.Contains(text, []byte("null")) {
				t.Errorf("%s: no %s in %s (%v)", name, want, text, err)
			}
		}
	}
}

func TestOddSoundsGiveWholeResults(t *testing.T) {
	sounds := []*tape{newTape(3).sine(0, 3, 0.001, 1e6), newTape(3).noise(0, 3, 2e5), newTape(20).noise(19.99, 1, 1), newTape(20).noise(0, 0.001, 1)}
	for _, seconds := range []float64{1.5 / rate, 0.005, 0.04, 0.041, 0.33, 1.01, 2.5} {
		tp := newTape(seconds).noise(0, seconds, 0.01)
		tp.play(rock, 0, seconds, steady(200))
		sounds = append(sounds, tp)
	}
	for i, tp := range sounds {
		for _, options := range []analysis.Options{{}, {TempoFactor: 0.5, Meter: 16}, {MinBPM: 30, MaxBPM: 31}} {
			song := analyze(t, tp.wav(), options)
			if text, err := json.Marshal(song); err != nil || bytes.Contains(text, []byte("null")) {
				t.Errorf("sound %d: %v in %.200s", i, err, text)
			}
			for _, times := range [][]float64{song.Beats, song.Downbeats, song.Onsets, song.Bands[0].Onsets} {
				if !slices.IsSorted(times) || len(times) > 0 && (times[0] < 0 || times[len(times)-1] > song.Seconds) {
					t.Errorf("sound %d of %g s has the times %v", i, song.Seconds, times)
				}
			}
		}
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	song := shortSong()
	for want, c := range map[string]struct {
		file    []byte
		options analysis.Options
	}{
		"empty":                        {file: nil},
		"cut short":                    {file: song[:len(song)/2]},
		"not a sound file":             {file: []byte("Dear diary,")},
		"lasts 6s, and the limit is 5": {song, analysis.Options{MaxSeconds: 5}},
		"tempo range":                  {song, analysis.Options{MinBPM: 140, MaxBPM: 100}},
		"tempo factor":                 {song, analysis.Options{TempoFactor: 3}},
		"meter":                        {song, analysis.Options{Meter: 1}},
		"sensitivity":                  {song, analysis.Options{Sensitivity: math.NaN()}},
		"the limit is 16":              {song, analysis.Options{Bands: make([]analysis.Band, 17)}},
		`two bands named "a"`:          {song, analysis.Options{Bands: []analysis.Band{{Name: "a", High: 100}, {Name: "a", High: 200}}}},
	} {
		_, err := analysis.Analyze(t.Context(), bytes.NewReader(c.file), c.options)
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, analysis.ErrTooLong) != (c.options.MaxSeconds > 0) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestParseBand(t *testing.T) {
	for text, want := range map[string]analysis.Band{
		"kick=40..120Hz":            {"kick", 40, 120, 1},
		" hats = 8 KHZ..16khz : 2 ": {"hats", 8000, 16000, 2},
		"lead=a4..A5:50%":           {"lead", 440, 880, 0.5},
		"all=0..20kHz":              {"all", 0, 20000, 1},
	} {
		if got, err := analysis.ParseBand(text); got != want || err != nil {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"40..120": "NAME=LOW..HIGH", "a=40-120": "NAME=LOW..HIGH", "a b=1..200": "a name is", "a=20ms..1kHz": "not a frequency",
		"a=H2..C4": "not a frequency", "a=200..100": "below its low end", "a=2..4kHz": "write the unit", "a=30kHz..40kHz": "low end",
		"a=40..120:0": "sensitivity", "a=40..120:": "sensitivity", "a=8..16kHz": "write the unit",
	} {
		if _, err := analysis.ParseBand(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestProgressRisesAndCancellingStops(t *testing.T) {
	var shares []float64
	analyze(t, shortSong(), analysis.Options{Progress: func(done float64) { shares = append(shares, done) }})
	if len(shares) < 10 || !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
		t.Errorf("the progress was %.2f", shares)
	}
	for _, stopAt := range []float64{0.2, 0.7, 0.85} {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err := analysis.Analyze(ctx, bytes.NewReader(shortSong()), analysis.Options{Progress: func(done float64) {
			if ctx.Err() != nil && done > stopAt+0.1 {
				t.Errorf("cancelled at %g, and still at work at %g", stopAt, done)
			}
			if done >= stopAt {
				cancel()
			}
		}})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled at %g: got %v", stopAt, err)
		}
	}
}

func TestTheCacheGoesByContentAndMendsItself(t *testing.T) {
	file, folder := shortSong(), filepath.Join(t.TempDir(), "new")
	want := analyze(t, file, analysis.Options{})
	computes := func(file []byte, o analysis.Options) (song *analysis.Song, computed bool) {
		o.CacheDir, o.Progress = folder, func(done float64) { computed = computed || done < 1 }
		song = analyze(t, file, o)
		return song, computed
	}
	expect := func(when string, compute bool) {
		t.Helper()
		if song, computed := computes(file, analysis.Options{}); computed != compute || !reflect.DeepEqual(song, want) {
			t.Errorf("%s: computed is %v, and the tempo %g", when, computed, song.BPM)
		}
	}
	expect("at first", true)
	expect("again", false)
	entries, _ := filepath.Glob(filepath.Join(folder, "*"))
	good, err := os.ReadFile(entries[0])
	if err != nil {
		t.Fatal(err)
	}
	for name, bad := range map[string][]byte{
		"emptied": nil, "cut": good[:len(good)/2], "altered": bytes.Replace(good, []byte(`"bpm":1`), []byte(`"bpm":2`), 1),
	} {
		if err := os.WriteFile(entries[0], bad, 0o666); err != nil {
			t.Fatal(err)
		}
		expect(name, true)
		expect(name+" and mended", false)
	}
	if _, computed := computes(file, analysis.Options{TempoFactor: 2}); !computed {
		t.Error("other options were served from the cache")
	}
	file[len(file)-4]++
	if _, computed := computes(file, analysis.Options{}); !computed {
		t.Error("other content was served from the cache")
	}
	analyze(t, file, analysis.Options{CacheDir: entries[0]}) // a cache that cannot be written is no error
}

func BenchmarkAnalyze(b *testing.B) {
	const seconds = 120
	tp := newTape(seconds)
	tp.play(rock, 0, seconds, steady(120))
	file := tp.wav(1, 1)
	for b.Loop() {
		analyze(b, file, analysis.Options{})
	}
	b.ReportMetric(seconds*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
}
