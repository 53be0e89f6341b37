package audiofile

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/ebitengine/purego"
)

// sfInfo is libsndfile's SF_INFO.
type sfInfo struct {
	frames                 int64
	rate, channels, format int32
	_                      int32 // sections
	seekable               int32
}

// sfInstrument is libsndfile's SF_INSTRUMENT.
type sfInstrument struct {
	_         [12]byte // gain, and the ranges of key and velocity
	loopCount int32
	loops     [16]struct{ mode, start, end, count uint32 }
}

// sfVirtualIO is libsndfile's SF_VIRTUAL_IO, with no callback for writing.
type sfVirtualIO struct{ length, seek, read, _, tell uintptr }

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
