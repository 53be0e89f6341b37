package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// renderPiece plays an event of testdata/songs.burble, and gives the file with the times that the engine told of.
func renderPiece(t *testing.T, event string, seconds int) (wav string, beats, downbeats, sections []float64) {
	folder := t.TempDir()
	wav, score, events := filepath.Join(folder, "song.wav"), filepath.Join(folder, "score"), filepath.Join(folder, "events")
	if err := os.WriteFile(score, []byte("0.3 start m "+event), 0o666); err != nil {
		t.Fatal(err)
	}
	var log strings.Builder
	args := []string{"render", "testdata/songs.burble", "--score", score, "--seconds", fmt.Sprint(seconds), "-o", wav, "--events", events}
	if run(t.Context(), args, console{&log, &log}) != 0 {
		t.Fatal(log.String())
	}
	lines, _ := os.ReadFile(events)
	for line := range bytes.Lines(lines) {
		var n struct {
			Type        string
			Frame, Beat float64
		}
		if err := json.Unmarshal(line, &n); err != nil {
			t.Fatal(err)
		}
		switch at := n.Frame / 48000; {
		case n.Type == "section":
			sections = append(sections, at)
		case n.Type == "beat" && n.Beat == 0:
			beats, downbeats = append(beats, at), append(downbeats, at)
		case n.Type == "beat":
			beats = append(beats, at)
		}
	}
	return wav, beats, downbeats, sections
}

// fMeasure is 1 if each time in either list has one near it in the other.
func fMeasure(got, want []float64, tolerance float64) float64 {
	hits := 0
	for _, a := range want {
		if slices.ContainsFunc(got, func(b float64) bool { return math.Abs(a-b) <= tolerance }) {
			hits++
		}
	}
	return 2 * float64(hits) / float64(len(got)+len(want))
}

func TestAnalyzeFindsTheEnginesOwnBeats(t *testing.T) {
	for event, want := range map[string]string{
		"straight": "4 A minor", "slow": "4 C major", "swung": "4 F major", "drifting": "4 A minor", "waltz": "3 G major",
	} {
		t.Run(event, func(t *testing.T) {
			wav, beats, downbeats, _ := renderPiece(t, event, 24)
			song := analysed(t, "--no-cache", wav)
			if got := fmt.Sprint(song.Meter, " ", song.Key); got != want {
				t.Errorf("the meter and key are %s, want %s", got, want)
			}
			if f := fMeasure(song.Beats, beats, 0.02); !(f >= 0.95) {
				t.Errorf("F is %.2f for beats %.2f, want %.2f", f, song.Beats, beats)
			}
			if f := fMeasure(song.Downbeats, downbeats, 0.02); !(f >= 0.9) {
				t.Errorf("F is %.2f for downbeats %.2f, want %.2f", f, song.Downbeats, downbeats)
			}
		})
	}
}

func TestAnalyzeFindsTheEnginesOwnSections(t *testing.T) {
	wav, _, _, sections := renderPiece(t, "suite", 48)
	song, labels := analysed(t, "--no-cache", wav), ""
	starts := []float64{0.3} // the first segment takes in the silence before the music
	for i, s := range song.Segments {
		if labels += s.Label; i > 0 {
			starts = append(starts, s.Start)
		}
	}
	if labels != "ABAB" || fMeasure(starts, sections, 0.02) != 1 {
		t.Errorf("got %+v, want ABAB at %v", song.Segments, sections)
	}
}
