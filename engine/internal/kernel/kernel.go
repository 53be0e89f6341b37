// Package kernel holds the loops that make sound. Each runs one small computation for a range of
// frames and a group of voices, which stand side by side as lanes: wire[frame][lane].
//
// A kernel is described once, in package form. From that the generator writes its portable Go
// twin, which is its specification, and its assembly. Every shape of a kernel gives a lane the
// same bits, so a voice does not depend on how many neighbours it has.
package kernel

import "unsafe"

//go:generate go run ./gen

const (
	// Lanes is the most voices in a group.
	Lanes = 32
	// Vector is the lanes of the narrowest wide shape.
	Vector = 8
	// Stretch is the most frames in one step of a kernel that runs along time. It may read and
	// write up to the next multiple of that.
	Stretch = 16
	// Overread is how far past its last tap a kernel may read a table.
	Overread = 32
	// MaxOperands bounds a kernel's inputs and outputs together.
	MaxOperands = 10
)

// Row holds one value for each lane. Integers and masks are kept as their bits.
type Row [Lanes]float32

// Bits views the row as integers.
func (r *Row) Bits() *[Lanes]uint32 { return (*[Lanes]uint32)(unsafe.Pointer(r)) }

// Operand is where an input or an output lies. Stride is the number of bytes from one frame to the
// next. An input with a stride of 0 is flat: it has the same value on every frame.
type Operand struct {
	Data   unsafe.Pointer
	Stride uintptr
}

// Flat makes an operand of one row.
func Flat(r *Row) Operand { return Operand{Data: unsafe.Pointer(r)} }

// Series makes an operand of one voice's consecutive samples.
func Series(first *float32) Operand { return Operand{Data: unsafe.Pointer(first), Stride: 4} }

// At returns one lane's value on one frame.
func (o Operand) At(frame, lane int) *float32 {
	return (*float32)(unsafe.Add(o.Data, uintptr(frame)*o.Stride+uintptr(lane)*4))
}

// Args is a kernel's argument block. The assembly knows its layout.
type Args struct {
	Frames   int  // at least 1
	State    *Row // the first of consecutive rows
	Table    *float32
	Operands [MaxOperands]Operand // inputs, then outputs; an output may be the same wire as an input
	_        [8]byte
	_        [MaxOperands + 1][Stretch]float32 // scratch, which is fastest when Args starts a cache line
}

// Shape says how a kernel's work is laid out.
type Shape uint8

// The shapes. A kernel has those that make sense for it.
const (
	Along  Shape = iota // one voice, with consecutive frames in the vector
	Single              // one voice, a frame at a time
	Wide8               // that many voices
	Wide16
	Wide32
	Shapes
)

// ShapeFor returns the narrowest wide shape that holds this many voices.
func ShapeFor(voices int) Shape {
	switch {
	case voices <= 8:
		return Wide8
	case voices <= 16:
		return Wide16
	}
	return Wide32
}

// Width is the number of lanes that the shape works on.
func (s Shape) Width() int { return [Shapes]int{1, 1, 8, 16, 32}[s] }

// Stride is the bytes from one frame of a wire to the next.
func (s Shape) Stride() uintptr { return uintptr(4 * s.Width()) }

// WireBytes is the size of a wire. With no gap between wide ones, a load never has the low address
// bits of a store just before it, which would make the processor wait.
func (s Shape) WireBytes() uintptr {
	if s < Wide8 {
		return 4 * (Block + Stretch)
	}
	return Block * s.Stride()
}

// ID names a kernel.
type ID uint8

// Info is what the compiler and the renderer need to know about a kernel.
type Info struct {
	Name                    string
	Inputs, Outputs, States int
	// Held has a bit for each input that is to step from block to block, not be ramped.
	Held uint16
	// Counts says that its only state is an integer which grows by its first input on each frame.
	// While that input is flat it can run along time.
	Counts bool
	// Settles says that its last state is 0 in a lane that, given the same inputs, will go on
	// giving the output of the frame just computed.
	Settles bool
	// Folded, if not 0, is the same kernel with two more inputs, which multiply and add to its output.
	Folded ID
}

// Info describes the kernel.
func (id ID) Info() *Info { return &infos[id] }

// Set is the kernels of one instruction set.
type Set struct {
	Name    string
	Kernels [count][Shapes]func(*Args)
	// Lanes is the width of its vectors if package jit can join its kernels, and otherwise 0.
	Lanes int
	// Light, if not nil, is the set to use for a few voices. On some processors the widest
	// instructions lower the clock, which only a full group makes up for.
	Light *Set
	// NonZero returns a bit for each lane whose bits are not all 0.
	NonZero func(*Row) uint32
	// Peak returns the greatest size in a block of stereo, as bits. Infinity and NaN are above any number.
	Peak func(left, right *[Block]float32) uint32
	// Interleave writes a block of stereo, left and right in turn.
	Interleave func(to *[2 * Block]float32, left, right *[Block]float32)
	// Transpose copies rows × columns values so that rows become columns. Both counts are
	// multiples of Vector, and strides are in bytes.
	Transpose func(to *float32, toStride uintptr, from *float32, fromStride uintptr, rows, columns int)
}

// Sets lists the instruction sets that this machine can run, the fastest first.
func Sets() []*Set { return append(nativeSets(), Portable) }
