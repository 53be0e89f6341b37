package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// imaginary is how many bytes after its real part an imaginary part lies.
const imaginary = rowBytes / 2

// transpose takes each block as two halves of four columns, so that the loads do the crossing between lanes of 128 bits.
func (f *file) transpose() {
	dst, source, dstStride, sourceStride := f.base("dst"), f.base("source"), f.stride("dstStride"), f.stride("sourceStride")
	f.repeat("half", f.doubled(f.number("blocks")), 1, func() {
		from := f.copyOf(source)
		for i := range 4 {
			f.VMOVUPS(at(from, 0), reg.Vector.Lookup(reg.Index(i), reg.S128))
			f.VINSERTF128(operand.U8(1), indexed(from, sourceStride, 4, 0), f.v(i), f.v(i))
			f.ADDQ(sourceStride, from)
		}
		f.VUNPCKLPS(f.v(1), f.v(0), f.v(4))
		f.VUNPCKLPS(f.v(3), f.v(2), f.v(5))
		f.VUNPCKHPS(f.v(1), f.v(0), f.v(6))
		f.VUNPCKHPS(f.v(3), f.v(2), f.v(7))
		for i := range 4 {
			f.VSHUFPS(operand.U8([]uint8{0x44, 0xee}[i%2]), f.v(5+i/2*2), f.v(4+i/2*2), f.v(i))
			f.VMOVUPS(f.v(i), at(dst, 0))
			f.ADDQ(dstStride, dst)
		}
		f.advance(16, source)
	})
}

func (f *file) doubled(r reg.Register) reg.Register {
	f.ADDQ(r, r)
	return r
}

// butterfly turns the complex numbers in the pairs of registers from a and from b, by the twiddle in those from w.
func (f *file) butterfly(a, b, w int) {
	for part := range 2 {
		f.VSUBPS(f.v(b+part), f.v(a+part), f.v(8+part))
		f.VADDPS(f.v(b+part), f.v(a+part), f.v(a+part))
	}
	f.VMULPS(f.v(w), f.v(8), f.v(b))
	f.VMULPS(f.v(w+1), f.v(8), f.v(b+1))
	f.VFNMADD231PS(f.v(w+1), f.v(9), f.v(b))
	f.VFMADD231PS(f.v(w), f.v(9), f.v(b+1))
}

// A quartering is the state of a pass that does two stages on four rows at a time, n rows apart.
type quartering struct{ n, apart, row reg.Register }

// quarter gives the place of some bytes in each of the four rows.
func (q quartering) quarter(third reg.Register, i, bytes int) operand.Mem {
	base := []reg.Register{q.row, third}[i/2]
	if i%2 == 0 {
		return at(base, bytes)
	}
	return indexed(base, q.apart, 1, bytes)
}

func (f *file) newQuartering() quartering {
	q := quartering{n: f.length("twiddles"), row: f.base("rows")}
	f.IMUL3Q(operand.U32(1<<17/3+1), q.n, q.n) // divides by 3
	f.SHRQ(operand.U8(17), q.n)
	q.apart = f.copyOf(q.n)
	f.SHLQ(operand.U8(7), q.apart)
	return q
}

// run does 4n rows. Load must put a vector of quarter i's real parts in register 2i, and its imaginary parts in the next.
func (f *file) run(q quartering, load func(third reg.Register, i, bytes int), next func()) {
	second, first, third := f.base("twiddles"), f.GP64(), f.GP64()
	f.LEAQ(indexed(second, q.n, 8, 0), first)
	f.LEAQ(indexed(q.row, q.apart, 2, 0), third)
	f.repeat("four", f.copyOf(q.n), 1, func() {
		for i, twiddle := range []operand.Mem{at(second, 0), at(first, 0), indexed(first, q.n, 8, 0)} {
			f.VBROADCASTSS(twiddle, f.v(10+2*i))
			f.VBROADCASTSS(twiddle.Offset(4), f.v(11+2*i))
		}
		for p := 0; p < imaginary; p += f.bytes {
			for i := range 4 {
				load(third, i, p)
			}
			f.butterfly(0, 4, 12)
			f.butterfly(2, 6, 14)
			f.butterfly(0, 2, 10)
			f.butterfly(4, 6, 10)
			for i := range 8 {
				f.VMOVUPS(f.v(i), q.quarter(third, i/2, p+i%2*imaginary))
			}
		}
		f.advance(8, second, first)
		f.advance(rowBytes, q.row, third)
		next()
	})
	f.LEAQ(indexed(third, q.apart, 1, 0), q.row)
}

