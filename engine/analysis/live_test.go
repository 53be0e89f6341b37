package analysis_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"burble/engine/analysis"
)

func newLive(t testing.TB, rate int, bands ...analysis.Band) *analysis.Live {
	live, err := analysis.NewLive(rate, bands)
	if err != nil {
		t.Fatal(err)
	}
	return live
}

func (tp *tape) stereo(left, right float32) (frames []float32) {
	for _, x := range tp.samples {
		frames = append(frames, left*x, right*x)
	}
	return frames
}

// feed gives, for each band, when its onsets are said to have begun, and when they were told of.
func (tp *tape) feed(live *analysis.Live, blockFrames int) (began, told map[string][]float64) {
	began, told = map[string][]float64{}, map[string][]float64{}
	written := 0
	for block := range slices.Chunk(tp.stereo(1, 1), 2*blockFrames) {
		written += len(block) / 2
		for _, o := range live.Write(block) {
			name := live.Bands()[o.Band].Name
			began[name] = append(began[name], float64(o.Frame)/float64(tp.rate))
			told[name] = append(told[name], float64(written)/float64(tp.rate))
		}
	}
	return began, told
}

func TestLiveOnsetsComeWithin30Milliseconds(t *testing.T) {
	bands := []analysis.Band{{Name: "kick", Low: 40, High: 120}, {Name: "lead", Low: 500, High: 1000}, {Name: "hats", Low: 8000, High: 16000}}
	for _, rate := range []int{32000, 48000, 96000} {
		tp, want := newTapeAt(rate, 8).noise(0, 8, 0.001), map[string][]float64{}
		for at := 0.0; at < 7; at += 0.6013 {
			tp.kick(at, 0.5)
			want["kick"] = append(want["kick"], at)
			for _, after := range []float64{0, 0.2} {
				tp.hat(at+after, 0.2*math.Pow(float64(rate)/48000, 2.5)) // as loud in its band at every rate
				tp.note(at+2*after, 0.15, 76, 0.15)
				want["hats"], want["lead"] = append(want["hats"], at+after), append(want["lead"], at+2*after)
			}
		}
		began, told := tp.feed(newLive(t, rate, bands...), 64)
		for name, times := range want {
			expectTimes(t, fmt.Sprint(name, " at ", rate), began[name], times, 0.01, 0)
			for i := range min(len(times), len(told[name])) {
				expectNear(t, "the delay of "+name, told[name][i]-times[i], 0.015, 0.015)
			}
		}
		if other, _ := tp.feed(newLive(t, rate, bands...), 1001); fmt.Sprint(other) != fmt.Sprint(began) {
			t.Error("the size of the blocks changes the onsets")
		}
	}
}

func TestSteadySoundsStartOnce(t *testing.T) {
	for name, tp := range map[string]*tape{
		"noise": newTape(20).noise(1, 19, 0.1), "hum": newTape(6).sine(1, 4.005, 50, 0.5),
		"engine": newTape(6).add(1, 5, func(age float64) float64 { return math.Mod(age*(30+3*age), 1) - 0.5 }),
	} {
		began, _ := tp.feed(newLive(t, rate), 64)
		expectTimes(t, name, began["low"], []float64{1}, 0.02, 1)
		for band, times := range began {
			if len(times) > 2 {
				t.Errorf("%s has onsets in %s at %.2f", name, band, times)
			}
		}
	}
}

func TestLiveReadingsFollowWithin30Milliseconds(t *testing.T) {
	live := newLive(t, 48000)
	live.Write(newTapeAt(48000, 0.5).noise(0, 1, 0.3).stereo(1, 1))
	live.Write(newTapeAt(48000, 0.03).sine(0, 1, 1000, 0.1).stereo(1, -1))
	r := live.Read()
	expectNear(t, "the level", r.Level, -23.01, 0.05)
	expectNear(t, "the peak", r.Peak, -20, 0.05)
	expectNear(t, "the centroid", r.Centroid, 1000, 10)
	expectNear(t, "the third at 1 kHz", r.Spectrum[16], -23.01, 0.1)
	expectNear(t, "mid", r.Bands[1], -23.01, 0.05)
	if max(r.Spectrum[13], r.Spectrum[19], r.Bands[0], r.Bands[2]) > -70 || r.Frame != 132*192 {
		t.Errorf("got %+v", r)
	}
	live.Write(slices.Repeat([]float32{float32(math.NaN()), float32(math.Inf(1))}, 1440))
	if r := live.Read(); r.Level != -120 || r.Peak != -120 || r.Centroid != 0 {
		t.Errorf("samples that are not finite give %+v", r)
	}
}

func TestLiveDoesNotAllocate(t *testing.T) {
	tp, live := newTape(1), newLive(t, rate)
	tp.snare(0.5, 0.5)
	frames := tp.stereo(1, 1)
	if n := testing.AllocsPerRun(3, func() { live.Write(frames); live.Read() }); n > 0 {
		t.Errorf("%g allocations", n)
	}
}

func TestLiveRefusesBadSettings(t *testing.T) {
	_, rateErr := analysis.NewLive(0, nil)
	_, bandErr := analysis.NewLive(rate, []analysis.Band{{Name: "a", Low: 200, High: 100}})
	if rateErr == nil || bandErr == nil {
		t.Errorf("got %v and %v", rateErr, bandErr)
	}
}

func BenchmarkLive(b *testing.B) {
	live, second := newLive(b, 48000), newTapeAt(48000, 1).noise(0, 1, 0.1).stereo(1, 1)
	for b.Loop() {
		live.Write(second)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
}
