//go:build linux

package output_test

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"burble/engine/output"
	"burble/internal/testrig"
)

// BenchmarkLatency times clicks from the moment they are asked for to their
// arrival at a null sink's monitor, and compares that with what TimeOf foretold.
func BenchmarkLatency(b *testing.B) {
	server := testrig.StartPulse(b)
	for _, name := range []string{"pulse", "oto"} {
		b.Run(name, func(b *testing.B) {
			heard := server.Record(testrig.Sink)
			var clicks clicker
			stream := open(b, output.Config{Name: name}, clicks.render)
			time.Sleep(time.Second)
			before := stream.Stats().Underruns
			var delays, misses []time.Duration
			for b.Loop() {
				time.Sleep(rand.N(10 * time.Millisecond)) // any phase of the period
				delay, miss := clicks.time(b, stream, heard)
				delays, misses = append(delays, delay), append(misses, miss)
			}
			reportTimes(b, delays, misses)
			b.ReportMetric(float64(stream.Stats().Underruns-before), "underruns")
		})
	}
}

// BenchmarkWaking is the same for the first sound after a long silence, when the server is not being fed.
func BenchmarkWaking(b *testing.B) {
	heard := testrig.StartPulse(b).Record(testrig.Sink)
	var delays, misses []time.Duration
	for b.Loop() {
		var clicks clicker
		stream := open(b, output.Config{Name: "pulse"}, clicks.render)
		time.Sleep(500*time.Millisecond + rand.N(20*time.Millisecond))
		delay, miss := clicks.time(b, stream, heard)
		delays, misses = append(delays, delay), append(misses, miss)
		stream.Close()
	}
	reportTimes(b, delays, misses)
}

func reportTimes(b *testing.B, delays, misses []time.Duration) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(delays, 50), "ms-median")
	b.ReportMetric(percentile(delays, 95), "ms-p95")
	b.ReportMetric(percentile(misses, 5), "ms-miss-p5")
	b.ReportMetric(percentile(misses, 50), "ms-miss-median")
	b.ReportMetric(percentile(misses, 95), "ms-miss-p95")
}

// BenchmarkTone gives the cost of feeding a server, and its underruns.
func BenchmarkTone(b *testing.B) {
	testrig.StartPulse(b)
	measureCost(b, "pulse", func(block []float32) { block[0] = 0.1 })
}

// BenchmarkIdle gives the processor time that a silent stream takes.
func BenchmarkIdle(b *testing.B) {
	testrig.StartPulse(b)
	for _, name := range []string{"null", "pulse", "oto"} { // oto last: it can never be closed
		b.Run(name, func(b *testing.B) { measureCost(b, name, func([]float32) {}) })
	}
}

func measureCost(b *testing.B, name string, render func([]float32)) {
	stream := open(b, output.Config{Name: name}, render)
	time.Sleep(time.Second)
	before := processorTime(b)
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*float64(processorTime(b)-before)/float64(b.Elapsed()), "%core")
	b.ReportMetric(float64(stream.Stats().Underruns), "underruns")
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// percentile is in milliseconds.
func percentile(times []time.Duration, p int) float64 {
	slices.Sort(times)
	return times[len(times)*p/100].Seconds() * 1000
}

// A clicker is silent but for one sample each time that it is asked.
type clicker struct {
	wanted atomic.Bool
	last   atomic.Int64 // the frame of the latest click
	frame  int64
}

func (c *clicker) render(block []float32) {
	if c.wanted.Swap(false) {
		block[0] = 0.5
		c.last.Store(c.frame)
	}
	c.frame += int64(len(block) / 2)
}

// time makes a click. Its arrival comes delay after the asking, and miss after the stream's time for it.
func (c *clicker) time(t testing.TB, stream *output.Stream, heard *testrig.Recording) (delay, miss time.Duration) {
	from, asked := heard.Frames(), time.Now()
	c.wanted.Store(true)
	var onset int
	testrig.Eventually(t, "a click", func() (found bool) {
		if onset, found = heard.Onset(from, 0.1); !found && time.Since(asked) > 2*time.Second { // a gap in the sound took it
			asked = time.Now()
			c.wanted.Store(true)
		}
		return found
	})
	arrived := heard.Arrival(onset)
	return arrived.Sub(asked), arrived.Sub(stream.TimeOf(c.last.Load()))
}
