package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"burble/engine/internal/kernel/form"
)

// gather gives the four taps at each lane's index. The gather instruction is slower than either way here.
func (c *x86Chain) gather(index *form.Value) [4]reg.VecVirtual {
	taps, done := c.gathered[index]
	if done {
		return taps
	}
	indexes := c.register(index)
	if c.x86Set == avx512 {
		taps = c.gatherNear(indexes)
	} else {
		taps = c.gatherApart(indexes)
	}
	c.gathered[index] = taps
	return taps
}

// gatherApart loads 128 bits for each lane, and transposes them.
func (c *x86Chain) gatherApart(indexes reg.VecVirtual) (taps [4]reg.VecVirtual) {
	spilled := c.spill(len(c.pointers))
	c.move(indexes, spilled)
	entry := func(lane int) operand.Mem {
		at := c.GP64()
		c.MOVLQZX(spilled.Offset(4*lane), at)
		return operand.Mem{Base: c.table, Index: at, Scale: 4}
	}
	if c.shape != single {
		return c.transposeFours(entry)
	}
	first := entry(0)
	for tap := range taps {
		taps[tap] = c.XMM()
		c.VMOVSS(first.Offset(4*tap), taps[tap])
	}
	return taps
}

// gatherNear picks each tap out of two vectors of the table, if all the indexes lie that close after
// the first. They do for a sample up to an octave higher, and for a delay that moves slowly.
func (c *x86Chain) gatherNear(indexes reg.VecVirtual) (taps [4]reg.VecVirtual) {
	apart, joined := c.label+"Apart", c.label+"Gathered"
	first, offsets, far := c.GP64(), c.ZMM(), c.K()
	c.VMOVD(indexes.AsX(), first.As32())
	c.VPBROADCASTD(indexes.AsX(), offsets)
	c.VPSUBD(offsets, indexes, offsets)
	const above = 6 // unsigned
	c.VPCMPUD(operand.U8(above), c.constant(uint32(2*c.lanes-2)), offsets, far)
	c.KORTESTW(far, far)
	c.JNZ(operand.LabelRef(apart))
	// The loads cross cache lines, so two taps share each pair.
	later := c.ZMM()
	c.VPADDD(c.constant(1), offsets, later)
	for tap := 0; tap < len(taps); tap += 2 {
		at, upper := operand.Mem{Base: c.table, Index: first, Scale: 4, Disp: 4 * tap}, c.ZMM()
		taps[tap], taps[tap+1] = c.ZMM(), c.ZMM()
		c.VMOVUPS(at, taps[tap])
		c.VMOVUPS(at.Offset(c.vectorBytes()), upper)
		c.VMOVUPS(taps[tap], taps[tap+1])
		c.VPERMT2PS(upper, offsets, taps[tap])
		c.VPERMT2PS(upper, later, taps[tap+1])
	}
	c.Label(joined)
	c.detours = append(c.detours, func() {
		c.Label(apart)
		for tap, r := range c.gatherApart(indexes) {
			c.move(r, taps[tap])
		}
		c.JMP(operand.LabelRef(joined))
	})
	return taps
}
