// Package ring is a queue from one goroutine to another that never locks, waits or allocates.
package ring

import (
	"math/bits"
	"sync/atomic"
)

// Ring has one writer and one reader.
type Ring[T any] struct {
	slots   []T
	written atomic.Uint64
	_       [56]byte // keeps the two counts in different cache lines
	read    atomic.Uint64
}

// New makes a ring with room for at least size items.
func New[T any](size int) *Ring[T] {
	return &Ring[T]{slots: make([]T, 1<<bits.Len(uint(size-1)))}
}

// Len is how many items wait.
func (r *Ring[T]) Len() int {
	read := r.read.Load()
	return int(r.written.Load() - read)
}

// Push copies an item in, and reports whether there was room.
func (r *Ring[T]) Push(item *T) bool {
	at := r.written.Load()
	if int(at-r.read.Load()) == len(r.slots) {
		return false
	}
	r.slots[int(at)&(len(r.slots)-1)] = *item
	r.written.Store(at + 1)
	return true
}

// Peek returns the oldest item where it lies, or nil.
func (r *Ring[T]) Peek() *T {
	at := r.read.Load()
	if at == r.written.Load() {
		return nil
	}
	return &r.slots[int(at)&(len(r.slots)-1)]
}

// Pop moves the oldest item out, and reports whether there was one.
func (r *Ring[T]) Pop(item *T) bool {
	oldest := r.Peek()
	if oldest == nil {
		return false
	}
	var zero T
	*item, *oldest = *oldest, zero
	r.read.Add(1)
	return true
}
