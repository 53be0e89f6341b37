package kernel

import "unsafe"

// Prefetch starts to bring memory into the cache. Any address will do.
//
//go:noescape
func Prefetch(at unsafe.Pointer, bytes uintptr)

// PrefetchBlocks does that for two blocks of samples. The second starts a cache line.
//
//go:noescape
func PrefetchBlocks(a, b *float32)
