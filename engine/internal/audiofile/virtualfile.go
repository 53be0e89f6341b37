package audiofile

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
)

// readAhead is in bytes. The MP3 decoder asks for four at a time.
const readAhead = 16 << 10

// A virtualFile is what libsndfile sees of a reader: a prefix from memory, then a part of the reader.
type virtualFile struct {
	prefix   []byte
	r        io.ReadSeeker
	part     span // in bytes
	position int64
	buffer   []byte
	bufferAt int64 // in r
	err      error // why a read failed, which libsndfile cannot be told
}

func (v *virtualFile) length() int64 { return int64(len(v.prefix)) + v.part.length() }

func (v *virtualFile) seek(offset int64, whence int32) int64 {
	switch whence {
	case io.SeekCurrent:
		offset += v.position
	case io.SeekEnd:
		offset += v.length()
	}
	if offset < 0 {
		return -1
	}
	v.position = offset
	return offset
}

func (v *virtualFile) read(dst []byte) int {
	n := copy(dst, v.prefix[min(v.position, int64(len(v.prefix))):])
	v.position += int64(n)
	for n < len(dst) && v.position < v.length() {
		at := v.part.start + v.position - int64(len(v.prefix))
		if at < v.bufferAt || at >= v.bufferAt+int64(len(v.buffer)) {
			size := int(min(readAhead, v.part.end-at))
			v.buffer, v.bufferAt = slices.Grow(v.buffer[:0], size)[:size], at
			if err := readAt(v.r, at, v.buffer); err != nil {
				v.buffer, v.err = nil, err
				break
			}
		}
		copied := copy(dst[n:], v.buffer[at-v.bufferAt:])
		n, v.position = n+copied, v.position+int64(copied)
	}
	return n
}

// C may not hold a Go pointer, so libsndfile knows each virtualFile by a number.
var (
	virtualFiles  sync.Map
	lastVirtualID atomic.Uintptr
)

func virtualFileOf(id uintptr) *virtualFile {
	v, _ := virtualFiles.Load(id)
	return v.(*virtualFile)
}

// callbacks are made once, since a process can only ever make a few thousand.
var callbacks = sync.OnceValue(func() *sfVirtualIO {
	return &sfVirtualIO{
		length: purego.NewCallback(func(id uintptr) int64 { return virtualFileOf(id).length() }),
		tell:   purego.NewCallback(func(id uintptr) int64 { return virtualFileOf(id).position }),
		seek: purego.NewCallback(func(offset int64, whence int32, id uintptr) int64 {
			return virtualFileOf(id).seek(offset, whence)
		}),
		read: purego.NewCallback(func(dst *byte, n int64, id uintptr) int64 {
			if dst == nil || n <= 0 {
				return 0
			}
			return int64(virtualFileOf(id).read(unsafe.Slice(dst, n)))
		}),
	}
})
