package audiofile

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// write hands samples to a new Writer in pieces, and leaves it open.
func write(t *testing.T, channels int, samples []float32, piece int) (*Writer, string) {
	path := filepath.Join(t.TempDir(), "out.wav")
	w := must(Create(path, 44100, channels))
	t.Cleanup(func() { w.Close() })
	for part := range slices.Chunk(samples, piece) {
		if err := w.Write(part); err != nil {
			t.Fatal(err)
		}
	}
	return w, path
}

func finish(t *testing.T, w *Writer, path string) []byte {
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return must(os.ReadFile(path))
}

func TestWriterRoundTrip(t *testing.T) {
	samples := noise(50000)
	for channels := 1; channels <= 2; channels++ {
		w, path := write(t, channels, samples, 128)
		file := finish(t, w, path)
		if d, got, err := decodeAll(file); err != nil || d.Info != (Info{channels, 44100, int64(50000 / channels)}) || !slices.Equal(got, samples) {
			t.Errorf("%d channels came back changed, error %v", channels, err)
		}
		if !bytes.HasSuffix(file, pack(samples)) || int(le.Uint32(file[4:])) != len(file)-8 {
			t.Error("the samples do not end the file and its RIFF chunk")
		}
		if w, path = write(t, channels, samples, 50000); !bytes.Equal(file, finish(t, w, path)) {
			t.Error("the same samples gave other bytes")
		}
	}
}

func TestOtherProgramsReadWhatIsWritten(t *testing.T) {
	samples := []float32{0.5, -0.25, 0.125, 0}
	w, path := write(t, 2, samples, 2)
	file := finish(t, w, path)
	for _, line := range []string{"sox -t f32 -", "ffmpeg -f f32le -"} {
		if got := encode(t, file, line); !bytes.Equal(got, pack(samples)) {
			t.Errorf("%s gave %v", line, got)
		}
	}
}

func TestFileThatIsNeverClosedOpens(t *testing.T) {
	samples := noise(100000)
	_, path := write(t, 2, samples, 128)
	_, got, err := decodeAll(must(os.ReadFile(path)))
	if err != nil || len(got) < len(samples)-flushSize/4 || !slices.Equal(got, samples[:len(got)]) {
		t.Errorf("got %d samples, error %v", len(got), err)
	}
}

func TestWriterGoesRF64(t *testing.T) {
	const skipped = 5 << 30 // left as a hole, so the test writes little
	w, path := write(t, 2, nil, 1)
	w.written = skipped
	must(w.file.Seek(headerSize+skipped, 0))
	if err := w.Write([]float32{0.5, -0.25}); err != nil || w.Close() != nil {
		t.Fatal("cannot write past 4 GB:", err)
	}
	file, last := must(open(os.DirFS(filepath.Dir(path)), "out.wav")), make([]float32, 2)
	defer file.close()
	if file.SeekFrame(skipped/8) != nil || file.Frames != skipped/8+1 || must(file.Read(last)) != 1 || last[1] != -0.25 {
		t.Errorf("got %d frames, the last %v", file.Frames, last)
	}
	if got := run(t, "", "ffprobe -show_entries stream=duration_ts -of csv "+path); strings.TrimSpace(string(got)) != "stream,671088641" {
		t.Errorf("ffprobe found %s", got)
	}
}

func TestWriterRefusals(t *testing.T) {
	_, err := Create(filepath.Join(t.TempDir(), "out.wav"), 48000, 3)
	wantError(t, err, "3 channels")
	_, err = Create(filepath.Join(t.TempDir(), "out.wav"), 0, 2)
	wantError(t, err, "0 Hz")
	w, _ := write(t, 2, nil, 1)
	wantError(t, w.Write(make([]float32, 3)), "whole number")
	w.file.Close() // every write fails from here on, as on a full disk
	wantError(t, w.Write(make([]float32, flushSize)), "write")
	wantError(t, w.Close(), "write")
}
