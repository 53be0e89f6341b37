package audiofile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
)

// sfInfo is libsndfile's SF_INFO.
type sfInfo struct {
	frames                                     int64
	rate, channels, format, sections, seekable int32
}

// sfInstrument is libsndfile's SF_INSTRUMENT.
type sfInstrument struct {
	_         [12]byte // gain, and the ranges of key and velocity
	loopCount int32
	loops     [16]struct{ mode, start, end, count uint32 }
}

// sfVirtualIO is libsndfile's SF_VIRTUAL_IO.
type sfVirtualIO struct{ length, seek, read, write, tell uintptr }

// library is the part of libsndfile that is used here.
type library struct {
	openVirtual func(io *sfVirtualIO, mode int32, info *sfInfo, user uintptr) uintptr
	readFloat   func(file uintptr, dst *float32, samples int64) int64
	seek        func(file uintptr, frame int64, whence int32) int64
	command     func(file uintptr, command int32, data *sfInstrument, size int32) int32
	errorCode   func(file uintptr) int32
	errorText   func(file uintptr) string
	close       func(file uintptr) int32

	opening sync.Mutex // why an open failed is kept in a global
}

var libsndfile = sync.OnceValues(func() (*library, error) { return loadLibrary(libraryPaths()) })

// libraryPaths puts the program's folder first, so that a game can ship its own copy.
func libraryPaths() []string {
	names, installed := libraryNames()
	var paths []string
	if program, err := os.Executable(); err == nil {
		for _, name := range names {
			paths = append(paths, filepath.Join(filepath.Dir(program), name))
		}
	}
	return append(append(paths, names...), installed...)
}

func loadLibrary(paths []string) (*library, error) {
	unusable := ""
	for _, path := range paths {
		lib, err := bindLibrary(path)
		if err == nil {
			return lib, nil
		}
		if _, missing := os.Stat(path); missing == nil {
			unusable = fmt.Sprintf(" (%s is there, but does not load: %v)", path, err)
		}
	}
	return nil, fmt.Errorf("only plain WAV files can be read without libsndfile, which was not found: %s%s", installAdvice(), unusable)
}

func bindLibrary(path string) (*library, error) {
	handle, err := openLibrary(path)
	if err != nil {
		return nil, err
	}
	lib := new(library)
	for name, function := range map[string]any{
		"sf_open_virtual": &lib.openVirtual, "sf_read_float": &lib.readFloat, "sf_seek": &lib.seek, "sf_command": &lib.command,
		"sf_error": &lib.errorCode, "sf_strerror": &lib.errorText, "sf_close": &lib.close,
	} {
		address, err := findSymbol(handle, name)
		if err != nil {
			return nil, err
		}
		purego.RegisterFunc(function, address)
	}
	return lib, nil
}

// A virtualFile is what libsndfile sees of a reader: a prefix from memory, then a part of the reader.
type virtualFile struct {
	prefix   []byte
	r        io.ReadSeeker
	part     span // in bytes
	position int64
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
	dst = dst[:max(0, min(int64(len(dst)), v.length()-v.position))]
	skip := int64(len(v.prefix))
	n := copy(dst, v.prefix[min(v.position, skip):])
	if n < len(dst) {
		if err := readAt(v.r, v.part.start+v.position+int64(n)-skip, dst[n:]); err != nil {
			v.err = err
			return 0
		}
	}
	v.position += int64(len(dst))
	return len(dst)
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
