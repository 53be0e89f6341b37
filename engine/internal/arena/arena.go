// Package arena gives the audio thread memory without the Go allocator. The whole of it is reserved
// up front, and the system backs a page only once it is used. The collector does not look inside, so
// nothing kept there may point to Go's heap.
package arena

import (
	"math/bits"
	"unsafe"
)

// Align is the alignment of every block: a cache line.
const Align = 64

// Arena belongs to one goroutine at a time.
type Arena struct {
	memory []byte
	used   int
	// gathered is where Scattered goes on from.
	gathered int
	free     [4 * 64]unsafe.Pointer // by size class; a free block starts with a link to the next
}

// Block is a piece of an arena. The zero value is empty.
type Block struct {
	Data  unsafe.Pointer
	class uint8
}

// New reserves an arena.
func New(bytes int) (*Arena, error) {
	memory, err := reserve(bytes)
	return &Arena{memory: memory}, err
}

// Close gives the memory back. No block may be used afterwards.
func (a *Arena) Close() {
	if a.memory != nil {
		release(a.memory)
		*a = Arena{}
	}
}

const hugePage = 2 << 20

// Overlook keeps what has been taken so far out of Scattered, since little of it will be touched.
func (a *Arena) Overlook() {
	a.used += int(-uintptr(unsafe.Pointer(&a.memory[a.used])) % hugePage)
	a.gathered = a.used
}

// Scattered returns memory that is worth gathering and has not been returned before, if there is any.
func (a *Arena) Scattered() []byte {
	if a.used-a.gathered < hugePage/2 || a.gathered+hugePage > len(a.memory) {
		return nil
	}
	a.gathered += hugePage
	return a.memory[a.gathered-hugePage : a.gathered]
}

// classOf rounds a size up by less than a quarter. The odd line at the end keeps blocks of one
// class from competing for the same sets of the cache.
func classOf(bytes int) (class uint8, size int) {
	lines := max((bytes+Align-1)/Align, 4)
	shift := bits.Len(uint(lines-1)) - 2
	if lines > 4 {
		shift--
	}
	steps := (lines-1)>>shift + 1
	return uint8(4*shift + steps - 4), (steps<<shift | 1) * Align
}

// Take returns a block with whatever was last in it, or false if the arena is full.
func (a *Arena) Take(bytes int) (Block, bool) {
	class, size := classOf(bytes)
	if data := a.free[class]; data != nil {
		a.free[class] = *(*unsafe.Pointer)(data)
		*(*uintptr)(data) = 0
		return Block{data, class}, true
	}
	if size > len(a.memory)-a.used {
		return Block{}, false
	}
	a.used += size
	return Block{unsafe.Pointer(&a.memory[a.used-size]), class}, true
}

// TakeZeroed is Take, with the bytes cleared.
func (a *Arena) TakeZeroed(bytes int) (Block, bool) {
	block, ok := a.Take(bytes)
	if ok {
		clear(unsafe.Slice((*byte)(block.Data), bytes))
	}
	return block, ok
}

// Give frees a block, and empties it.
func (a *Arena) Give(block *Block) {
	if block.Data != nil {
		// Written as a number, or the collector would be shown the samples that were there.
		*(*uintptr)(block.Data), a.free[block.class] = uintptr(a.free[block.class]), block.Data
		*block = Block{}
	}
}

// Size is the bytes that Carve takes for count values.
func Size[T any](count int) int {
	var one T
	return (count*int(unsafe.Sizeof(one)) + 7) &^ 7
}

// Carve returns count values that start at next, and moves next past them.
func Carve[T any](next *unsafe.Pointer, count int) []T {
	values := unsafe.Slice((*T)(*next), count)
	*next = unsafe.Add(*next, Size[T](count))
	return values
}
