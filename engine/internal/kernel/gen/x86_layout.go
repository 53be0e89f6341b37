package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"burble/engine/internal/kernel/form"
)

// transposeFours loads four values from each of a vector's worth of rows, and gives the four columns.
func (f *x86File) transposeFours(row func(int) operand.Mem) [4]reg.VecVirtual {
	pairs := [4]reg.VecVirtual{f.fullVector(), f.fullVector(), f.fullVector(), f.fullVector()}
	f.loadFours(row, pairs)
	return f.unpackFours(pairs)
}

func (f *x86File) loadFours(row func(int) operand.Mem, pairs [4]reg.VecVirtual) {
	for i := range pairs {
		f.VMOVUPS(row(i), pairs[i].AsX())
		for part := 1; part < f.lanes/4; part++ {
			if f.x86Set == avx512 {
				f.VINSERTF32X4(operand.U8(part), row(i+4*part), pairs[i], pairs[i])
			} else {
				f.VINSERTF128(operand.U8(part), row(i+4*part), pairs[i], pairs[i])
			}
		}
	}
}

func (f *x86File) unpackFours(pairs [4]reg.VecVirtual) (columns [4]reg.VecVirtual) {
	for half, unpack := range []func(...operand.Op){f.VUNPCKLPS, f.VUNPCKHPS} {
		upper, lower := f.fullVector(), f.fullVector()
		unpack(pairs[1], pairs[0], upper)
		unpack(pairs[3], pairs[2], lower)
		columns[2*half], columns[2*half+1] = f.fullVector(), f.fullVector()
		f.VUNPCKLPD(lower, upper, columns[2*half])
		f.VUNPCKHPD(lower, upper, columns[2*half+1])
	}
	return columns
}

// rows addresses four rows from a base, given the stride and three times it.
func rows(base, stride, triple reg.Register) [4]operand.Mem {
	return [4]operand.Mem{
		{Base: base}, {Base: base, Index: stride, Scale: 1},
		{Base: base, Index: stride, Scale: 2}, {Base: base, Index: triple, Scale: 1},
	}
}

func (f *x86File) transpose() {
	f.function("Transpose", transposeSignature)
	to, toStride, from, fromStride := f.param("to"), f.param("toStride"), f.param("from"), f.param("fromStride")
	rowsLeft, toTriple, fromTriple := f.param("rows"), f.GP64(), f.GP64()
	f.LEAQ(operand.Mem{Base: toStride, Index: toStride, Scale: 2}, toTriple)
	f.LEAQ(operand.Mem{Base: fromStride, Index: fromStride, Scale: 2}, fromTriple)

	f.Label("rows")
	columnsLeft, target, fours := f.param("columns"), f.GP64(), make([]reg.Register, f.lanes/4)
	f.MOVQ(to, target)
	for i := range fours {
		fours[i] = f.GP64()
		f.MOVQ(from, fours[i])
		f.LEAQ(operand.Mem{Base: from, Index: fromStride, Scale: 4}, from)
	}

	f.Label("frame")
	columns := f.transposeFours(func(row int) operand.Mem { return rows(fours[row/4], fromStride, fromTriple)[row%4] })
	for i, at := range rows(target, toStride, toTriple) {
		f.VMOVUPS(columns[i], at)
	}
	for _, four := range fours {
		f.ADDQ(operand.U8(16), four)
	}
	f.LEAQ(operand.Mem{Base: target, Index: toStride, Scale: 4}, target)
	f.SUBQ(operand.U8(4), columnsLeft)
	f.JG(operand.LabelRef("frame"))

	f.ADDQ(operand.U8(f.vectorBytes()), to)
	f.SUBQ(operand.U8(f.lanes), rowsLeft)
	f.JG(operand.LabelRef("rows"))
	f.VZEROUPPER()
	f.RET()
}

func (f *x86File) nonZero() {
	f.function("NonZero", "(row *byte) uint32")
	row, zero, lanes := f.param("row"), f.YMM(), f.GP32()
	f.VPXOR(zero, zero, zero)
	f.XORL(lanes, lanes)
	for offset := rowSize - f.vectorBytes(); offset >= 0; offset -= f.vectorBytes() {
		isZero, bits := f.YMM(), f.GP32()
		f.VPCMPEQD(operand.Mem{Base: row, Disp: offset}, zero, isZero)
		f.VMOVMSKPS(isZero, bits)
		f.SHLL(operand.U8(vector), lanes)
		f.ORL(bits, lanes)
	}
	f.NOTL(lanes)
	f.Store(lanes, f.ReturnIndex(0))
	f.VZEROUPPER()
	f.RET()
}

func (f *x86File) blockPeak() {
	f.function("BlockPeak", "(left, right *byte) uint32")
	sides, unsigned, peaks := [2]reg.Register{f.param("left"), f.param("right")}, f.YMM(), [2]reg.VecVirtual{f.YMM(), f.YMM()}
	f.VMOVUPS(f.constant(1<<31-1), unsigned)
	for offset := 0; offset < 4*form.BlockFrames; offset += f.vectorBytes() {
		for i, side := range sides {
			size := peaks[i]
			if offset > 0 {
				size = f.YMM()
			}
			if f.VPAND(operand.Mem{Base: side, Disp: offset}, unsigned, size); offset > 0 {
				f.VPMAXSD(size, peaks[i], peaks[i])
			}
		}
	}
	peak, other, result := peaks[0].AsX(), f.XMM(), f.GP32()
	f.VPMAXSD(peaks[1], peaks[0], peaks[0])
	f.VEXTRACTI128(operand.U8(1), peaks[0], other)
	for _, swap := range []uint8{0b01001110, 0b10110001} { // halves, then neighbours
		f.VPMAXSD(other, peak, peak)
		f.VPSHUFD(operand.U8(swap), peak, other)
	}
	f.VPMAXSD(other, peak, peak)
	f.VMOVD(peak, result)
	f.Store(result, f.ReturnIndex(0))
	f.VZEROUPPER()
	f.RET()
}

func (f *x86File) interleave() {
	f.function("Interleave", "(to, left, right *byte)")
	to, left, right := f.param("to"), f.param("left"), f.param("right")
	const middlesSwapped = 0b11011000
	for offset := 0; offset < 4*form.BlockFrames; offset += f.vectorBytes() {
		lefts, rights := f.YMM(), f.YMM()
		f.VPERMPD(operand.U8(middlesSwapped), operand.Mem{Base: left, Disp: offset}, lefts)
		f.VPERMPD(operand.U8(middlesSwapped), operand.Mem{Base: right, Disp: offset}, rights)
		for half, unpack := range []func(...operand.Op){f.VUNPCKLPS, f.VUNPCKHPS} {
			pairs := f.YMM()
			unpack(rights, lefts, pairs)
			f.VMOVUPS(pairs, operand.Mem{Base: to, Disp: 2*offset + half*f.vectorBytes()})
		}
	}
	f.VZEROUPPER()
	f.RET()
}
