//go:build unix

package browsertest

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"burble/engine"
	"burble/patches"
)

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkEditToSound times a key that changes a number, from before Chromium is given it until the output
// plays the first frame that it changes. The project is a copy of the whole library, and the event that is edited.
func BenchmarkEditToSound(b *testing.B) {
	folder := b.TempDir()
	writeFile(b, filepath.Join(folder, patchName), "event steady { out = [0.1, 0] }\n")
	if err := os.CopyFS(filepath.Join(folder, "copy"), patches.Library); err != nil {
		b.Fatal(err)
	}
	r := openPath(b, folder)
	r.press("Play")
	r.seek("0.1")
	e := r.Daemon.Host.Engine
	var delays []float64
	for b.Loop() {
		before, key := 0.1, kb.ArrowUp
		if len(delays)%2 == 1 {
			before, key = 0.11, kb.ArrowDown
		}
		r.listen("the last edit", func(s sound) bool { return math.Abs(s.left-before) < 1e-6 })
		time.Sleep(200 * time.Millisecond)
		tap, heard := e.Tap("master"), make(chan time.Time)
		go func() {
			for !slices.ContainsFunc(tap.Read(nil), func(x float32) bool { return x != 0 && math.Abs(float64(x)-before) > 1e-6 }) {
				time.Sleep(500 * time.Microsecond)
			}
			heard <- r.Daemon.Host.Output.TimeOf(e.Frame()) // the change is no later than the last frame that has been rendered
		}()
		pressed := time.Now()
		r.keys(key, kb.ModifierAlt)
		delays = append(delays, (<-heard).Sub(pressed).Seconds()*1000)
		tap.Close()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(delays), "median-ms")
	b.ReportMetric(slices.Max(delays), "worst-ms")
}

const crowd = 2000

// openCrowd has a game move 2,000 instances around the listener ten times a second.
func openCrowd(b *testing.B) *rig {
	r := open(b, strings.Replace(tone, "  out", "  param rpm = 900; limit 2000; distance 1..100\n  out", 1))
	game := r.game("game")
	var starts, moves []engine.Message
	for i := range crowd {
		id := strconv.Itoa(i)
		starts = append(starts, engine.Message{Verb: engine.Start, ID: id, Event: "tone"})
		moves = append(moves, engine.Message{Verb: engine.Move, ID: id, Args: make([]engine.Value, 2)})
	}
	game.Apply(engine.Now, starts...)
	var playing sync.WaitGroup
	playing.Go(func() {
		for turn := 0.0; b.Context().Err() == nil; turn += 0.1 {
			for i := range moves {
				radius, angle := 20+float64(i%100), float64(i)+turn
				moves[i].Args[0], moves[i].Args[1] = engine.Number(radius*math.Cos(angle)), engine.Number(radius*math.Sin(angle))
			}
			game.Apply(engine.Now, moves...)
			time.Sleep(100 * time.Millisecond)
		}
	})
	b.Cleanup(func() {
		if got := r.Daemon.Host.Engine.Status().Instances; got != crowd {
			b.Errorf("%d instances are alive", got)
		}
		playing.Wait()
	})
	return r
}

// coreShare is this process's over some seconds, in percent. It holds the daemon and the game, but not Chromium.
func coreShare() float64 {
	used := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	began, before := time.Now(), used()
	time.Sleep(3 * time.Second)
	return 100 * (used() - before).Seconds() / time.Since(began).Seconds()
}

// BenchmarkPageCost measures what an open view adds to the daemon, in rounds without and with the page.
func BenchmarkPageCost(b *testing.B) {
	for _, view := range []string{"Events", "Debug"} {
		b.Run(view, func(b *testing.B) {
			r := openCrowd(b)
			var alone, added []float64
			for b.Loop() {
				r.close()
				time.Sleep(3 * time.Second) // the engine times its events for that long after a look
				without := coreShare()
				r.tab = openTab(b, r.URL)
				r.see(".cost dd", "%")
				r.press(view)
				alone, added = append(alone, without), append(added, coreShare()-without)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(alone), "%core-alone")
			b.ReportMetric(median(added), "%core-added")
		})
	}
}

// BenchmarkPageResponse types into the Debug view's filter, and times each key from its arrival in
// Chromium until the frame that shows its result has been drawn. It also counts the frames meanwhile.
func BenchmarkPageResponse(b *testing.B) {
	r := openCrowd(b)
	r.press("Debug")
	r.see(".instances header", "2,000")
	r.focus(control("Filter instances"))
	evaluate[bool](r.tab, `window.delays = [], window.frameTimes = [];
		addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp))));
		(function count() { requestAnimationFrame((time) => (frameTimes.push(time), count())); })(), true`)
	for typed := 0; b.Loop(); typed++ {
		r.keys([]string{"7", kb.Backspace}[typed%2])
		time.Sleep(130 * time.Millisecond) // out of step with the daemon's news
		r.see(".instances header", []string{"542 of 2,000", "Instances2,000"}[typed%2])
	}
	delays, frames := evaluate[[]float64](r.tab, "delays"), evaluate[[]float64](r.tab, "frameTimes")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(delays), "median-ms")
	b.ReportMetric(slices.Max(delays), "worst-ms")
	b.ReportMetric(1000*float64(len(frames)-1)/(frames[len(frames)-1]-frames[0]), "frames/s")
}
