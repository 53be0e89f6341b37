package bounce

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"burble/engine"
)

// A beat at this tempo is no whole number of frames. The tone is on the left, and the ticks on the right.
const dayPatch = `
event tone { out = [sine(997Hz) * 0.5, 0] }
event tick { oneshot; out = [0, decay(start, 10ms) * 0.4] }
event clock { tempo 137; meter 4/4; every beat { play tick() } }`

// BenchmarkDay renders 24 hours, and checks every beat and the last ten seconds of the sound.
func BenchmarkDay(b *testing.B) {
	const rate, day, kept = 48000, 24 * 3600, 10
	project, projectErr := engine.LoadFS(fstest.MapFS{"a.burble": {Data: []byte(dayPatch)}})
	score, scoreErr := engine.LoadScore("score", strings.NewReader("0 start a tone\n0 start m clock"))
	if projectErr != nil || scoreErr != nil {
		b.Fatal(projectErr, scoreErr)
	}
	dir := b.TempDir()
	job := Job{
		Project: project, Options: engine.Options{Threads: 1}, Score: score, From: day - kept, Seconds: day,
		Output: filepath.Join(dir, "end.wav"), Events: filepath.Join(dir, "events"), Log: os.Stderr,
	}
	repeat(b, job)

	frameOf := func(beat int64) int64 { return (2*beat*60*rate + 137) / (2 * 137) } // the nearest
	events, _ := os.ReadFile(job.Events)
	beats := int64(0)
	for line := range bytes.Lines(events) {
		var n struct {
			Type             string
			Frame, Bar, Beat int64
		}
		if err := json.Unmarshal(line, &n); err != nil {
			b.Fatal(err)
		}
		if n.Type != "beat" {
			continue
		}
		if n.Frame != frameOf(beats) || 4*n.Bar+n.Beat != beats {
			b.Fatalf("beat %d is %+v, want frame %d", beats, n, frameOf(beats))
		}
		beats++
	}
	if beats != day/60*137 {
		b.Fatalf("%d beats", beats)
	}

	file, _ := os.ReadFile(job.Output)
	sound := make([][2]float32, kept*rate)
	if _, err := binary.Decode(file[len(file)-8*len(sound):], binary.LittleEndian, sound); err != nil {
		b.Fatal(err)
	}
	last := frameOf(beats-1) - (day-kept)*rate
	if tick := slices.IndexFunc(sound[last-1000:], func(f [2]float32) bool { return f[1] > 0.01 }); tick != 1000 {
		b.Errorf("the last tick is %d frames off its beat", tick-1000)
	}
	pitch, level, rest := fitSine(sound, rate)
	if math.Abs(pitch-997) > 0.001 || math.Abs(level-0.5) > 0.001 || rest > -70 {
		b.Errorf("the tone has %v Hz and the level %v, and the rest is at %.0f dB", pitch, level, rest)
	}
	b.ReportMetric(float64(beats), "exact-beats")
	b.ReportMetric(math.Abs(pitch-997)*1e6, "µHz-off")
	b.ReportMetric(-rest, "dB-pure")
}

// fitSine measures the left side, and gives what the sine leaves over in dB below it.
func fitSine(sound [][2]float32, rate float64) (pitch, level, rest float64) {
	var rises []float64
	for i := 1; i < len(sound); i++ {
		if before, after := float64(sound[i-1][0]), float64(sound[i][0]); before < 0 && after >= 0 {
			rises = append(rises, float64(i)-after/(after-before))
		}
	}
	if len(rises) < 2 {
		return 0, 0, 0
	}
	pitch = rate * float64(len(rises)-1) / (rises[len(rises)-1] - rises[0])
	wave := func(i int) float64 { return math.Sin(2 * math.Pi * pitch / rate * (float64(i) - rises[0])) }
	var along, power, left float64
	for i := range sound {
		along, power = along+float64(sound[i][0])*wave(i), power+wave(i)*wave(i)
	}
	level = along / power
	for i := range sound {
		left += math.Pow(float64(sound[i][0])-level*wave(i), 2)
	}
	return pitch, level, 10 * math.Log10(left/(level*level*power))
}
