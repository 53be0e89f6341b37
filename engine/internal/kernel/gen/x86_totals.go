package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// addToTotal adds each lane to the one sixteen before it.
func (l *x86Loop) addToTotal(output, chain int, v reg.VecVirtual) {
	sum := &l.totals[output][chain*l.lanes/vector%2]
	if *sum != nil {
		l.VADDPS(v, *sum, *sum)
	} else {
		*sum = v
	}
}

// fourSums adds each lane of both totals to the one two before it, and gives left and right in turn.
func (l *x86Loop) fourSums() reg.VecVirtual {
	var eights [2]reg.Register
	for i, halves := range l.totals {
		if eights[i] = halves[0].AsY(); l.x86Set == avx512 {
			halves[1] = l.YMM()
			l.VEXTRACTF32X8(operand.U8(1), halves[0], halves[1])
		}
		if halves[1] != nil {
			l.VADDPS(eights[i], halves[1], halves[1])
			eights[i] = halves[1]
		}
	}
	low, high := l.YMM(), l.YMM()
	l.VUNPCKLPS(eights[1], eights[0], low)
	l.VUNPCKHPS(eights[1], eights[0], high)
	l.VADDPS(high, low, low)
	return low
}

// storeTotals adds up the lanes of both totals at once, in the portable twin's order.
func (l *x86Loop) storeTotals() {
	low, half, quarter := l.fourSums(), l.XMM(), l.XMM()
	if l.x86Set == avx512 {
		l.VEXTRACTF32X4(operand.U8(1), low, half)
	} else {
		l.VEXTRACTF128(operand.U8(1), low, half)
	}
	l.VADDPS(half, low.AsX(), half)
	l.VMOVHLPS(half, half, quarter)
	l.VADDPS(quarter, half, half)
	l.VMOVSS(half, operand.Mem{Base: l.pointers[len(l.Inputs)]})
	l.VEXTRACTPS(operand.U8(1), half, operand.Mem{Base: l.pointers[len(l.Inputs)+1]})
}

// totalsByFours goes through all but the last few frames four at a time. The sums of different frames
// then share each shuffle, in the same order as storeTotals adds them. The outputs must be series.
func (l *x86Loop) totalsByFours(frame func()) {
	const frames = 4
	fourFrames := l.fourFramesNarrow
	if l.x86Set == avx512 {
		fourFrames = l.fourFramesWide()
	}
	again := l.label + "ByFours"
	l.CMPQ(l.frames, operand.U8(frames))
	l.JL(operand.LabelRef(l.label))
	l.Label(again)
	sums := fourFrames(func() {
		frame()
		l.advance(len(l.Inputs))
	})
	left, right := l.pointers[len(l.Inputs)], l.pointers[len(l.Inputs)+1]
	l.VMOVUPS(sums.AsX(), operand.Mem{Base: left})
	if l.x86Set == avx512 {
		l.VEXTRACTF32X4(operand.U8(1), sums.AsY(), operand.Mem{Base: right})
	} else {
		l.VEXTRACTF128(operand.U8(1), sums.AsY(), operand.Mem{Base: right})
	}
	l.ADDQ(operand.U8(4*frames), left)
	l.ADDQ(operand.U8(4*frames), right)
	l.SUBQ(operand.U8(frames), l.frames)
	l.CMPQ(l.frames, operand.U8(frames))
	l.JGE(operand.LabelRef(again))
	l.TESTQ(l.frames, l.frames)
	l.JNZ(operand.LabelRef(l.label))
	l.VZEROUPPER()
	l.RET()
}

// fourFramesNarrow gives four totals of the left, and then four of the right.
func (l *x86Loop) fourFramesNarrow(frame func()) reg.VecVirtual {
	var sums [2]reg.VecVirtual // of frames 0 and 2, and of 1 and 3
	for i := range sums {
		frame()
		sums[i] = l.fourSums()
	}
	for _, earlier := range sums {
		frame()
		later, crossed := l.fourSums(), l.YMM()
		l.VPERM2F128(operand.U8(0x21), later, earlier, crossed)
		l.VBLENDPS(operand.U8(0xf0), later, earlier, earlier)
		l.VADDPS(crossed, earlier, earlier)
	}
	even, odd := l.YMM(), l.YMM()
	l.VUNPCKLPS(sums[1], sums[0], even)
	l.VUNPCKHPS(sums[1], sums[0], odd)
	l.VADDPS(odd, even, even)
	l.VPERMPD(operand.U8(0b11011000), even, even)
	return even
}

// fourFramesWide loads its constants, and returns the twin of fourFramesNarrow for AVX-512.
func (l *x86Loop) fourFramesWide() func(frame func()) reg.VecVirtual {
	addQuarters := func(first, second uint8, a, b reg.VecVirtual) reg.VecVirtual {
		sum, other := l.ZMM(), l.ZMM()
		l.VSHUFF64X2(operand.U8(first), b, a, sum)
		l.VSHUFF64X2(operand.U8(second), b, a, other)
		l.VADDPS(other, sum, sum)
		return sum
	}
	eights := func(frame func()) reg.VecVirtual { // of the left, then of the right
		frame()
		return addQuarters(0b01000100, 0b11101110, l.totals[0][0], l.totals[1][0])
	}
	twoFrames := func(frame func()) reg.VecVirtual {
		a, b, sum := eights(frame), eights(frame), l.ZMM()
		l.VUNPCKLPD(b, a, sum)
		l.VUNPCKHPD(b, a, b)
		l.VADDPS(b, sum, sum)
		return sum
	}
	var picks [2]reg.VecVirtual
	for odd := range picks {
		picks[odd] = l.ZMM()
		l.VMOVUPS(l.data([]string{"evenSums", "oddSums"}[odd], func(lane int) uint32 {
			return [...]uint32{0, 2, 8, 10, 4, 6, 12, 14}[lane%8] + uint32(odd)
		}), picks[odd])
	}
	return func(frame func()) reg.VecVirtual {
		first := twoFrames(frame)
		sums, even := addQuarters(0b10001000, 0b11011101, first, twoFrames(frame)), l.ZMM()
		l.VPERMPS(sums, picks[0], even)
		l.VPERMPS(sums, picks[1], sums)
		l.VADDPS(even.AsY(), sums.AsY(), sums.AsY())
		return sums
	}
}
