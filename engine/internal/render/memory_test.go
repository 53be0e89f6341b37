package render_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"burble/engine/internal/control"
)

func TestDelayLinesAgainstTheirEquations(t *testing.T) {
	// The right channel carries the input, so that the left can be worked out from it.
	for expression, c := range map[string]struct{ frames, feedback float64 }{
		"in.delay(0s)": {0, 0}, "in.delay(10ms)": {480, 0}, "in.delay(0.26ms)": {12.48, 0}, "in.delay(t)": {240, 0},
		"in.comb(1 / 48kHz, feedback: 0.5)": {1, 0.5}, "in.comb(0.11ms, feedback: -0.7)": {5.28, -0.7},
		"in.comb(0.2ms, feedback: 0.7)": {9.6, 0.7}, "in.comb(t, feedback: 0.7, max: 6ms)": {240, 0.7},
		"in.comb(t + 0 * noise(), feedback: 0.7, max: 6ms)": {240, 0.7}, "in.delay(t + 0 * noise(), max: 6ms)": {240, 0},
		"delay(in + wet * 0.6, 64 / 48kHz)": {64, 0.6}, "delay(in + delay(wet, 0.5ms) * 0, t)": {240, 0},
	} {
		patch := "event e { param t = 5ms; in = noise() * 0.1; wet = " + expression + "; out = [wet, in] }"
		// An earlier instance leaves its sound in the memory that the line is given.
		k := play(t, patch, "0 start old e; 0.1 stop old; 0.2003 start a e", 0.4)
		in, wet := k.right[9614:], k.left[9614:]
		line := make([]float64, len(in))
		at := func(frame int) float64 {
			if frame < 0 {
				return 0
			}
			return line[frame]
		}
		want := make([]float32, len(in))
		whole, fraction := math.Modf(c.frames)
		for n := range in {
			line[n] = float64(in[n])
			delayed := at(n-int(whole))*(1-fraction) + at(n-int(whole)-1)*fraction
			want[n], line[n] = float32(delayed), line[n]+c.feedback*delayed
		}
		wantAlike(t, expression, wet, want, 1e-5)
	}
}

func ramp(frame, _ int) float64 { return float64(frame) / 100000 }

func TestSamplePositions(t *testing.T) {
	loop := chunk("smpl", make([]uint32, 7), uint32(1), uint32(0), []uint32{0, 0, 1000, 1499, 0, 0})
	files := map[string][]byte{"ramp.wav": floatWAV(rate, 1, 9000, ramp), "looped.wav": floatWAV(rate, 1, 9000, ramp, loop)}
	for call, positions := range map[string]map[int]float64{
		`"ramp.wav"`:                             {0: 0, 77: 77, 8999: 8999, 9000: 0},
		`"ramp.wav", rate: 0.3`:                  {100: 30, 9001: 2700.3},
		`"ramp.wav", rate: 32`:                   {100: 3200, 300: 0},
		`"ramp.wav", rate: -1`:                   {0: 8999, 999: 8000, 9500: 0},
		`"ramp.wav", start: 100ms`:               {0: 4800, 10: 4810},
		`"ramp.wav", loop: true`:                 {8999: 8999, 9000: 0, 9100: 100},
		`"ramp.wav", loop: true, rate: -2`:       {4400: 199, 4600: 8799},
		`"looped.wav", loop: true`:               {999: 999, 1499: 1499, 1500: 1000, 9250: 1250},
		`"looped.wav"`:                           {5000: 5000},
		`"ramp.wav", start: from, restart: seek`: {2399: 2399, 2500: 7300},
	} {
		patch := "event e { var from = 0s; on seek(to = 0s) { from = to }; out = [sample(" + call + "), 0] }"
		k := open(t, setup{patch: patch, files: files, score: "0 start a e; 0.05 send a seek 0.15"}).until(0.2)
		for frame, want := range positions {
			near(t, fmt.Sprintf("sample(%s) on frame %d", call, frame), k.left[frame]*100000, want, 0.02)
		}
		if strings.Contains(call, "seek") {
			near(t, "the largest step at a seek", largestStep(k.left[:3000]), 0, 0.001)
		}
	}
}

func TestALoopIsSeamlessAtAnyRate(t *testing.T) {
	k := open(t, setup{patch: `event e { out = [sample("tone.wav", rate: 1.37, loop: true), 0] }`, files: corpusFiles, score: "0 play e"}).until(0.5)
	for frame := 5; frame < len(k.left); frame++ {
		if want := tone(rate, 320*1.37)(frame, 0); math.Abs(float64(k.left[frame])-want) > 5e-4 {
			t.Fatalf("frame %d is %g, want %g", frame, k.left[frame], want)
		}
	}
}

func TestALongFileStreamsWithoutAGap(t *testing.T) {
	const frames = 12 * rate
	saw := func(frame, channel int) float64 { return float64((frame+channel)%1001) / 2000 }
	k := open(t, setup{
		patch: `event e { oneshot; out = sample("long.wav", start: 9s) }`, score: "0 play e",
		files: map[string][]byte{"long.wav": floatWAV(rate, 2, frames, saw)},
	}).until(3.1)
	for frame := range 3 * rate {
		if want := float32(saw(9*rate+frame, 1)); k.right[frame] != want {
			t.Fatalf("frame %d is %g, want %g", frame, k.right[frame], want)
		}
	}
	k.wantOneEnd(3*rate, 3*rate+256)
}

func TestPickingAFile(t *testing.T) {
	level := func(x float64) []byte { return floatWAV(rate, 1, 480, func(int, int) float64 { return x }) }
	k := open(t, setup{
		files: map[string][]byte{"lines/0007.wav": level(0.1), "lines/322.wav": level(0.2), "lines/hello.wav": level(0.3)},
		patch: `event numbered { oneshot; param n = 7; out = [sample("lines/{n}.wav"), 0] }
			event named { oneshot; param name = "hello"; out = [sample("lines/{name}.wav"), 0] }
			event listed { oneshot; param i = 0; out = [sample(["lines/0007.wav", "lines/hello.wav"][i]), 0] }`,
		score: "0 play numbered; 0.1 play numbered n=322; 0.2 play named; 0.3 play listed i=1; 0.4 play numbered n=5",
	}).until(0.5)
	for i, want := range []float64{0.1, 0.2, 0.3, 0.3, 0} {
		near(t, fmt.Sprint("play ", i), k.left[4800*i], want, 1e-7)
	}
	if errors := k.of(control.Error); len(errors) != 1 || !strings.Contains(errors[0].Message, "no file") || len(k.of(control.Ended)) != 5 {
		t.Errorf("%v", k.notes)
	}
}
