//go:build !windows

package audiofile

import (
	"runtime"

	"github.com/ebitengine/purego"
)

// libraryNames gives libsndfile's file names, and where it is installed outside the system's search path.
func libraryNames() (names, installed []string) {
	if runtime.GOOS == "darwin" {
		return []string{"libsndfile.1.dylib", "libsndfile.dylib"},
			[]string{"/opt/homebrew/lib/libsndfile.1.dylib", "/usr/local/lib/libsndfile.1.dylib", "/opt/local/lib/libsndfile.1.dylib"}
	}
	return []string{"libsndfile.so.1", "libsndfile.so"}, nil
}

func installAdvice() string {
	if runtime.GOOS == "darwin" {
		return "run `brew install libsndfile`, or put libsndfile.1.dylib beside the program"
	}
	return "install the package libsndfile1 (Debian, Ubuntu) or libsndfile, or put libsndfile.so.1 beside the program"
}

func openLibrary(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func findSymbol(handle uintptr, name string) (uintptr, error) { return purego.Dlsym(handle, name) }
