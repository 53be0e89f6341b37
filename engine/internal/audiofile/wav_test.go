package audiofile

import (
	"bytes"
	"io"
	"math"
	"slices"
	"testing"
	"testing/fstest"
)

// wavsOfOneSound are all three frames of 0.5 on the left and -0.25 on the right.
func wavsOfOneSound() map[string][]byte {
	data := func(frame any) []byte { return chunk("data", bytes.Repeat(pack(frame), 3)) }
	format16, data16, data24 := format(tagInteger, 2, 48000, 16), data([]int16{16384, -8192}), data([]byte{0, 0, 0x40, 0, 0, 0xE0})
	stating := func(size uint32) []byte {
		return pack([]byte("RIFF"), size, []byte("WAVE"), format16, []byte("data"), size, data16[8:])
	}
	odd := chunk("LIST", []byte("odd"))
	return map[string][]byte{
		"8 bits":             riff(format(tagInteger, 2, 48000, 8), data([]byte{192, 96})),
		"16 bits":            riff(format16, data16),
		"20 bits":            riff(format(tagInteger, 2, 48000, 20), data24),
		"24 bits":            riff(format(tagInteger, 2, 48000, 24), data24),
		"32 bits":            riff(format(tagInteger, 2, 48000, 32), data([]int32{1 << 30, -1 << 29})),
		"float":              riff(format(tagFloat, 2, 48000, 32), data([]float32{0.5, -0.25})),
		"double":             riff(format(tagFloat, 2, 48000, 64), data([]float64{0.5, -0.25})),
		"extensible":         riff(extensible(tagInteger, 2, 24, 3), data24),
		"extensible float":   riff(extensible(tagFloat, 2, 32, 0), data([]float32{0.5, -0.25})),
		"data first":         riff(data16, format16),
		"chunks all around":  riff(chunk("bext", make([]byte, 602)), odd, format16, odd, data16, odd),
		"no pad byte":        riff(odd[:11], odd[:11], format16, odd[:11], data16),
		"rubbish pad byte":   riff(odd[:11], []byte("x"), odd[:11], []byte(" "), format16, odd[:11], []byte("x"), data16),
		"tag after the end":  append(riff(format16, data16), "TAG\xff\xff\xff\xff\xff and more"...),
		"last chunk cut off": riff(format16, data16, chunk("id3 ", make([]byte, 100))[:20]),
		"half a frame more":  riff(format16, chunk("data", append(slices.Clone(data16[8:]), 1, 2))),
		"sizes of 0":         stating(0),
		"sizes of all ones":  stating(unknownSize),
		"sizes of 2 GB":      stating(0x7FFFF000),
		"RF64": pack([]byte("RF64"), uint32(unknownSize), []byte("WAVE"), chunk("ds64", pack([3]uint64{0, 12, 3}, uint32(0))),
			format16, []byte("data"), uint32(unknownSize), data16[8:], odd),
	}
}

func TestWAVsAsTheyAreSaved(t *testing.T) {
	for name, file := range wavsOfOneSound() {
		d, samples, err := decodeAll(file)
		if err != nil || d.Info != (Info{2, 48000, 3}) || !slices.Equal(samples, []float32{0.5, -0.25, 0.5, -0.25, 0.5, -0.25}) {
			t.Errorf("%s: got %v, error %v", name, samples, err)
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	good, data := floatWAV(48000, 1, noise(100)), chunk("data", make([]byte, 16))
	for cause, file := range map[string][]byte{
		"is empty":                          {},
		"only 4 bytes":                      good[:4],
		"cut short, inside its WAV header":  good[:30],
		"promises 400 bytes, and 56 are":    good[:100],
		"no fmt chunk":                      riff(data),
		"no data chunk":                     riff(format(tagInteger, 1, 48000, 16)),
		"fmt chunk is too short":            riff(chunk("fmt ", make([]byte, 8)), data),
		"extensible fmt chunk is too short": riff(format(tagExtensible, 1, 48000, 16), data),
		"has 0 channels":                    riff(format(tagInteger, 0, 48000, 16), data),
		"sample rate is 0 Hz":               riff(format(tagInteger, 1, 0, 16), data),
		"has 16-bit samples":                riff(format(tagFloat, 1, 48000, 16), data),
		"frames of 0 bytes":                 riff(format(tagInteger, 1, 48000, 0), data),
		"holds no sound":                    riff(format(tagInteger, 1, 48000, 16), chunk("data", nil), chunk("LIST", make([]byte, 40))),
	} {
		_, err := loadBytes(newStore(t, true), file, Use{})
		wantError(t, err, cause)
	}
	_, err := Probe(fstest.MapFS{}, "missing.wav")
	wantError(t, err, "does not exist")
}

func TestOnlyFiniteSamplesGetThrough(t *testing.T) {
	file := riff(format(tagFloat, 1, 48000, 64), chunk("data", pack([]float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300, 3e38, 2})))
	if _, samples, _ := decodeAll(file); !slices.Equal(samples, []float32{0, 0, 0, 0, 0, 2}) {
		t.Errorf("got %v", samples)
	}
}

func TestChannelsAreMixedDown(t *testing.T) {
	const h = halfPower
	for name, c := range map[string]struct {
		format []byte
		want   []float32 // left and right from each channel alone
	}{
		"5.1":                {format(tagFloat, 6, 48000, 32), []float32{1, 0, 0, 1, h, h, 0, 0, h, 0, 0, h}},
		"2.1 by its mask":    {extensible(tagFloat, 3, 32, 0b1011), []float32{1, 0, 0, 1, 0, 0}},
		"quad":               {extensible(tagFloat, 4, 32, 0), []float32{1, 0, 0, 1, h, 0, 0, h}},
		"32 recorded tracks": {format(tagFloat, 32, 48000, 32), slices.Repeat([]float32{0.25, 0, 0, 0.25}, 16)},
	} {
		channels := len(c.want) / 2
		identity := make([]float32, channels*channels)
		for i := range channels {
			identity[i*channels+i] = 1
		}
		if _, got, err := decodeAll(riff(c.format, chunk("data", pack(identity)))); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, error %v", name, got, err)
		}
	}
}

