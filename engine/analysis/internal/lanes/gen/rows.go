package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// product works on several rows of the result at once, since eight sums hide the latency of a multiply-add.
func (f *file) product() {
	dst, left, weights := f.base("dst"), f.length("dst"), f.base("weights")
	across, along, parts := f.stride("across"), f.stride("along"), rowBytes/f.bytes
	for _, together := range []int{8 / parts, 1} {
		f.repeat(fmt.Sprint("by", together), left, together, func() {
			for i := range together * parts {
				f.VMOVUPS(at(dst, i*f.bytes), f.v(i))
			}
			var pairs []reg.Register // each reaches the weights of two rows
			for j := range together {
				if j%2 == 0 {
					pairs = append(pairs, f.copyOf(weights))
				}
				f.ADDQ(across, weights)
			}
			row := f.base("rows")
			f.repeat(fmt.Sprint("sum", together), f.length("rows"), 1, func() {
				for p := range parts {
					f.VMOVUPS(at(row, p*f.bytes), f.v(8+p))
				}
				for j := range together {
					weight := at(pairs[j/2], 0)
					if j%2 == 1 {
						weight = indexed(pairs[j/2], across, 1, 0)
					}
					f.VBROADCASTSS(weight, f.v(12+j))
					for p := range parts {
						f.VFMADD231PS(f.v(8+p), f.v(12+j), f.v(j*parts+p))
					}
				}
				for _, pair := range pairs {
					f.ADDQ(along, pair)
				}
				f.advance(rowBytes, row)
			})
			for i := range together * parts {
				f.VMOVUPS(f.v(i), at(dst, i*f.bytes))
			}
			f.advance(together*rowBytes, dst)
		})
	}
}

func (f *file) filter() {
	dst, source, step, parts := f.base("dst"), f.base("source"), f.stride("step"), rowBytes/f.bytes
	f.repeat("row", f.length("dst"), 1, func() {
		for p := range parts {
			f.zero(f.v(p))
		}
		weight, from := f.base("weights"), f.copyOf(source)
		f.repeat("sum", f.length("weights"), 1, func() {
			f.VBROADCASTSS(at(weight, 0), f.v(8))
			for p := range parts {
				f.VFMADD231PS(at(from, p*f.bytes), f.v(8), f.v(p))
			}
			f.advance(4, weight)
			f.ADDQ(step, from)
		})
		for p := range parts {
			f.VMOVUPS(f.v(p), at(dst, p*f.bytes))
		}
		f.advance(rowBytes, dst, source)
	})
}

func (f *file) rectify() {
	row := f.base("rows")
	f.zero(f.v(0))
	f.repeat("row", f.length("rows"), 1, func() {
		for p := 0; p < rowBytes; p += f.bytes {
			f.VMAXPS(at(row, p), f.v(0), f.v(1))
			f.VMOVUPS(f.v(1), at(row, p))
		}
		f.advance(rowBytes, row)
	})
}

func (f *file) peaks() {
	const atLeast, greater = 13, 14 // comparisons
	mask, row, floor, bits := f.base("masks"), f.base("rows"), f.base("floors"), f.GP32()
	height, passed, other := f.v(0), f.v(1), f.v(2)
	f.repeat("row", f.length("masks"), 1, func() {
		for p := 0; p < rowBytes; p += f.bytes {
			f.VMOVUPS(at(row, rowBytes+p), height)
			f.VMOVUPS(at(row, p), other)
			f.VMAXPS(at(floor, p), other, other)
			f.VCMPPS(operand.U8(greater), other, height, passed)
			f.VCMPPS(operand.U8(atLeast), at(row, 2*rowBytes+p), height, other)
			f.VANDPS(other, passed, passed)
			f.VMOVMSKPS(passed, bits)
			f.MOVB(bits.As8(), at(mask, p/f.bytes))
		}
		f.advance(rowBytes, row, floor)
		f.advance(4, mask)
	})
}

// rises keeps the numbers of the curve in registers.
func (f *file) rises() {
	const terms = 6
	was, is, knee, size, tail, nothing, discount := f.v(0), f.v(1), f.v(2), f.v(3), f.v(4), f.v(5), f.v(6)
	slope, farthest, polynomial := f.v(7), f.v(8), 9
	curve := f.base("curve")
	for i := range 2 + terms {
		f.VBROADCASTSS(at(curve, 4*i), f.v(7+i))
	}
	resolved, err := f.Param("discount").Resolve()
	check(err)
	f.VBROADCASTSS(resolved.Addr, discount)
	f.zero(nothing)
	soften := func(x reg.Register) {
		f.VSUBPS(x, knee, size)
		f.VSUBPS(knee, x, x)
		f.VMAXPS(x, size, size)
		f.VMINPS(farthest, size, size)
		f.VMOVAPS(f.v(polynomial), tail)
		for i := 1; i < terms; i++ {
			f.VFMADD213PS(f.v(polynomial+i), size, tail)
		}
		for range 3 {
			f.VMULPS(tail, tail, tail)
		}
		f.VMAXPS(nothing, x, x)
		f.VFMADD213PS(tail, slope, x)
	}
	sum, knees := f.base("sums"), f.base("knees")
	now, before, below, above := f.base("now"), f.base("before"), f.base("below"), f.base("above")
	widen := func(levels, into reg.Register) {
		f.VPMOVZXBD(at(levels, 0), into)
		f.VCVTDQ2PS(into, into)
	}
	f.repeat("frames", f.length("sums"), f.bytes/4, func() {
		widen(below, was)
		widen(above, is)
		f.VMAXPS(is, was, was)
		f.VSUBPS(discount, was, was)
		widen(before, is)
		f.VMAXPS(is, was, was)
		widen(now, is)
		f.VMAXPS(was, is, is)
		f.VMOVUPS(at(knees, 0), knee)
		soften(was)
		soften(is)
		f.VSUBPS(was, is, is)
		f.VADDPS(at(sum, 0), is, is)
		f.VMOVUPS(is, at(sum, 0))
		f.advance(f.bytes, sum, knees)
		f.advance(f.bytes/4, now, before, below, above)
	})
}
