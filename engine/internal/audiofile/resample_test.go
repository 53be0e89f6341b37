package audiofile

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

var ratePairs = [][2]int{{44100, 48000}, {48000, 44100}, {96000, 48000}, {8000, 48000}, {44100, 96000}, {192000, 22050}, {44101, 48000}, {48000, 11127}}

func resample(samples []float32, from, to, piece int) []float32 {
	r := NewResampler(from, to)
	var out []float32
	for part := range slices.Chunk(samples, piece) {
		out = r.Append(out, part)
	}
	return r.Finish(out)
}

func middle(samples []float32) []float32 { return samples[len(samples)/4 : len(samples)*3/4] }

// A comparison with the ideal sine, frame by frame, bounds ripple, delay and images all at once.
func TestPassBandComesThroughUnchanged(t *testing.T) {
	for _, rates := range ratePairs {
		from, to := rates[0], rates[1]
		for _, fraction := range []float64{0, 0.01, 0.3, 0.7, 0.88, passBand} {
			freq := fraction * float64(min(from, to)) / 2
			got := resample(sine(from/10, from, freq, 1), from, to, from)
			if miss := largestDifference(middle(got), middle(sine(len(got), to, freq, 1))); miss > 3e-5 {
				t.Errorf("%d to %d Hz: a sine of %.0f Hz is off by %.1f dB", from, to, freq, 20*math.Log10(miss))
			}
		}
	}
}

func TestStopBandIs100dBDown(t *testing.T) {
	for _, rates := range ratePairs {
		from, to := rates[0], rates[1]
		for _, fraction := range []float64{1.0001, 1.002, 1.005, 1.02, 1.08, 1.5, 3.3} {
			freq, leak := fraction*float64(min(from, to))/2, 0.0
			if freq >= float64(max(from, to))/2 || from < to && (fraction < 1.02 || fraction > 2) {
				continue
			}
			if from > to { // would be an alias
				got := middle(resample(sine(from/10, from, freq, 1), from, to, from))
				leak = largestDifference(got, make([]float32, len(got)))
			} else { // would be an image
				leak = amplitudeAt(middle(resample(sine(from, from, float64(from)-freq, 1), from, to, from)), to, freq)
			}
			if leak > 1e-5 {
				t.Errorf("%d to %d Hz: %.0f Hz leaks at %.1f dB", from, to, freq, 20*math.Log10(leak))
			}
		}
	}
}

func TestResampledLengthAndPieces(t *testing.T) {
	for _, rates := range append(ratePairs, [2]int{48000, 48000}) {
		for _, frames := range []int{0, 1, 50, 3001} {
			from, to, samples := rates[0], rates[1], noise(frames)
			whole := resample(samples, from, to, 1<<20)
			if want := (frames*to + from - 1) / from; len(whole) != want {
				t.Errorf("%d frames from %d to %d Hz became %d, want %d", frames, from, to, len(whole), want)
			}
			if !slices.Equal(whole, resample(samples, from, to, 1)) || !slices.Equal(whole, resample(samples, from, to, 777)) {
				t.Errorf("%d to %d Hz: the output depends on the size of the pieces", from, to)
			}
		}
	}
}

func TestDotMatchesItsPortableTwin(t *testing.T) {
	values := noise(2000)
	for n := 16; n < 900; n += 16 {
		weights, samples := values[:n], values[n+n/16:]
		if got, want := dot(weights, samples), dotPortable(weights, samples); math.Abs(float64(got-want)) > 1e-5 {
			t.Errorf("%d products: got %v, want %v", n, got, want)
		}
	}
}

func TestSoundAtTheEnginesRateIsUntouched(t *testing.T) {
	left, right := noise(5000), sine(5000, 48000, 100, 1)
	sound := must(loadBytes(newStore(t, false), floatWAV(48000, 2, interleave(left, right)), Use{Loop: true}))
	if sound.Step != 1 || sound.LoopEnd != 5000 || !slices.Equal(channelOf(sound, 0), left) || !slices.Equal(channelOf(sound, 1), right) {
		t.Errorf("the sound changed: step %v, loop end %d", sound.Step, sound.LoopEnd)
	}
}

func TestSoundAtAnotherRateIsResampled(t *testing.T) {
	samples := noise(44100)
	for _, how := range []Use{{}, {Rare: true}} {
		sound := must(loadBytes(newStore(t, true), floatWAV(44100, 1, samples, sampler(4410, 22049)), how))
		if sound.Frames != 48000 || sound.Step != 1 || sound.LoopStart != 4800 || sound.LoopEnd != 24000 {
			t.Errorf("got %+v", sound)
		}
		if !slices.Equal(channelOf(sound, 1), resample(samples, 44100, 48000, 1000)) {
			t.Errorf("%+v: the pages are not the resampled file", how)
		}
	}
}

// The loop holds whole cycles of a sine and is surrounded by noise, none of which may show in it.
func TestConvertedLoopIsSeamlessAndInTune(t *testing.T) {
	for _, c := range []struct{ rate, before, length, after, cycles int }{
		{44100, 0, 10007, 0, 100}, {44100, 1234, 30011, 500, 2000}, {96000, 777, 9001, 0, 50}, {22050, 3, 37, 3, 1},
	} {
		freq := float64(c.cycles*c.rate) / float64(c.length)
		samples := slices.Concat(noise(c.before), sine(c.length, c.rate, freq, 1), noise(c.after))
		file := floatWAV(c.rate, 1, samples, sampler(uint32(c.before), uint32(c.before+c.length-1)))
		sound := must(loadBytes(newStore(t, true), file, Use{Loop: true, Rare: true}))
		length := float64(sound.LoopEnd - sound.LoopStart)
		if heard := float64(c.cycles) * 48000 * sound.Step / length; math.Abs(heard/freq-1) > 1e-12 {
			t.Errorf("%+v: the loop plays at %v Hz, want %v", c, heard, freq)
		}
		for i, x := range channelOf(sound, 0)[sound.LoopStart:sound.LoopEnd] {
			turns := (float64(sound.LoopStart)+float64(i))/length - float64(c.before)/float64(c.length)
			if want := math.Cos(2 * math.Pi * float64(c.cycles) * turns); math.Abs(float64(x)-want) > 3e-5 {
				t.Fatalf("%+v: frame %d of the loop is %v, want %v", c, i, x, want)
			}
		}
	}
}

// BenchmarkResample converts a second of one channel.
func BenchmarkResample(b *testing.B) {
	for _, rates := range [][2]int{{44100, 48000}, {44101, 48000}, {96000, 48000}, {44100, 22050}} {
		b.Run(fmt.Sprint(rates[0], "to", rates[1]), func(b *testing.B) {
			r, second := NewResampler(rates[0], rates[1]), noise(rates[0])
			var out []float32
			for b.Loop() {
				out = r.Append(out[:0], second)
			}
		})
	}
}
