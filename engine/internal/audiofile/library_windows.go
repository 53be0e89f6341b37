package audiofile

import "golang.org/x/sys/windows"

// libraryNames gives libsndfile's file names. Windows has no usual place to install it.
func libraryNames() (names, installed []string) {
	return []string{"sndfile.dll", "libsndfile-1.dll"}, nil
}

func installAdvice() string {
	return "put sndfile.dll, from https://github.com/libsndfile/libsndfile/releases, beside the program"
}

// openLibrary leaves the current folder out of the search, as it may be a project that came from anywhere.
func openLibrary(path string) (uintptr, error) {
	handle, err := windows.LoadLibraryEx(path, 0, windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	return uintptr(handle), err
}

func findSymbol(handle uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(handle), name)
}
