//go:build !linux

package arena

// Gather does nothing where a program cannot ask for huge pages.
func Gather([]byte) {}
