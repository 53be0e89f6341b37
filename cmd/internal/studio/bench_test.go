//go:build unix

package studio

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"burble/engine"
	"burble/patches"
)

// BenchmarkEditToSound times a draft from the page's socket until the output plays the first frame
// that it changes. The project is a copy of the whole library, and the event that is edited.
func BenchmarkEditToSound(b *testing.B) {
	const steady = "event steady { out = [%g, 0] }\n"
	dir := project(b, map[string]string{"steady.burble": fmt.Sprintf(steady, 0.1)})
	if err := os.CopyFS(filepath.Join(dir, "copy"), patches.Library); err != nil {
		b.Fatal(err)
	}
	s := start(b, dir)
	c := connect(b, s)
	c.send("start a steady")
	awaitPeak(b, s, 0.1)
	tap := s.engine.Tap("master")
	defer tap.Close()

	var delays []time.Duration
	for level := 0.1; b.Loop(); {
		before := level
		level = 0.2 + 0.1*float64(len(delays)%2)
		tap.Read(nil)
		sent := time.Now()
		c.post("draft", object{"path": "steady.burble", "text": fmt.Sprintf(steady, level)})
		for !slices.ContainsFunc(tap.Read(nil), func(x float32) bool { return x != 0 && math.Abs(float64(x)-before) > 1e-4 }) {
			time.Sleep(200 * time.Microsecond)
		}
		// The change is no later than the last frame that has been rendered.
		delays = append(delays, s.Daemon.Host.Output.TimeOf(s.engine.Frame()).Sub(sent))
		await(c, "project", anything[struct{}])
		awaitPeak(b, s, level)
		time.Sleep(30 * time.Millisecond)
	}
	slices.Sort(delays)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(delays[len(delays)-1].Seconds()*1000, "worst-ms")
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkPageCost measures what a page adds to the process, in percent of a core, while a game moves
// 2,000 instances ten times a second. It includes the reading of the page's socket. Each round is
// two seconds without a page, and two with one.
func BenchmarkPageCost(b *testing.B) {
	const instances, stretch = 2000, 2 * time.Second
	for _, view := range []struct {
		name  string
		watch object
	}{
		{"debug", object{"debug": true}},
		{"mix+scope", object{"mix": true, "scope": "master"}},
		{"everything", object{"debug": true, "mix": true, "music": true, "scope": "master"}},
	} {
		b.Run(view.name, func(b *testing.B) {
			s := start(b, project(b, map[string]string{"a.burble": strings.Replace(tone, "  out", "  param rpm = 900; limit 2000; distance 1..100\n  out", 1)}))
			game, _ := s.Daemon.Host.Open("game")
			var starts, moves []engine.Message
			for i := range instances {
				id := strconv.Itoa(i)
				starts = append(starts, engine.Message{Verb: engine.Start, ID: id, Event: "tone"})
				moves = append(moves, engine.Message{Verb: engine.Move, ID: id, Args: make([]engine.Value, 2)})
			}
			game.Apply(engine.Now, starts...)
			play := func() float64 {
				began, used := time.Now(), cpuTime()
				for time.Since(began) < stretch {
					for i := range moves {
						turn := float64(i) + time.Since(began).Seconds()
						moves[i].Args[0], moves[i].Args[1] = engine.Number(60*math.Cos(turn)), engine.Number(60*math.Sin(turn))
					}
					game.Apply(engine.Now, moves...)
					time.Sleep(100 * time.Millisecond)
				}
				return 100 * (cpuTime() - used).Seconds() / time.Since(began).Seconds()
			}
			play()
			var alone, added []float64
			for b.Loop() {
				without := play()
				c := connect(b, s)
				call[object](c, "watch", view.watch)
				go func() {
					for _, news, err := c.socket.Reader(b.Context()); err == nil; _, news, err = c.socket.Reader(b.Context()) {
						io.Copy(io.Discard, news)
					}
				}()
				alone, added = append(alone, without), append(added, play()-without)
				c.socket.CloseNow()
				time.Sleep(3 * time.Second) // the engine times its events for that long after a look
			}
			if got := s.engine.Status().Instances; got != instances {
				b.Fatalf("%d instances are alive", got)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(slices.Sorted(slices.Values(alone))[len(alone)/2], "%core-alone")
			b.ReportMetric(slices.Sorted(slices.Values(added))[len(added)/2], "%core-added")
		})
	}
}
