//go:build !amd64

package kernel

import "unsafe"

// Prefetch does nothing where it has not been measured to help.
func Prefetch(unsafe.Pointer, uintptr) {}

// PrefetchBlocks does nothing either.
func PrefetchBlocks(_, _ *float32) {}
