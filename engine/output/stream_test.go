package output_test

import (
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"burble/engine/output"
	"burble/internal/testrig"
)

func TestNullRunsInRealTimeUntilClosed(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	var sound tone
	stream := open(t, output.Config{Name: "NULL"}, func(block []float32) {
		if len(block) != 128 || slices.Max(block) != 0 || slices.Min(block) != 0 {
			t.Errorf("asked to fill %v", block)
		}
		sound.render(block)
	})
	sound.goesOn(t)
	if stats := stream.Stats(); stream.Name() != "null" || stats.Load <= 0 || stats.Lost || stats.Latency > 2*output.DefaultBuffer {
		t.Errorf("%s has %+v", stream.Name(), stats)
	}
	if err := errors.Join(stream.Close(), stream.Close()); err != nil {
		t.Fatal(err)
	}
}

func TestFrameAtUndoesTimeOf(t *testing.T) {
	stream := open(t, output.Config{Name: "null", Rate: 44100}, func([]float32) {})
	stream.Close() // so that the clock holds still
	for _, frame := range []int64{-5, 0, 1, 44100, 365 * 86400 * 44100} {
		if got := stream.FrameAt(stream.TimeOf(frame)); got != frame {
			t.Errorf("frame %d came back as %d", frame, got)
		}
	}
	if day := stream.TimeOf(86400 * 44100).Sub(stream.TimeOf(0)); day != 24*time.Hour {
		t.Errorf("a day of frames takes %v", day)
	}
	// A time tag off the network has no monotonic reading, and may be anything.
	if got := stream.FrameAt(stream.TimeOf(441000).Round(0)); math.Abs(float64(got-441000)) > 4410 {
		t.Errorf("by the wall clock, frame 441000 came back as %d", got)
	}
	if past, future := stream.FrameAt(time.Time{}), stream.FrameAt(time.Now().AddDate(900, 0, 0)); past >= 0 || future <= 0 {
		t.Errorf("the far past is frame %d and the far future %d", past, future)
	}
}

func TestNoRaceAfterAStall(t *testing.T) {
	const stall = 600 * time.Millisecond
	var sound tone
	began := time.Now()
	stream := open(t, output.Config{Name: "null"}, func(block []float32) {
		if sound.frames.Load() == 6400 {
			time.Sleep(stall)
		}
		sound.render(block)
	})
	sound.goesOn(t)
	stream.Close()
	rendered := time.Duration(sound.frames.Load()) * time.Second / testrig.Rate
	if ran := time.Since(began) - stall; rendered > ran+100*time.Millisecond {
		t.Errorf("%v of sound came from %v of running", rendered, ran)
	}
	if heard := stream.TimeOf(sound.frames.Load()).Sub(began); heard < rendered+stall-100*time.Millisecond {
		t.Errorf("the clock did not slip: %v of sound ends %v after the start", rendered, heard)
	}
	if stream.Stats().Underruns == 0 {
		t.Error("the stall was not counted")
	}
}

func TestFileHoldsEveryRenderedFrame(t *testing.T) {
	path := filepath.Join(t.TempDir(), "Take.WAV")
	sound := tone{rate: 44100}
	stream := open(t, output.Config{Name: path, Rate: 44100}, sound.render)
	sound.goesOn(t)
	if err := stream.Close(); err != nil {
		t.Fatal(err)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	_, data, _ := strings.Cut(string(file), "data")
	samples := make([]float32, len(data)/4-1)
	binary.Decode([]byte(data[4:]), binary.LittleEndian, samples)
	if int64(len(samples)) != 2*sound.frames.Load() {
		t.Fatalf("%d samples were written of %d frames", len(samples), sound.frames.Load())
	}
	for frame := range sound.frames.Load() {
		if samples[2*frame] != sound.sample(frame, leftHz) || samples[2*frame+1] != sound.sample(frame, rightHz) {
			t.Fatalf("frame %d differs", frame)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, c := range map[string]output.Config{
		"no such output":      {Name: "plse"},
		"ends in .wav":        {Name: "take.mp3"},
		"100 Hz is out of":    {Name: "null", Rate: 100},
		"-1s is out of range": {Name: "null", Buffer: -time.Second},
		"1m0s is out of":      {Name: "null", Buffer: time.Minute},
		"has no devices":      {Name: "null", Device: "usb"},
		"default device":      {Name: "oto", Device: "usb"},
		"missing":             {Name: filepath.Join(t.TempDir(), "missing", "take.wav")},
	} {
		_, err := output.Open(c, func([]float32) { t.Error("rendered for an output that failed") })
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", c, err, want)
		}
	}
}

func TestWithNoSoundCard(t *testing.T) {
	if !alone(t) {
		return
	}
	testrig.Isolate(t)
	var sound tone
	stream := open(t, output.Config{}, sound.render)
	sound.goesOn(t)
	tried := stream.Tried()
	if stream.Name() != "null" || len(tried) < 2 || !errors.Is(tried[0], syscall.ENOENT) ||
		!strings.HasPrefix(tried[0].Error(), "pulse: ") || !strings.HasPrefix(tried[len(tried)-1].Error(), "oto: ") {
		t.Errorf("auto chose %s after %v", stream.Name(), tried)
	}
	for _, c := range []output.Config{{Name: "pulse"}, {Name: "oto"}, {Name: "portaudio"}, {Device: "usb"}} {
		if _, err := output.Open(c, sound.render); err == nil {
			t.Errorf("%+v opened", c)
		}
	}
	if devices, unavailable := output.Devices(); len(unavailable) != 2 || devices[len(devices)-1].Output != "null" {
		t.Errorf("listed %v, without %v", devices, unavailable)
	}
}
