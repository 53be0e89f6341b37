package render_test

import (
	"bytes"
	"math"
	"testing"

	"burble/engine/internal/control"
	"burble/engine/internal/render"
)

// These are faults that users of other engines have met.

func TestAStopDoesNotClick(t *testing.T) {
	k := play(t, "event hum { out = sine(100Hz) * 0.5 }", "0 start a hum; 0.5025 stop a", 1)
	if step := largestStep(k.left); step > 0.01 || k.left[24180] <= 0.05 {
		t.Errorf("the largest step is %g, and frame 24,180 is %g", step, k.left[24180])
	}
	k.wantSilence(24424, toTheEnd)
	k.wantLog(control.Ended, "24360 hum stopped")
}

func TestTheFirstBlockHasItsPlaceAndGain(t *testing.T) {
	k := play(t, "event far { distance 2..60 linear; out = sine(1kHz) * 0.5 }", "0 start a far x=100; 0.5 start b far gain=0.1", 1)
	k.wantSilence(0, 24000)
	near(t, "the left", k.left[24012], 0.0354, 0.0005)
	near(t, "the right", k.right[24012], 0.0354, 0.0005)
	near(t, "the peak", peak(k.left), 0.0354, 0.0006)
}

func TestAnInstanceStoppedWhilePausedEnds(t *testing.T) {
	for _, stop := range []string{"stop a now", "stop a"} {
		k := play(t, "event pad { out = sine(440Hz) * adsr(gate, 5ms, 0s, 1, 300ms) * 0.5 }", "0 start a pad; 0.5 pause a; 1 "+stop+"; 2 resume a", 3)
		k.wantOneEnd(48000, 48304)
		k.wantSilence(25000, toTheEnd)
		k.wantLog(control.Error, "")
	}
}

func TestSoundsOverTheLimitDoNotPlayLate(t *testing.T) {
	files := map[string][]byte{"flat.wav": floatWAV(rate, 2, 24000, func(int, int) float64 { return 0.1 })}
	for policy, want := range map[string]struct{ started, dropped, silentFrom int }{"none": {2, 3, 24800}, "oldest": {5, 0, 26240}} {
		k := open(t, setup{
			patch: `event shot { oneshot; limit 2 steal ` + policy + `; out = sample("flat.wav") }`, files: files,
			score: "0 play shot; 0.01 play shot; 0.02 play shot; 0.03 play shot; 0.04 play shot",
		}).until(3)
		if len(k.of(control.Started)) != want.started || len(k.of(control.Ended)) != want.started || len(k.of(control.Dropped)) != want.dropped {
			t.Errorf("steal %s: %v", policy, k.notes)
		}
		k.wantSilence(want.silentFrom, toTheEnd)
		near(t, "frame 12,000", k.left[12000], 0.2, 0.0001)
	}
}

func TestAWAVsLevelDoesNotDependOnItsBits(t *testing.T) {
	format := func(tag, bits int, more ...any) []byte {
		return chunk("fmt ", append([]any{uint16(tag), uint16(2), uint32(rate), uint32(rate * bits / 4), uint16(bits / 4), uint16(bits)}, more...)...)
	}
	wav := func(format []byte, frame ...byte) []byte {
		return chunk("RIFF", []byte("WAVE"), format, chunk("data", bytes.Repeat(frame, 4800)))
	}
	pcm := []byte("\x01\x00\x00\x00\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71")
	for name, file := range map[string][]byte{
		"8":          wav(format(1, 8), 192, 96),
		"16":         wav(format(1, 16), 0, 0x40, 0, 0xe0),
		"24":         wav(format(1, 24), 0, 0, 0x40, 0, 0, 0xe0),
		"extensible": wav(format(0xfffe, 24, uint16(22), uint16(24), uint32(3), pcm), 0, 0, 0x40, 0, 0, 0xe0),
		"float":      floatWAV(rate, 2, 4800, func(_, channel int) float64 { return 0.5 - 0.75*float64(channel) }),
	} {
		k := open(t, setup{patch: `event s { oneshot; out = sample("f.wav") }`, score: "0 play s", files: map[string][]byte{"f.wav": file}}).until(0.1)
		near(t, name+", left", k.left[1000], 0.5, 0.0001)
		near(t, name+", right", k.right[1000], -0.25, 0.0001)
	}
}

