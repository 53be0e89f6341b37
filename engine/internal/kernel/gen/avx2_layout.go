package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transposeHalves loads four values from each of eight rows, and gives the four columns.
func (f *avx2File) transposeHalves(row func(int) operand.Mem) (columns [4]reg.VecVirtual) {
	var pairs [4]reg.VecVirtual
	for i := range pairs {
		pairs[i] = f.YMM()
		f.VMOVUPS(row(i), pairs[i].AsX())
		f.VINSERTF128(operand.U8(1), row(i+4), pairs[i], pairs[i])
	}
	for half, unpack := range []func(...operand.Op){f.VUNPCKLPS, f.VUNPCKHPS} {
		upper, lower := f.YMM(), f.YMM()
		unpack(pairs[1], pairs[0], upper)
		unpack(pairs[3], pairs[2], lower)
		columns[2*half], columns[2*half+1] = f.YMM(), f.YMM()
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

func (f *avx2File) transpose() {
	f.function("Transpose", transposeSignature)
	to, toStride, from, fromStride := f.param("to"), f.param("toStride"), f.param("from"), f.param("fromStride")
	rowsLeft, toTriple, fromTriple := f.param("rows"), f.GP64(), f.GP64()
	f.LEAQ(operand.Mem{Base: toStride, Index: toStride, Scale: 2}, toTriple)
	f.LEAQ(operand.Mem{Base: fromStride, Index: fromStride, Scale: 2}, fromTriple)

	f.Label("rows")
	columnsLeft, upper, lower, target := f.param("columns"), f.GP64(), f.GP64(), f.GP64()
	f.MOVQ(from, upper)
	f.LEAQ(operand.Mem{Base: from, Index: fromStride, Scale: 4}, lower)
	f.MOVQ(to, target)

	f.Label("columns")
	columns := f.transposeHalves(func(row int) operand.Mem {
		return rows([]reg.Register{upper, lower}[row/4], fromStride, fromTriple)[row%4]
	})
	for i, at := range rows(target, toStride, toTriple) {
		f.VMOVUPS(columns[i], at)
	}
	f.ADDQ(operand.U8(16), upper)
	f.ADDQ(operand.U8(16), lower)
	f.LEAQ(operand.Mem{Base: target, Index: toStride, Scale: 4}, target)
	f.SUBQ(operand.U8(4), columnsLeft)
	f.JG(operand.LabelRef("columns"))

	f.LEAQ(operand.Mem{Base: from, Index: fromStride, Scale: 8}, from)
	f.ADDQ(operand.U8(vectorBytes), to)
	f.SUBQ(operand.U8(vector), rowsLeft)
	f.JG(operand.LabelRef("rows"))
	f.VZEROUPPER()
	f.RET()
}

func (f *avx2File) nonZero() {
	f.function("NonZero", "(row *byte) uint32")
	row, zero, lanes := f.param("row"), f.YMM(), f.GP32()
	f.VPXOR(zero, zero, zero)
	f.XORL(lanes, lanes)
	for offset := rowSize - vectorBytes; offset >= 0; offset -= vectorBytes {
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
