package analysis_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"burble/engine/analysis"
)

const rate = 44100

// A tape is a mono test sound. It shares no code with the songs that the network learned from.
type tape struct {
	rate    int
	samples []float32
	random  *rand.Rand
}

func newTape(seconds float64) *tape { return newTapeAt(rate, seconds) }

func newTapeAt(rate int, seconds float64) *tape {
	return &tape{rate, make([]float32, int(seconds*float64(rate))), rand.New(rand.NewPCG(1, 2))}
}

func (tp *tape) add(start, seconds float64, wave func(age float64) float64) *tape {
	first := int(math.Round(start * float64(tp.rate)))
	for i := first; i < min(first+int(seconds*float64(tp.rate)), len(tp.samples)); i++ {
		tp.samples[i] += float32(wave(float64(i-first) / float64(tp.rate)))
	}
	return tp
}

func (tp *tape) sine(start, seconds, hertz, gain float64) *tape {
	return tp.add(start, seconds, func(age float64) float64 { return gain * math.Sin(2*math.Pi*hertz*age) })
}

func (tp *tape) noise(start, seconds, gain float64) *tape {
	return tp.add(start, seconds, func(float64) float64 { return gain * tp.random.NormFloat64() })
}

// note is a plucked string at a MIDI key.
func (tp *tape) note(start, seconds, key, gain float64) {
	hertz := 440 * math.Exp2((key-69)/12)
	tp.add(start, seconds, func(age float64) float64 {
		s, c := math.Sincos(2 * math.Pi * hertz * age)
		return gain * min(age*300, 1, (seconds-age)*30) / (1 + 3*age) * s * (1 + c + c*c/2)
	})
}

func (tp *tape) kick(start, gain float64) {
	tp.add(start, 0.25, func(age float64) float64 {
		return gain * math.Exp(-age*22) * math.Sin(2*math.Pi*(55*age+1.5*(1-math.Exp(-age*40))))
	})
}

func (tp *tape) snare(start, gain float64) {
	tp.add(start, 0.2, func(age float64) float64 {
		return gain * math.Exp(-age*28) * (tp.random.NormFloat64()/3 + math.Sin(2*math.Pi*190*age)/2)
	})
}

func (tp *tape) hat(start, gain float64) {
	var a, b, c float64
	tp.add(start, 0.08, func(age float64) float64 {
		a, b, c = tp.random.NormFloat64(), a, b
		return gain * math.Exp(-age*70) * (a - 2*b + c) / 4
	})
}

// A tune is played by a small band.
type tune struct {
	meter   int
	offBeat float64     // where in a beat the hi-hat falls between
	chords  [][]float64 // one for each bar, in turn
	drums   bool
}

var (
	cMajor = [][]float64{{48, 64, 67}, {53, 65, 69}, {43, 62, 71}, {48, 64, 67}}
	fMinor = [][]float64{{41, 68, 72}, {46, 65, 73}, {48, 64, 67}, {41, 68, 72}}
	rock   = tune{4, 0.5, cMajor, true}
)

// play fills the time from start to end, at a tempo that depends on the time.
func (tp *tape) play(t tune, start, end float64, bpm func(seconds float64) float64) (beats, downbeats []float64) {
	for i, at := 0, start; at < end-0.05; i++ {
		period, place, chord := 60/bpm(at), i%t.meter, t.chords[i/t.meter%len(t.chords)]
		beats = append(beats, at)
		if place == 0 {
			downbeats = append(downbeats, at)
			tp.note(at, min(period*float64(t.meter), end-at), chord[0]-12, 0.12)
		}
		for _, key := range chord {
			tp.note(at, period*0.8, key, 0.04)
		}
		if t.drums {
			if place == 0 || place == 2 && t.meter == 4 {
				tp.kick(at, 0.4)
			} else {
				tp.snare(at, 0.25)
			}
			tp.hat(at, 0.1)
			tp.hat(at+t.offBeat*period, 0.07)
		}
		at += period
	}
	return beats, downbeats
}

func steady(bpm float64) func(float64) float64 { return func(float64) float64 { return bpm } }

// wav gives a file with a channel for each gain.
func (tp *tape) wav(gains ...float32) []byte {
	if gains == nil {
		gains = []float32{1}
	}
	le, n := binary.LittleEndian, uint32(len(gains))
	size := 4 * n * uint32(len(tp.samples))
	file := le.AppendUint32([]byte("RIFF"), 36+size)
	file, _ = binary.Append(append(file, "WAVEfmt "...), le, []uint32{16, 3 | n<<16, uint32(tp.rate), 4 * n * uint32(tp.rate), 4*n | 32<<16})
	file = slices.Grow(le.AppendUint32(append(file, "data"...), size), int(size))
	for _, x := range tp.samples {
		for _, gain := range gains {
			file = le.AppendUint32(file, math.Float32bits(gain*x))
		}
	}
	return file
}

func analyze(t testing.TB, file []byte, options analysis.Options) *analysis.Song {
	t.Helper()
	song, err := analysis.Analyze(t.Context(), bytes.NewReader(file), options)
	if err != nil {
		t.Fatal(err)
	}
	return song
}

func (tp *tape) analyze(t testing.TB) *analysis.Song {
	t.Helper()
	return analyze(t, tp.wav(), analysis.Options{})
}

// expectTimes allows some times to be missing or extra, in all.
func expectTimes(t *testing.T, what string, got, want []float64, tolerance float64, allowed int) {
	t.Helper()
	unmatched := func(these, those []float64) []float64 {
		return slices.DeleteFunc(slices.Clone(these), func(a float64) bool {
			return slices.ContainsFunc(those, func(b float64) bool { return math.Abs(a-b) <= tolerance })
		})
	}
	if missing, extra := unmatched(want, got), unmatched(got, want); len(missing)+len(extra) > allowed || len(got) > len(want)+allowed {
		t.Errorf("%s: %d for %d; missing %.3f, extra %.3f", what, len(got), len(want), missing, extra)
	}
}

func expectNear[T float32 | float64](t *testing.T, what string, got T, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Errorf("%s is %g, want %g within %g", what, got, want, tolerance)
	}
}