func TestAFileAtAnotherRateKeepsItsSpeed(t *testing.T) {
	files := map[string][]byte{"tone.wav": floatWAV(44100, 2, 44100, tone(44100, 1000))}
	for _, rate := range []int{48000, 96000} {
		k := open(t, setup{patch: `event s { oneshot; out = sample("tone.wav") }`, score: "0 play s", files: files, rate: rate}).until(2)
		near(t, "the pitch", pitch(k.left[1000:rate-1000])*float64(rate), 1000, 1)
		last := len(k.left) - 1
		for last > 0 && math.Abs(float64(k.left[last])) <= 0.01 {
			last--
		}
		near(t, "the last frame", float64(last), float64(rate), float64(rate/3000))
	}
}

// discard renders without keeping the sound, and returns the least size of any sample that is not 0.
func (k *take) discard(seconds int) (least float64) {
	var block [2 * render.Block]float32
	least = math.Inf(1)
	for range seconds * rate / render.Block {
		k.r.Render(&block)
		for _, x := range block {
			if size := math.Abs(float64(x)); x != 0 && !(size >= least) {
				least = size
			}
		}
	}
	return least
}

func TestAnOscillatorDoesNotAge(t *testing.T) {
	k := open(t, setup{patch: "event tone { out = sine(997Hz) * 0.5 }", score: "0 start a tone"})
	k.discard(399)
	k.until(1)
	hertz := pitch(k.left) * rate
	near(t, "the pitch", hertz, 997, 0.01)
	var sine, cosine float64
	for i, x := range k.left {
		s, c := math.Sincos(2 * math.Pi * hertz * float64(i) / rate)
		sine, cosine = sine+2*s*float64(x)/rate, cosine+2*c*float64(x)/rate
	}
	near(t, "the amplitude", math.Hypot(sine, cosine), 0.3536, 0.001)
	for i := range k.left {
		s, c := math.Sincos(2 * math.Pi * hertz * float64(i) / rate)
		k.left[i] -= float32(sine*s + cosine*c)
	}
	if rest := decibels(rms(k.left) / 0.25); rest > -70 {
		t.Errorf("what remains is at %.1f dB", rest)
	}
}

const ring = "event ring { out = (noise() * decay(start, 50ms)).lowpass(200Hz, q: 5).comb(10ms).reverb(time: 500ms) * 0.1 }"

func TestDyingTailsMakeNoDenormals(t *testing.T) {
	k := open(t, setup{patch: ring, score: "0 start a ring"})
	if least := k.discard(20); !(least >= 1.17e-38 && least < 1e-30) {
		t.Errorf("the least sample is %g", least)
	}
	k.until(0.1).wantLog(control.Ended, "")
}

func TestABusKeepsItsTail(t *testing.T) {
	k := play(t, `bus hall { out = input.reverb(time: 2s) }
		event tick { oneshot; bus hall; out = noise() * decay(start, 20ms) * 0.5 }
		event hush { bus hall; out = sine(440Hz) * 0 }`, "0 play tick; 6 start h hush", 7)
	k.wantOneEnd(0, 9600)
	early, late := rms(k.left[24000:28800]), rms(k.left[72000:76800])
	if early <= 0.00001 || peak(k.left[6*rate:]) > 0.00001 {
		t.Errorf("the tail is %g at first and %g from 6 s", early, peak(k.left[6*rate:]))
	}
	near(t, "its fall in a second", decibels(early/late), 30, 10)
}
