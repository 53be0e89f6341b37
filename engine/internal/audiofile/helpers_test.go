package audiofile

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got error %v, want one that says %q", err, cause)
	}
}

func pack(values ...any) []byte {
	var b []byte
	for _, value := range values {
		b = must(binary.Append(b, le, value))
	}
	return b
}

func chunk(id string, body []byte) []byte {
	return slices.Concat([]byte(id), pack(uint32(len(body))), body, make([]byte, len(body)%2))
}

func riff(chunks ...[]byte) []byte {
	return chunk("RIFF", append([]byte("WAVE"), slices.Concat(chunks...)...))
}

func formatBody(tag, channels, rate, bits int) []byte {
	frameSize := channels * ((bits + 7) / 8)
	return pack(uint16(tag), uint16(channels), uint32(rate), uint32(rate*frameSize), uint16(frameSize), uint16(bits))
}

func format(tag, channels, rate, bits int) []byte {
	return chunk("fmt ", formatBody(tag, channels, rate, bits))
}

func extensible(tag, channels, bits int, mask uint32) []byte {
	return chunk("fmt ", pack(formatBody(tagExtensible, channels, 48000, bits), uint16(22), uint16(bits), mask, uint16(tag),
		[]byte("\x00\x00\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71")))
}

func sampler(first, last uint32) []byte {
	return chunk("smpl", pack([7]uint32{}, uint32(1), [3]uint32{}, first, last, [2]uint32{}))
}

func floatWAV(rate, channels int, samples []float32, more ...[]byte) []byte {
	return riff(format(tagFloat, channels, rate, 32), chunk("data", pack(samples)), slices.Concat(more...))
}

func sine(frames, rate int, freq, amplitude float64) []float32 {
	samples := make([]float32, frames)
	for i := range samples {
		samples[i] = float32(amplitude * math.Cos(2*math.Pi*freq*float64(i)/float64(rate)))
	}
	return samples
}

func noise(n int) []float32 {
	random, samples := rand.New(rand.NewPCG(1, 2)), make([]float32, n)
	for i := range samples {
		samples[i] = random.Float32() - 0.5
	}
	return samples
}

func interleave(channels ...[]float32) []float32 {
	var samples []float32
	for i := range channels[0] {
		for _, channel := range channels {
			samples = append(samples, channel[i])
		}
	}
	return samples
}

func largestDifference(a, b []float32) float64 {
	largest := 0.0
	for i := range a {
		largest = max(largest, math.Abs(float64(a[i]-b[i])))
	}
	return largest
}

// amplitudeAt measures one frequency through a Hann window.
func amplitudeAt(samples []float32, rate int, freq float64) float64 {
	var re, im float64
	for i, x := range samples {
		weighted := float64(x) * (1 - math.Cos(2*math.Pi*float64(i)/float64(len(samples))))
		sin, cos := math.Sincos(2 * math.Pi * freq * float64(i) / float64(rate))
		re, im = re+weighted*cos, im+weighted*sin
	}
	return 2 * math.Hypot(re, im) / float64(len(samples))
}

func decodeAll(file []byte) (*Decoder, []float32, error) {
	d, err := NewDecoder(bytes.NewReader(file))
	if err != nil {
		return nil, nil, err
	}
	defer d.Close()
	samples := make([]float32, d.Frames*int64(d.Channels))
	if d.Frames > 0 {
		_, err = d.Read(samples)
	}
	return d, samples, err
}

func newStore(t testing.TB, offline bool) *Store {
	store := NewStore(48000, offline)
	t.Cleanup(store.Close)
	return store
}

func loadBytes(store *Store, file []byte, how Use) (*Sound, error) {
	return store.Load(fstest.MapFS{"sound": {Data: file}}, "sound", how)
}

// channelOf reads one channel of an offline or resident sound from start to end.
func channelOf(sound *Sound, channel int) []float32 {
	var samples []float32
	for int64(len(samples)) < sound.Frames {
		samples = append(samples, sound.Page(int64(len(samples))).Data[channel]...)
	}
	return samples
}

func writeFile(t testing.TB, dir, name string, content []byte) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
		t.Fatal(err)
	}
}

// run runs a command line in dir and gives its output. It skips the test without the program or libsndfile.
func run(t testing.TB, dir, line string) []byte {
	t.Helper()
	words := strings.Fields(line)
	if _, err := exec.LookPath(words[0]); err != nil {
		t.Skipf("%s is not installed", words[0])
	}
	if _, err := libsndfile(); err != nil {
		t.Skip(err)
	}
	var complaints bytes.Buffer
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Stderr = dir, &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, &complaints)
	}
	return output
}

// encode has a program turn in.wav into the file that its last word names, or into its output if that is "-".
func encode(t testing.TB, wav []byte, line string) []byte {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, dir, "in.wav", wav)
	line = strings.NewReplacer("sox ", "sox in.wav ", "ffmpeg ", "ffmpeg -i in.wav ").Replace(line)
	output := run(t, dir, line)
	if name := line[strings.LastIndex(line, " ")+1:]; name != "-" {
		return must(os.ReadFile(filepath.Join(dir, name)))
	}
	return output
}
