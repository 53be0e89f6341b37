//go:build linux

package output_test

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"burble/engine/output"
	"burble/internal/testrig"
)

// aloneWithPulse skips in the parent, where that shows. A process of its own also lets a slow test run beside others.
func aloneWithPulse(t *testing.T) bool {
	t.Helper()
	testrig.Need(t, "pulseaudio", "pactl", "parec")
	return alone(t)
}

func TestPulseSurvivesItsServer(t *testing.T) { survivesPulseAudio(t, "pulse") }

func TestOtoSurvivesItsServer(t *testing.T) { survivesPulseAudio(t, "oto") }

func survivesPulseAudio(t *testing.T, name string) {
	if !aloneWithPulse(t) {
		return
	}
	server, told := testrig.StartPulse(t), newNews()
	var sound tone
	stream := open(t, output.Config{Name: name, Notify: told.notify}, sound.render)
	expectTone(t, server.Record(testrig.Sink))

	server.Kill()
	told.expect(t, output.Lost)
	sound.goesOn(t)
	if !stream.Stats().Lost {
		t.Error("Stats does not show the loss")
	}

	server.Start()
	told.expect(t, output.Back)
	expectTone(t, server.Record(testrig.Sink))
	sound.goesOn(t)
	if stream.Stats().Lost || len(told) > 0 {
		t.Errorf("after the return: %+v and %d more changes", stream.Stats(), len(told))
	}
}

func TestAutoPlaysAnotherRateThroughPulse(t *testing.T) {
	server := testrig.StartPulse(t)
	heard := server.Record(testrig.Sink)
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	sound := tone{rate: 44100}
	stream := open(t, output.Config{Rate: 44100}, sound.render)
	defer stream.Close()
	if stream.Name() != "pulse" || len(stream.Tried()) > 0 {
		t.Errorf("auto chose %s after %v", stream.Name(), stream.Tried())
	}
	expectTone(t, heard)
}

func TestNamedDeviceGoesAwayAndReturns(t *testing.T) {
	if !aloneWithPulse(t) {
		return
	}
	server, told := testrig.StartPulse(t), newNews()
	server.AddSink("usb")
	devices, _ := output.Devices()
	if !slices.ContainsFunc(devices, func(d output.Device) bool { return d.Output == "pulse" && d.Name == "usb" }) {
		t.Errorf("usb is not among %v", devices)
	}
	var sound tone
	if _, err := output.Open(output.Config{Name: "pulse", Device: "ubs"}, sound.render); err == nil || !strings.Contains(err.Error(), `no device named "ubs"`) {
		t.Errorf("a misspelt device gave %v", err)
	}
	open(t, output.Config{Name: "pulse", Device: "usb", Notify: told.notify}, sound.render)
	expectTone(t, server.Record("usb"))

	server.Control("unload-module", "module-null-sink")
	told.expect(t, output.Lost)
	sound.goesOn(t)
	server.AddSink("usb")
	told.expect(t, output.Back)
	expectTone(t, server.Record("usb"))
}

func TestSuspendedDeviceDoesNotStopRendering(t *testing.T) {
	if !aloneWithPulse(t) {
		return
	}
	server, told := testrig.StartPulse(t), newNews()
	var sound tone
	open(t, output.Config{Name: "pulse", Notify: told.notify}, sound.render)
	server.Control("suspend-sink", testrig.Sink, "1")
	sound.goesOn(t)
	told.expect(t, output.Lost)
	server.Control("suspend-sink", testrig.Sink, "0")
	sound.goesOn(t)
	told.expect(t, output.Back)
	expectTone(t, server.Record(testrig.Sink))
}

// The sound starts after the stream has begun to doze, and is cut off by Close.
func TestEveryFrameIsPlayedFromWakingToClose(t *testing.T) {
	if !aloneWithPulse(t) {
		return
	}
	heard := testrig.StartPulse(t).Record(testrig.Sink)
	var frame int
	var played atomic.Int64
	stream := open(t, output.Config{Name: "pulse", Buffer: 200 * time.Millisecond}, func(block []float32) {
		if frame += len(block) / 2; frame > testrig.Rate {
			for i := 0; i < len(block); i += 2 {
				block[i] = float32(played.Add(1)) / (1 << 24)
			}
		}
	})
	testrig.Eventually(t, "the ramp", func() bool { return played.Load() > testrig.Rate/2 })
	stream.Close()
	var ramp []float32
	testrig.Eventually(t, "the last frame", func() bool {
		left, _ := heard.Since(0)
		ramp = slices.DeleteFunc(left, func(sample float32) bool { return sample == 0 })
		return slices.Contains(ramp, float32(played.Load())/(1<<24))
	})
	for i, sample := range ramp {
		if want := float32(i+1) / (1 << 24); sample != want {
			t.Fatalf("frame %d of the ramp is %g, want %g", i, sample, want)
		}
	}
}

func TestUnderrunsAreCounted(t *testing.T) {
	if !aloneWithPulse(t) {
		return
	}
	heard := testrig.StartPulse(t).Record(testrig.Sink)
	var sound tone
	var stall atomic.Bool
	stream := open(t, output.Config{Name: "pulse"}, func(block []float32) {
		if stall.Swap(false) {
			time.Sleep(200 * time.Millisecond)
		}
		sound.render(block)
	})
	expectTone(t, heard)
	before := stream.Stats().Underruns
	stall.Store(true)
	testrig.Eventually(t, "an underrun", func() bool { return stream.Stats().Underruns > before })
	expectTone(t, heard)
}

// A busy machine can delay any one click, but it cannot make a wrong clock right three times running.
func TestClicksArriveWhenTheClockSays(t *testing.T) {
	heard := testrig.StartPulse(t).Record(testrig.Sink)
	var clicks clicker
	stream := open(t, output.Config{Name: "pulse", Buffer: 80 * time.Millisecond}, clicks.render)
	running := 0
	testrig.Eventually(t, "three clicks within 5 ms of their times", func() bool {
		running++
		if _, miss := clicks.time(t, stream, heard); miss.Abs() > 5*time.Millisecond {
			running = 0
		}
		return running == 3
	})
}
