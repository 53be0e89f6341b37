//go:build linux

package daemon_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

// Every benchmark here drives the built program, playing into a PulseAudio null sink at its
// default settings. One iteration is a second of running or one trial, so -benchtime 30x gives 30.

var outputFlag = flag.String("output", "pulse", "the daemon's output in benchmarks: pulse, oto, or for CPU alone null")

func serveOnPulse(b *testing.B, dir string) (*served, *testrig.Pulse) {
	program(b)
	server := testrig.StartPulse(b)
	d := serveFolder(b, dir, *outputFlag)
	if d.output != *outputFlag {
		b.Fatalf("the output is %s", d.output)
	}
	time.Sleep(time.Second)
	return d, server
}

// processorTime sums the daemon's threads. The scheduler counts it in nanoseconds, where the
// ticks in /proc/PID/stat are too coarse for an idle program.
func (d *served) processorTime() (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", d.cmd.Process.Pid))
	if len(threads) == 0 {
		d.t.Fatal("this kernel keeps no schedstat")
	}
	for _, path := range threads {
		text, _ := os.ReadFile(path)
		var running time.Duration
		fmt.Sscan(string(text), &running)
		total += running
	}
	return total
}

func ownProcessorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func (d *served) residentMB() float64 {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", d.cmd.Process.Pid))
	must(d.t, err)
	pages, err := strconv.Atoi(strings.Fields(string(text))[1])
	must(d.t, err)
	return float64(pages*os.Getpagesize()) / 1e6
}

// measure calls second once for each iteration, and reports what that cost the daemon.
func (d *served) measure(b *testing.B, second func()) {
	underruns, before, ownBefore := d.status().Underruns, d.processorTime(), ownProcessorTime(b)
	for b.Loop() {
		second()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*float64(d.processorTime()-before)/float64(b.Elapsed()), "%core")
	b.ReportMetric(100*float64(ownProcessorTime(b)-ownBefore)/float64(b.Elapsed()), "%core-client")
	b.ReportMetric(d.residentMB(), "MB-resident")
	b.ReportMetric(float64(d.status().Underruns-underruns), "underruns")
}

func reportTimes(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "ms-median")
	b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "ms-p95")
}

// timeToSound returns how long after act the monitor, silent until then, has a sound.
func timeToSound(b *testing.B, heard *testrig.Recording, act func()) time.Duration {
	testrig.Eventually(b, "silence", func() bool {
		_, loud := heard.Onset(max(heard.Frames()-rate/20, 0), 0.001)
		return !loud
	})
	time.Sleep(rand.N(10 * time.Millisecond)) // any phase of the sound server's period
	from, began := heard.Frames(), time.Now()
	act()
	return awaitOnset(b, heard, from).Sub(began)
}

// awaitOnset returns when the first sound from a frame on reaches the monitor.
func awaitOnset(b *testing.B, heard *testrig.Recording, from int) time.Time {
	var onset int
	testrig.Eventually(b, "the sound", func() (found bool) {
		onset, found = heard.Onset(from, 0.01)
		return found
	})
	return heard.Arrival(onset)
}

func BenchmarkOSCToSound(b *testing.B) {
	d, server := serveOnPulse(b, project(b, "event blip { oneshot; out = sine(2kHz) * decay(start, 10ms) * 0.5 }"))
	heard, p := server.Record(testrig.Sink), d.peer()
	var times []time.Duration
	for b.Loop() {
		times = append(times, timeToSound(b, heard, func() { p.send("/burble/play", "blip") }))
	}
	reportTimes(b, times)
}

const metronome = `
event click { oneshot; out = sine(2kHz) * decay(start, 10ms) * 0.5 }
event metronome { tempo 233; track t plays click; section s 1bar { t: notes("C4*4") } }`

// BenchmarkBeatToSound compares the time that a forecast gives for a beat, 100 ms ahead, with the
// arrival of that beat's click at the monitor.
func BenchmarkBeatToSound(b *testing.B) {
	d, server := serveOnPulse(b, project(b, metronome))
	heard, g := server.Record(testrig.Sink), d.game()
	g.send(lines("forecast 100ms beats", "start m metronome"))
	var misses, warnings []time.Duration
	for b.Loop() {
		var announced time.Time
		for time.Until(announced) < 50*time.Millisecond { // the first beat comes with no warning
			announced = time.Unix(0, g.until(func(n *pb.Notification) bool { return n.Forecast }).HeardUnixNanos)
		}
		warnings = append(warnings, time.Until(announced))
		misses = append(misses, awaitOnset(b, heard, heard.Frames()).Sub(announced).Abs())
	}
	reportTimes(b, misses)
	b.ReportMetric(slices.Min(warnings).Seconds()*1000, "ms-least-warning")
}

func BenchmarkSaveToSound(b *testing.B) {
	silent, loud := hum("sine(2kHz) * 0"), hum("sine(2kHz) * 0.5")
	d, server := serveOnPulse(b, project(b, string(silent)))
	heard, save := server.Record(testrig.Sink), saves["rename"]
	d.send("start a hum")
	var times []time.Duration
	for b.Loop() {
		times = append(times, timeToSound(b, heard, func() { save(b, d.patch, loud) }))
		save(b, d.patch, silent)
	}
	reportTimes(b, times)
}

func BenchmarkLaunchToReady(b *testing.B) {
	program(b)
	testrig.StartPulse(b)
	var times []time.Duration
	for b.Loop() {
		d := serveFolder(b, "", "auto")
		times = append(times, d.launch)
		d.stop(syscall.SIGTERM)
	}
	reportTimes(b, times)
}

func BenchmarkIdle(b *testing.B) {
	d, _ := serveOnPulse(b, "")
	d.measure(b, func() { time.Sleep(time.Second) })
}
