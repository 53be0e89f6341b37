package main

import (
	"maps"
	"slices"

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

// entries finds each lane's place in the table, from indexes that are in memory.
func (l *x86Loop) entries(indexes operand.Mem) func(lane int) operand.Mem {
	return func(lane int) operand.Mem {
		at := l.GP64()
		l.MOVLQSX(indexes.Offset(4*lane), at)
		return operand.Mem{Base: l.table, Index: at, Scale: 4}
	}
}

// gatherApart loads 128 bits for each lane, and transposes them.
func (c *x86Chain) gatherApart(indexes reg.VecVirtual) (taps [4]reg.VecVirtual) {
	spilled := c.spill(len(c.pointers))
	c.move(indexes, spilled)
	entry := c.entries(spilled)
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

// staggered is the loop of a kernel that gathers at an input. Each frame's loads come before the last
// steps of the frame before, so that fewer operations sit waiting in the processor's scheduler.
func (l *x86Loop) staggered(label string) {
	const lastSteps = 5
	c := l.newChain(0)
	index := l.steps[slices.IndexFunc(l.steps, func(v *form.Value) bool { return v.Op == form.OpGather })].Args[0]
	rows := [4]reg.VecVirtual{l.YMM(), l.YMM(), l.YMM(), l.YMM()}
	load := func() {
		l.loadFours(l.entries(c.address(index)), rows)
		l.advance(len(l.Inputs))
	}
	run := func(from, to int) {
		for at := from; at < to; at++ {
			c.registers[l.steps[at]] = c.step(at, l.steps[at])
		}
	}
	output, counting := len(l.Inputs), slices.Index(l.steps, plain(l.States[0].Next))
	finish := func(begun map[*form.Value]reg.VecVirtual) {
		c.registers = maps.Clone(begun)
		run(counting-lastSteps, counting)
		l.move(c.register(l.Outputs[0]), operand.Mem{Base: l.pointers[output]})
		l.ADDQ(l.strides[output], l.pointers[output])
	}

	load()
	l.Label(label)
	c.gathered[index] = l.unpackFours(rows)
	run(0, counting-lastSteps)
	run(counting, len(l.steps))
	begun := c.registers
	l.DECQ(l.frames)
	l.JLE(operand.LabelRef(label + "Last"))
	load()
	finish(begun)
	l.JMP(operand.LabelRef(label))
	l.Label(label + "Last")
	finish(begun)
}
