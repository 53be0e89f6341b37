// Package bench holds the race against other engines, and a benchmark of a whole game's sound.
package bench

import (
	_ "embed"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"burble/engine"
)

//go:embed testdata/scene.burble
var mixer string

var keep = flag.String("keep", "", "a folder in which to leave each budget's scene and score, to play them live")

const (
	gameRate        = 60
	movers          = 300
	standing        = 1850
	startsPerSecond = 200
)

// Each of the library's events that the scene plays, with its bus.
var (
	moving   = [][2]string{{"car", "vehicles"}, {"helicopter", "vehicles"}, {"shield", "magic"}}
	still    = [][2]string{{"fire", "ambience"}, {"stream", "ambience"}, {"wind", "ambience"}, {"rain", "ambience"}, {"heartbeat", "foley"}}
	oneshots = [][2]string{
		{"footstep", "foley"}, {"impact", "foley"}, {"gunshot", "weapons"}, {"laser", "weapons"}, {"whoosh", "foley"}, {"pickup", "magic"},
	}
)

// writeScene puts the project and its score in a folder, and returns the score.
func writeScene(tb testing.TB, folder string, seconds, budget int) string {
	score := sceneScore(seconds)
	patch := mixer + fmt.Sprintf("\nproject { voices %d }\n", budget)
	for _, event := range slices.Concat(moving, still, oneshots) {
		patch += fmt.Sprintf("event %s from %[1]s { bus %s; distance 2..200; limit 1000 }\n", event[0], event[1])
	}
	for name, text := range map[string]string{"scene.burble": patch, "scene.score": score} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
	return score
}

func sceneScore(seconds int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var score strings.Builder
	around := func(nearest, farthest float64) string {
		distance := nearest + (farthest-nearest)*math.Sqrt(random.Float64())
		z, x := math.Sincos(2 * math.Pi * random.Float64())
		return fmt.Sprintf("x=%.2f z=%.2f", distance*x, distance*z)
	}
	fmt.Fprintln(&score, "0 set bus.master gain=0.3\n0 start music score")
	for i := range standing {
		fmt.Fprintf(&score, "0 start s%d %s %s\n", i, still[i%len(still)][0], around(10, 180))
	}
	for frame := range seconds * gameRate {
		at := float64(frame) / gameRate
		for i := range movers { // in circles that pass the listener, with a Doppler shift
			radius := 20 + float64(i%50)
			z, x := math.Sincos(float64(i) + at*15/radius)
			if x, z = radius*x+30, radius*z; frame == 0 {
				fmt.Fprintf(&score, "0 start m%d %s x=%.2f z=%.2f vx=10\n", i, moving[i%len(moving)][0], x, z)
			}
			fmt.Fprintf(&score, "%.6f move m%d %.2f 0 %.2f\n", at, i, x, z)
		}
		for range (frame+1)*startsPerSecond/gameRate - frame*startsPerSecond/gameRate {
			fmt.Fprintf(&score, "%.6f play %s %s\n", at, oneshots[random.IntN(len(oneshots))][0], around(3, 60))
		}
		fmt.Fprintf(&score, "%.6f move listener %.2f 0 0\n%.6f set music danger=%.3f\n", at, at, at, 0.5+0.5*math.Sin(at))
	}
	return score.String()
}

// performance is what a run of the scene measured, after its first second.
type performance struct {
	total           time.Duration   // with the checking of its messages
	blocks          []time.Duration // in order of size
	voices, virtual float64         // on average
	status          engine.Status
}

func perform(tb testing.TB, folder string, seconds, budget, threads int) (p performance) {
	text := writeScene(tb, folder, seconds, budget)
	project, err := engine.Load(folder)
	if err != nil {
		tb.Fatal(err)
	}
	score, err := engine.ReadScore("scene.score", strings.NewReader(text))
	if err != nil {
		tb.Fatal(err)
	}
	for _, line := range score { // a game sends numbers, where a score has words
		for i, arg := range line.Message.Args {
			if x, err := strconv.ParseFloat(arg.String(), 64); err == nil {
				line.Message.Args[i] = engine.Number(x)
			}
		}
	}
	e, err := engine.New(project, engine.Options{Offline: true, Threads: threads})
	if err != nil {
		tb.Fatal(err)
	}
	defer e.Close()
	block := make([]float32, 2*engine.BlockFrames)
	var batch []engine.Message
	var notifications []engine.Notification
	runtime.GC() // of the score's text, which is no part of the scene
	for e.Frame() < int64(seconds*e.Rate()) {
		began := time.Now()
		if len(score) > 0 && score[0].Frame(e.Rate()) < e.Frame()+engine.BlockFrames {
			frame := score[0].Frame(e.Rate())
			for batch = batch[:0]; len(score) > 0 && score[0].Frame(e.Rate()) == frame; score = score[1:] {
				batch = append(batch, score[0].Message)
			}
			e.Shared().Apply(frame, batch...)
			notifications = e.Shared().Notifications(notifications[:0])
		}
		applied := time.Now()
		if e.Render(block); e.Frame() > int64(e.Rate()) {
			ended := time.Now()
			p.total, p.blocks, p.status = p.total+ended.Sub(began), append(p.blocks, ended.Sub(applied)), e.Status()
			p.voices, p.virtual = p.voices+float64(p.status.Voices), p.virtual+float64(p.status.Virtual)
		}
	}
	slices.Sort(p.blocks)
	p.voices, p.virtual = p.voices/float64(len(p.blocks)), p.virtual/float64(len(p.blocks))
	return p
}

func TestTheSceneIsWhatItClaims(t *testing.T) {
	p := perform(t, t.TempDir(), 2, 256, 1)
	if s := p.status; p.voices < 250 || p.virtual < 2000 || s.Refused+s.Dropped+s.Stolen+s.NotFinite+s.UnknownIDs != 0 || s.Applied < 2*18000 {
		t.Errorf("%.0f voices and %.0f virtual ones, and %+v", p.voices, p.virtual, s)
	}
}

// BenchmarkScene plays the scene with a game's budget, and as a heavy load with every voice rendered.
func BenchmarkScene(b *testing.B) {
	for _, run := range []struct{ seconds, budget, threads int }{{21, 256, 1}, {21, 256, 2}, {6, 4096, 1}, {6, 4096, 2}} {
		b.Run(fmt.Sprintf("budget=%d/threads=%d", run.budget, run.threads), func(b *testing.B) {
			folder := b.TempDir()
			if *keep != "" {
				folder = filepath.Join(*keep, strconv.Itoa(run.budget))
				if err := os.MkdirAll(folder, 0o755); err != nil {
					b.Fatal(err)
				}
			}
			var p performance
			for b.Loop() {
				p = perform(b, folder, run.seconds, run.budget, run.threads)
			}
			microseconds := func(share float64) float64 { return p.blocks[int(share*float64(len(p.blocks)-1))].Seconds() * 1e6 }
			b.ReportMetric(100*p.total.Seconds()/float64(run.seconds-1), "%-of-real-time")
			b.ReportMetric(microseconds(0.5), "µs-median")
			b.ReportMetric(microseconds(0.999), "µs-99.9%")
			b.ReportMetric(microseconds(1), "µs-worst")
			b.ReportMetric(p.voices, "voices")
			b.ReportMetric(p.virtual, "virtual")
		})
	}
}
