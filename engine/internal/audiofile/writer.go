package audiofile

import (
	"cmp"
	"fmt"
	"io/fs"
	"math"
	"os"
)

const (
	headerSize = 94
	flushSize  = 64 << 10 // a kill loses at most this much: 0.17 s of stereo at 48 kHz
)

// A Writer writes a 32-bit float WAV, which becomes RF64 if it grows past 4 GB. The same samples always give the same
// bytes. The header is kept up to date, so a file that is never closed still opens.
type Writer struct {
	file           *os.File
	rate, channels int
	regular        bool  // false for a pipe or a device, whose header cannot be rewritten
	written        int64 // bytes of samples
	pending        []byte
	err            error // the first failure, after which nothing is written
}

// Create starts a mono or stereo file, replacing any at path.
func Create(path string, rate, channels int) (*Writer, error) {
	if channels != 1 && channels != 2 {
		return nil, fmt.Errorf("cannot write %s with %d channels: it must have 1 or 2", path, channels)
	}
	if rate < minRate || rate > maxRate {
		return nil, fmt.Errorf("cannot write %s at %d Hz: the rate must be %d to %d Hz", path, rate, minRate, maxRate)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return nil, err
	}
	w := &Writer{file: file, rate: rate, channels: channels, pending: make([]byte, 0, flushSize)}
	info, err := file.Stat()
	if err == nil {
		w.regular = info.Mode().IsRegular()
		_, err = file.Write(w.header())
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return w, nil
}

// Write adds whole frames.
func (w *Writer) Write(interleaved []float32) error {
	if len(interleaved)%w.channels != 0 {
		return fmt.Errorf("%d samples are not a whole number of stereo frames", len(interleaved))
	}
	for len(interleaved) > 0 && w.err == nil {
		n := min(len(interleaved), (flushSize-len(w.pending))/4)
		for _, x := range interleaved[:n] {
			w.pending = le.AppendUint32(w.pending, math.Float32bits(x))
		}
		if interleaved = interleaved[n:]; len(w.pending) == flushSize {
			w.flush()
		}
	}
	return w.err
}

// flush writes the samples first, so that the header never promises more than is there.
func (w *Writer) flush() {
	if _, w.err = w.file.Write(w.pending); w.err != nil {
		return
	}
	w.written += int64(len(w.pending))
	w.pending = w.pending[:0]
	if w.regular {
		_, w.err = w.file.WriteAt(w.header(), 0)
	}
}

// Close finishes the file, and returns the first error that writing it met.
func (w *Writer) Close() error {
	if w.err == nil {
		w.flush()
	}
	err := cmp.Or(w.err, w.file.Close())
	w.err = fs.ErrClosed
	return err
}

// header is always headerSize bytes: a JUNK chunk holds the room that RF64's ds64 chunk would need.
func (w *Writer) header() []byte {
	frameSize := 4 * w.channels
	total, frames := w.written+headerSize-8, w.written/int64(frameSize)
	large := total >= unknownSize
	size32 := func(size int64) uint32 {
		if large || !w.regular {
			return unknownSize
		}
		return uint32(size)
	}
	chunk := func(h []byte, id string, size uint32) []byte { return le.AppendUint32(append(h, id...), size) }

	h := make([]byte, 0, headerSize)
	if large {
		h = chunk(append(chunk(h, "RF64", unknownSize), "WAVE"...), "ds64", 28)
		for _, size := range []int64{total, w.written, frames} {
			h = le.AppendUint64(h, uint64(size))
		}
		h = le.AppendUint32(h, 0) // no table of other sizes
	} else {
		h = append(chunk(h, "RIFF", size32(total)), "WAVE"...)
	}
	h = chunk(h, "fmt ", 18)
	h = le.AppendUint16(h, tagFloat)
	h = le.AppendUint16(h, uint16(w.channels))
	h = le.AppendUint32(h, uint32(w.rate))
	h = le.AppendUint32(h, uint32(w.rate*frameSize))
	h = le.AppendUint16(h, uint16(frameSize))
	h = le.AppendUint16(h, 32) // bits in a sample
	h = le.AppendUint16(h, 0)  // no extension
	h = le.AppendUint32(chunk(h, "fact", 4), size32(frames))
	if !large {
		h = append(chunk(h, "JUNK", 28), make([]byte, 28)...)
	}
	return chunk(h, "data", size32(w.written))
}
