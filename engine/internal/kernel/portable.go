package kernel

import (
	"math"
	"unsafe"
)

// Portable runs anywhere, and specifies what the other sets compute.
var Portable = &Set{Name: "portable", Kernels: portableKernels, NonZero: nonZero, Peak: peak, Interleave: interleave, Transpose: transpose}

func peak(left, right *[Block]float32) (size uint32) {
	for frame := range Block {
		size = max(size, bits(left[frame])<<1, bits(right[frame])<<1)
	}
	return size >> 1
}

func interleave(to *[2 * Block]float32, left, right *[Block]float32) {
	for frame := range Block {
		to[2*frame], to[2*frame+1] = left[frame], right[frame]
	}
}

func nonZero(r *Row) (lanes uint32) {
	for lane, bits := range r.Bits() {
		if bits != 0 {
			lanes |= 1 << lane
		}
	}
	return lanes
}

func transpose(to *float32, toStride uintptr, from *float32, fromStride uintptr, rows, columns int) {
	source, target := Operand{unsafe.Pointer(from), fromStride}, Operand{unsafe.Pointer(to), toStride}
	for row := range rows {
		for column := range columns {
			*target.At(column, row) = *source.At(row, column)
		}
	}
}

// twin gives a portable loop the shapes that the assembly has.
func twin(loop func(a *Args, lanes int), shapes ...Shape) (funcs [Shapes]func(*Args)) {
	for _, shape := range shapes {
		width := shape.Width()
		funcs[shape] = func(a *Args) { loop(a, width) }
	}
	return funcs
}

// What follows are the operations that the generated twins are written in.

func (a *Args) state(row, lane int) *float32 {
	return (*float32)(unsafe.Add(unsafe.Pointer(a.State), (row*Lanes+lane)*4))
}

func (a *Args) table(index uint32, tap int) float32 {
	return *(*float32)(unsafe.Add(unsafe.Pointer(a.Table), (int(int32(index))+tap)*4))
}

func bits(x float32) uint32  { return math.Float32bits(x) }
func float(x uint32) float32 { return math.Float32frombits(x) }

// fma rounds once, as the hardware does. The product of two float32s is exact in a float64, but
// the sum is not: if it lands halfway between two float32s, what it lost decides the tie.
func fma(a, b, c float32) float32 {
	product := float64(a) * float64(b)
	sum := product + float64(c)
	if math.Float64bits(sum)<<35 == 1<<63 {
		part := sum - product // Knuth's two-sum
		if lost := (product - (sum - part)) + (float64(c) - part); lost != 0 {
			sum += math.Copysign(sum*0x1p-40, lost)
		}
	}
	return float32(sum)
}

// lesser and greater give b when either is NaN, so that a clamp always ends in its range.
func lesser(a, b float32) float32 {
	if a < b {
		return a
	}
	return b
}

func greater(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

func mask(condition bool) uint32 {
	if condition {
		return math.MaxUint32
	}
	return 0
}

// total adds lanes in the order that the vector code does.
func total(lanes *Row, n int) float32 {
	if n == 1 {
		return lanes[0]
	}
	v := *lanes
	for half := n / 2; half >= Vector; half /= 2 {
		for lane := range half {
			v[lane] += v[lane+half]
		}
	}
	return ((v[0] + v[2]) + (v[4] + v[6])) + ((v[1] + v[3]) + (v[5] + v[7]))
}