func TestSamplerLoopPoints(t *testing.T) {
	for _, c := range []struct {
		chunk []byte
		want  span
	}{
		{nil, span{0, 100}}, {sampler(10, 59), span{10, 60}}, {sampler(10, 100), span{10, 100}},
		{sampler(0, 0), span{0, 100}}, {sampler(50, 10), span{0, 100}}, {sampler(200, 300), span{0, 100}},
	} {
		sound := must(loadBytes(newStore(t, true), floatWAV(48000, 1, noise(100), c.chunk), Use{Loop: true}))
		if got := (span{sound.LoopStart, sound.LoopEnd}); got != c.want {
			t.Errorf("got loop %v, want %v", got, c.want)
		}
	}
}

func TestDecoderSeeksAndEnds(t *testing.T) {
	samples, got := noise(20), make([]float32, 9)
	d := must(NewDecoder(bytes.NewReader(floatWAV(48000, 2, samples))))
	wantError(t, d.SeekFrame(11), "outside")
	if err := d.SeekFrame(7); err != nil {
		t.Fatal(err)
	}
	if n, err := d.Read(got); n != 3 || err != nil || !slices.Equal(got[:6], samples[14:]) {
		t.Errorf("read %d frames %v, error %v", n, got, err)
	}
	if n, err := d.Read(got); n != 0 || err != io.EOF {
		t.Errorf("at the end, read %d frames, error %v", n, err)
	}
}

func TestIsAudio(t *testing.T) {
	for name, want := range map[string]bool{"a/b.wav": true, "Line 1.MP3": true, "x.Aiff": true, "a.wav~": false, "wav": false, "a.burble": false} {
		if IsAudio(name) != want {
			t.Errorf("IsAudio(%q) is not %v", name, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, file := range wavsOfOneSound() {
		f.Add(file)
	}
	f.Add(floatWAV(44100, 1, noise(50), sampler(3, 20)))
	f.Add(riff(extensible(tagInteger, 6, 16, 0x3F), chunk("data", make([]byte, 24))))
	f.Add(slices.Concat([]byte("ID3\x04\x00\x00\x00\x00\x00\x00"), bytes.Repeat(xingFrame([]byte{0xFF, 0xF3, 0, 0xC0}, 3), 4)))
	f.Add(pack([]byte("fLaC\x84\x00\x00\x18"), uint32(0), uint32(1), uint32(12), []byte("LOOPSTART=10")))
	f.Add(pack([]byte("OggS\x00\x06"), [20]byte{}, []byte("\x01\x08OpusHead")))
	f.Fuzz(func(t *testing.T, file []byte) {
		taggedLoop(file, 100)
		sound, err := loadBytes(newStore(t, true), file, Use{Loop: len(file)%4 == 0, Rare: true})
		if err != nil {
			return
		}
		if sound.LoopStart < 0 || sound.LoopStart >= sound.LoopEnd || sound.LoopEnd > sound.Frames || !(sound.Step > 0) {
			t.Fatalf("got %+v", sound)
		}
		for _, x := range slices.Concat(sound.Page(0).Data[:]...) {
			if x-x != 0 {
				t.Fatalf("got sample %v", x)
			}
		}
	})
}
