package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"burble/engine"
	"burble/engine/analysis"
)

// inSongFolder moves to a new folder that holds song.wav: 8 s of low thumps at 120 bpm from 0.25 s, in threes.
func inSongFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("BURBLE_CACHE", "cache")
	const rate = 48000
	frames := make([]float32, 2*8*rate)
	for i := rate / 4; i < 8*rate; i++ {
		beat, age := (i-rate/4)/(rate/2), float64((i-rate/4)%(rate/2))/rate
		hertz, gain := 200.0, 0.2
		if beat%3 == 0 {
			hertz, gain = 70, 0.6
		}
		frames[2*i] = float32(gain * math.Exp(-30*age) * math.Sin(2*math.Pi*hertz*age))
		frames[2*i+1] = frames[2*i]
	}
	wav, err := engine.CreateWAV("song.wav", rate)
	if err != nil || wav.Write(frames) != nil || wav.Close() != nil {
		t.Fatal("cannot write the song", err)
	}
}

func runAnalyze(t *testing.T, words string, more ...string) (status int, out, log string) {
	var stdout, stderr strings.Builder
	status = run(t.Context(), append(strings.Fields("analyze "+words), more...), console{&stdout, &stderr})
	return status, stdout.String(), stderr.String()
}

func analysed(t *testing.T, words string, more ...string) (song analysis.Song) {
	t.Helper()
	status, out, log := runAnalyze(t, words, more...)
	if err := json.Unmarshal([]byte(out), &song); status != 0 || err != nil {
		t.Fatalf("%s: status %d, %v, %s", words, status, err, log)
	}
	return song
}

func TestAnalyzePrintsThePromisedFields(t *testing.T) {
	inSongFolder(t)
	_, out, _ := runAnalyze(t, "song.wav")
	var got struct {
		Version                  int
		BPM, Seconds             float64
		Beats, Downbeats, Onsets []float64
		Key                      *string
		Bands                    []struct{ Name string }
		Segments                 []struct {
			Start, End float64
			Label      string
		}
	}
	if err := json.Unmarshal([]byte(out), &got); err != nil {
		t.Fatal(err)
	}
	summary := fmt.Sprint(got.Version, math.Round(got.BPM), got.Seconds, len(got.Beats), len(got.Downbeats), len(got.Onsets), got.Key != nil, got.Bands, got.Segments)
	if want := "1 120 8 16 6 16 true [{low} {mid} {high}] [{0 8 A}]"; summary != want {
		t.Errorf("got %s, want %s", summary, want)
	}
	entries, _ := filepath.Glob("cache/*")
	if _, again, _ := runAnalyze(t, "song.wav"); again != out || len(entries) != 1 {
		t.Errorf("the cache holds %v, or gives other text", entries)
	}
}

func TestAnalyzeTakesHints(t *testing.T) {
	inSongFolder(t)
	for words, want := range map[string]string{
		"--tempo Half --meter 3/4": "60 3 low", "--tempo double --meter 6": "240 6 low", "--tempo 200..280bpm --meter 2": "240 2 low",
		"--band kick=40..100Hz --band rest=C3..C8:2": "120 3 kick",
	} {
		song := analysed(t, "song.wav --no-cache "+words)
		if got := fmt.Sprint(math.Round(song.BPM), song.Meter, " "+song.Bands[0].Name); got != want {
			t.Errorf("%s: got %s, want %s", words, got, want)
		}
	}
	if _, err := os.Stat("cache"); err == nil {
		t.Error("--no-cache made a cache")
	}
}