func (f *file) quarters() {
	q, end := f.newQuartering(), f.length("rows")
	f.SHLQ(operand.U8(7), end)
	f.ADDQ(q.row, end)
	f.Label("run")
	f.run(q, func(third reg.Register, i, bytes int) {
		f.VMOVUPS(q.quarter(third, i, bytes), f.v(2*i))
		f.VMOVUPS(q.quarter(third, i, bytes+imaginary), f.v(2*i+1))
	}, func() {})
	f.CMPQ(q.row, end)
	f.JB(operand.LabelRef("run"))
}

func (f *file) opening() {
	q, window, starts, source := f.newQuartering(), f.base("window"), f.base("starts"), f.base("source")
	f.run(q, func(_ reg.Register, i, bytes int) {
		start := f.GP64()
		f.MOVLQSX(at(starts, 4*i), start)
		f.VBROADCASTSS(at(window, 4*i), f.v(8))
		f.VMULPS(indexed(source, start, 4, bytes), f.v(8), f.v(2*i))
		f.VMULPS(indexed(source, start, 4, bytes+imaginary), f.v(8), f.v(2*i+1))
	}, func() { f.advance(16, window, starts) })
}

func (f *file) separate() {
	rows, place, last := f.base("rows"), f.base("places"), f.length("power")
	f.DECQ(last)
	f.SHLQ(operand.U8(7), last)
	power, magnitude := f.base("power"), f.base("magnitude")
	tiny := f.v(15)
	if bits := f.GP32(); f.wide() {
		f.MOVL(operand.U32(math.Float32bits(1e-30)), bits)
		f.VPBROADCASTD(bits, tiny)
	}
	norm := func(x, y reg.Register, power, magnitude operand.Mem) {
		f.VMULPS(x, x, x)
		f.VFMADD231PS(y, y, x)
		f.VMOVUPS(x, power)
		if f.wide() { // whose square root is slow
			f.VMAXPS(tiny, x, y)
			f.VRSQRT14PS(y, y)
			f.VMULPS(y, x, x)
		} else {
			f.VSQRTPS(x, x)
		}
		f.VMOVUPS(x, magnitude)
	}
	unpack := func(bin, mirror int, power, magnitude operand.Mem) {
		f.VADDPS(f.v(mirror), f.v(bin), f.v(8))
		f.VSUBPS(f.v(mirror+1), f.v(bin+1), f.v(9))
		f.VSUBPS(f.v(mirror), f.v(bin), f.v(10))
		f.VADDPS(f.v(mirror+1), f.v(bin+1), f.v(11))
		norm(f.v(8), f.v(9), power, magnitude)
		norm(f.v(10), f.v(11), power.Offset(imaginary), magnitude.Offset(imaginary))
	}
	f.repeat("bins", f.length("places"), 2, func() {
		pairs := []reg.Register{f.GP64(), f.GP64()}
		for i, pair := range pairs {
			f.MOVLQSX(at(place, 4*i), pair)
			f.SHLQ(operand.U8(7), pair)
			f.ADDQ(rows, pair)
		}
		for p := 0; p < imaginary; p += f.bytes {
			for i, pair := range pairs { // its sum goes in registers from 4i, and its difference in the next two
				for part := range 2 {
					f.VMOVUPS(at(pair, p+part*imaginary), f.v(8))
					f.VMOVUPS(at(pair, p+part*imaginary+rowBytes), f.v(9))
					f.VADDPS(f.v(9), f.v(8), f.v(4*i+part))
					f.VSUBPS(f.v(9), f.v(8), f.v(4*i+2+part))
				}
			}
			unpack(0, 6, at(power, p), at(magnitude, p))
			unpack(4, 2, indexed(power, last, 1, p), indexed(magnitude, last, 1, p))
		}
		f.advance(8, place)
		f.advance(rowBytes, power, magnitude)
		f.advance(-2*rowBytes, last)
	})
}
