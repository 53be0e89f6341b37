package output

import (
	"sync/atomic"
	"unsafe"
)

// A fifo carries interleaved stereo from the audio thread, which adds whole
// blocks, to a reader, which takes any number of frames. Nobody ever waits.
//
// Both counts are frames since the stream began, so they are frame numbers too.
type fifo struct {
	samples []float32
	written atomic.Int64
	read    atomic.Int64
	// The audio thread stands in for a reader that has stopped, and the reader
	// may return at any moment. Whoever finds this taken goes away empty-handed.
	reading atomic.Bool
}

func newFIFO(frames int64) *fifo {
	blocks := (frames + blockFrames - 1) / blockFrames
	return &fifo{samples: make([]float32, blocks*blockFrames*channels)}
}

func (f *fifo) capacity() int64 { return int64(len(f.samples) / channels) }

func (f *fifo) queued() int64 {
	read := f.read.Load()
	return f.written.Load() - read
}

// vacant returns the next block to fill, or nil if the FIFO is full.
func (f *fifo) vacant() []float32 {
	if f.queued()+blockFrames > f.capacity() {
		return nil
	}
	first := f.written.Load() % f.capacity() * channels
	end := first + blockFrames*channels
	return f.samples[first:end:end]
}

// publish hands the vacant block to the reader.
func (f *fifo) publish() { f.written.Add(blockFrames) }

// take moves up to a dst-full out, and returns the number of the first frame
// and how many frames it moved.
func (f *fifo) take(dst []float32) (first, frames int64) {
	if !f.reading.CompareAndSwap(false, true) {
		return f.read.Load(), 0
	}
	defer f.reading.Store(false)
	first = f.read.Load()
	frames = min(f.queued(), int64(len(dst)/channels))
	dst = dst[:frames*channels]
	n := copy(dst, f.samples[first%f.capacity()*channels:])
	copy(dst[n:], f.samples)
	f.read.Add(frames)
	return first, frames
}

// discard drops the queued frames before frame, and reports whether there were any.
func (f *fifo) discard(frame int64) bool {
	frame = min(frame, f.written.Load())
	if frame <= f.read.Load() || !f.reading.CompareAndSwap(false, true) {
		return false
	}
	defer f.reading.Store(false)
	f.read.Store(max(frame, f.read.Load()))
	return true
}

// bytesOf views samples as bytes, which are little-endian on every machine that Burble is built for.
func bytesOf(samples []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(samples))), 4*len(samples))
}