func TestAnalyzeWritesItsFiles(t *testing.T) {
	inSongFolder(t)
	song := analysed(t, "song.wav --plot p.png --from 1 --to 5 --click c.wav --audacity a.txt --sonic-visualiser s.csv --marks segments,beats,downbeats")
	read := func(name string) []byte {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	first, second := song.Beats[0], song.Beats[1]
	for name, want := range map[string]string{
		"a.txt": fmt.Sprintf("0.000000\t8.000000\tA\n%f\t%[1]f\t1:1\n%[1]f\t%[1]f\tbar 1\n%f\t%[2]f\t1:2\n", first, second),
		"s.csv": fmt.Sprintf("0.000000,A\n%f,1:1 bar 1\n%f,1:2\n", first, second),
	} {
		if got := string(read(name)); !strings.HasPrefix(got, want) {
			t.Errorf("%s starts with %.100q, want %q", name, got, want)
		}
	}

	picture, err := png.Decode(bytes.NewReader(read("p.png")))
	if err != nil {
		t.Fatal(err)
	}
	lit := func(seconds float64) bool { // high in the spectrogram, where the song has nothing
		_, green, _, _ := picture.At(72+int((seconds-1)/4*1200), picture.Bounds().Dy()-515).RGBA()
		return green > 0x5000
	}
	if !lit(song.Beats[4]) || lit(song.Beats[4]+0.25) {
		t.Error("the plot should have a line on each beat, and none between")
	}

	clicked := analysed(t, "c.wav --band beat=900..1100 --band bar=1900..2100")
	if beats, bars := clicked.Bands[0], clicked.Bands[1]; clicked.Seconds != 8 ||
		bars.EnergyAt(first) < beats.EnergyAt(first)+15 || beats.EnergyAt(second) < bars.EnergyAt(second)+15 || beats.EnergyAt(second+0.25) > -90 {
		t.Error("a downbeat should click at 2 kHz, and another beat at 1 kHz")
	}
}

func TestAnalyzeRefusesAndLosesNothing(t *testing.T) {
	inSongFolder(t)
	song, _ := os.ReadFile("song.wav")
	if os.WriteFile("cut.wav", song[:100000], 0o666) != nil || os.WriteFile("old.json", []byte("old"), 0o666) != nil {
		t.Fatal("cannot write")
	}
	for words, want := range map[string]string{
		"missing.ogg":                     "1 cannot analyse missing.ogg: no such file",
		".":                               "1 cannot analyse .: it is a folder",
		"old.json":                        "1 cannot analyse old.json: not a sound file",
		"cut.wav -o old.json":             "1 cannot analyse cut.wav: the file is cut short",
		"song.wav --click ./song.wav":     "1 writing ./song.wav would overwrite the song",
		"song.wav -o x --audacity x":      "1 writing x would overwrite",
		"song.wav --plot no/where.png":    "1 cannot write no/where.png",
		"song.wav -o old.json --marks ki": `1 --marks: there are no "ki"`,
		"song.wav --plot p.png --from 9":  "1 --from is 9 s, but the song lasts only 8 s",
		"song.wav --plot cut.wav":         "2 burble: analyze: cut.wav is the name of a patch or a sound",
		"song.wav --click c.mp3":          "2 burble: analyze: --click writes a WAV",
		"song.wav --tempo 120":            "2 burble: analyze: --tempo takes",
		"song.wav --tempo 10..20":         "2 burble: analyze: the tempo range",
		"song.wav --band kick":            `2 burble: analyze: band "kick": write NAME=LOW..HIGH`,
		"song.wav --meter 6/8":            "2 burble: analyze: --meter takes",
	} {
		status, out, log := runAnalyze(t, words)
		if got := fmt.Sprint(status, " ", log); !strings.HasPrefix(got, want) || out != "" {
			t.Errorf("%s: got %q, want %q", words, got, want)
		}
	}
	kept, _ := os.ReadFile("song.wav")
	old, _ := os.ReadFile("old.json")
	if files, _ := filepath.Glob("*"); !bytes.Equal(kept, song) || string(old) != "old" || fmt.Sprint(files) != "[cache cut.wav old.json song.wav]" {
		t.Errorf("files have changed: there are %v", files)
	}
}

func TestAnalyzeHearsEveryFormatAlike(t *testing.T) {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("needs ffmpeg")
	}
	inSongFolder(t)
	want := analysed(t, "song.wav")
	for _, name := range []string{"a.ogg", "a.opus", "a.MP3", "a.flac", "a.aiff"} {
		if out, err := exec.Command("ffmpeg", "-v", "error", "-i", "song.wav", name).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		got := analysed(t, name+" --plot p.png --to 0.1")
		if len(got.Beats) != len(want.Beats) || math.Abs(got.Beats[9]-want.Beats[9]) > 0.005 || math.Abs(got.Loudness-want.Loudness) > 0.6 {
			t.Errorf("%s: %g LUFS and beats %v, want %g and %v", name, got.Loudness, got.Beats, want.Loudness, want.Beats)
		}
		whole, _ := os.ReadFile(name)
		if err := os.WriteFile(name, whole[:len(whole)*3/4], 0o666); err != nil {
			t.Fatal(err)
		}
		if status, _, log := runAnalyze(t, name); status != 1 || !strings.Contains(log, "cut short") {
			t.Errorf("three quarters of %s: status %d, %q", name, status, log)
		}
	}
}
