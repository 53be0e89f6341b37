package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"burble/engine/internal/kernel/form"
)

// avx2Chain knows where each value of one vector of lanes is.
type avx2Chain struct {
	*avx2Loop
	index     int
	registers map[*form.Value]reg.VecVirtual
	gathered  map[*form.Value][4]reg.VecVirtual
}

// body emits one frame of count chains.
func (l *avx2Loop) body(first, count int) {
	var chains []*avx2Chain
	for index := first; index < first+count; index++ {
		c := &avx2Chain{l, index, map[*form.Value]reg.VecVirtual{}, map[*form.Value][4]reg.VecVirtual{}}
		for i, r := range l.stateRegister[index] {
			if r != nil {
				c.registers[l.States[i].Now] = r
			}
		}
		chains = append(chains, c)
	}
	for at, v := range l.steps {
		for _, c := range chains {
			c.registers[v] = c.step(at, v)
		}
	}
	for _, c := range chains {
		c.store()
	}
}

func (c *avx2Chain) address(v *form.Value) operand.Mem {
	switch v.Op {
	case form.OpConstant:
		return c.constant(v.Bits)
	case form.OpState:
		return c.stateAt(c.index, v.Index)
	}
	return operand.Mem{Base: c.pointers[v.Index], Disp: c.index*vectorBytes + 4*v.Tap}
}

// register returns a value in a register, which the caller must not change.
func (c *avx2Chain) register(v *form.Value) reg.VecVirtual {
	v = plain(v)
	r, ok := c.registers[v]
	if !ok {
		r = c.newVector()
		c.move(c.address(v), r)
		if v.Op != form.OpConstant {
			c.registers[v] = r
		}
	}
	return r
}

// direct says whether an instruction should read the value straight from memory.
func (c *avx2Chain) direct(v *form.Value) bool {
	v = plain(v)
	_, loaded := c.registers[v]
	return !loaded && (v.Op == form.OpConstant || c.shape != single && c.uses[v] == 1)
}

func (c *avx2Chain) anywhere(v *form.Value) operand.Op {
	if c.direct(v) {
		return c.address(plain(v))
	}
	return c.register(v)
}

// spent says whether step at may overwrite the register of its argument v.
func (c *avx2Chain) spent(at int, v *form.Value) bool {
	v = plain(v)
	if v.Op == form.OpState && c.stateRegister[c.index][v.Index] != nil {
		return c.lastUse[v] == at && plain(c.States[v.Index].Next) == c.steps[at]
	}
	return v.Op == form.OpConstant || c.lastUse[v] == at
}

// destination writes a state's next value over its old one, when that is no longer needed.
func (c *avx2Chain) destination(at int, v *form.Value) reg.VecVirtual {
	for i, s := range c.States {
		if r := c.stateRegister[c.index][i]; r != nil && plain(s.Next) == v && c.lastUse[s.Now] <= at {
			return r
		}
	}
	return c.newVector()
}

type binaryInstruction struct {
	emit     func(b, a, to operand.Op)
	commutes bool
}

func (c *avx2Chain) binary(op form.Op) (binaryInstruction, bool) {
	fixed := func(emit func(...operand.Op)) func(b, a, to operand.Op) {
		return func(b, a, to operand.Op) { emit(b, a, to) }
	}
	compare := func(predicate uint8) func(b, a, to operand.Op) {
		return func(b, a, to operand.Op) { c.VCMPPS(operand.U8(predicate), b, a, to) }
	}
	instruction, ok := map[form.Op]binaryInstruction{
		form.OpAdd: {fixed(c.VADDPS), true}, form.OpSub: {fixed(c.VSUBPS), false},
		form.OpMul: {fixed(c.VMULPS), true}, form.OpDiv: {fixed(c.VDIVPS), false},
		form.OpMin: {fixed(c.VMINPS), false}, form.OpMax: {fixed(c.VMAXPS), false},
		form.OpEqual: {compare(0), true}, form.OpLess: {compare(1), false}, form.OpLessEqual: {compare(2), false},
		form.OpAnd: {fixed(c.VANDPS), true}, form.OpAndNot: {fixed(c.VANDNPS), false},
		form.OpOr: {fixed(c.VORPS), true}, form.OpXor: {fixed(c.VXORPS), true},
		form.OpIntAdd: {fixed(c.VPADDD), true}, form.OpIntSub: {fixed(c.VPSUBD), false},
		form.OpIntMul: {fixed(c.VPMULLD), true},
		form.OpIntMin: {fixed(c.VPMINSD), true}, form.OpIntMax: {fixed(c.VPMAXSD), true},
	}[op]
	return instruction, ok
}

func (c *avx2Chain) step(at int, v *form.Value) reg.VecVirtual {
	switch v.Op {
	case form.OpMulAdd, form.OpNegMulAdd:
		return c.fused(at, v)
	case form.OpGather:
		return c.gather(v.Args[0])[v.Tap]
	}
	to, a := c.destination(at, v), v.Args[0]
	if instruction, ok := c.binary(v.Op); ok {
		b := v.Args[1]
		if instruction.commutes && c.direct(a) {
			a, b = b, a
		}
		first := c.register(a)
		instruction.emit(c.anywhere(b), first, to)
		return to
	}
	const nearest, down = 8, 9 // rounding modes, with the inexact exception off
	switch v.Op {
	case form.OpSqrt:
		c.VSQRTPS(c.anywhere(a), to)
	case form.OpFloor:
		c.VROUNDPS(operand.U8(down), c.anywhere(a), to)
	case form.OpRound:
		c.VROUNDPS(operand.U8(nearest), c.anywhere(a), to)
	case form.OpToFloat:
		c.VCVTDQ2PS(c.anywhere(a), to)
	case form.OpToInt:
		c.VCVTPS2DQ(c.anywhere(a), to)
	case form.OpShiftLeft:
		c.VPSLLD(operand.U8(v.Index), c.register(a), to)
	case form.OpShiftRight:
		c.VPSRLD(operand.U8(v.Index), c.register(a), to)
	case form.OpShiftSigned:
		c.VPSRAD(operand.U8(v.Index), c.register(a), to)
	case form.OpSelect:
		c.VBLENDVPS(c.register(a), c.anywhere(v.Args[1]), c.register(v.Args[2]), to)
	default:
		panic("no AVX2 form for an operation")
	}
	return to
}

// fused picks the form of a*b + sum that overwrites a register which is no longer needed.
func (c *avx2Chain) fused(at int, v *form.Value) reg.VecVirtual {
	intoSum, addMemory, timesMemory := c.VFMADD231PS, c.VFMADD213PS, c.VFMADD132PS
	if v.Op == form.OpNegMulAdd {
		intoSum, addMemory, timesMemory = c.VFNMADD231PS, c.VFNMADD213PS, c.VFNMADD132PS
	}
	a, b, sum := v.Args[0], v.Args[1], v.Args[2]
	reusable := func(x *form.Value) bool { return !c.direct(x) && c.spent(at, x) }
	if reusable(b) && !reusable(a) || c.direct(a) {
		a, b = b, a
	}
	if reusable(a) && !reusable(sum) {
		to := c.register(a)
		if c.direct(b) {
			timesMemory(c.anywhere(b), c.register(sum), to)
		} else {
			addMemory(c.anywhere(sum), c.register(b), to)
		}
		return to
	}
	to := c.register(sum)
	if !c.spent(at, sum) {
		kept := to
		to = c.newVector()
		c.move(kept, to)
	}
	first := c.register(a)
	intoSum(c.anywhere(b), first, to)
	return to
}

// gather loads 128 bits for each lane and transposes them, which beats the gather instruction.
func (c *avx2Chain) gather(index *form.Value) [4]reg.VecVirtual {
	if taps, ok := c.gathered[index]; ok {
		return taps
	}
	var taps [4]reg.VecVirtual
	c.move(c.register(index), c.scratch)
	entry := func(lane int) operand.Mem {
		at := c.GP64()
		c.MOVLQZX(c.scratch.Offset(4*lane), at)
		return operand.Mem{Base: c.table, Index: at, Scale: 4}
	}
	if c.shape == single {
		first := entry(0)
		for tap := range taps {
			taps[tap] = c.XMM()
			c.VMOVSS(first.Offset(4*tap), taps[tap])
		}
	} else {
		taps = c.transposeHalves(func(row int) operand.Mem { return entry(row) })
	}
	c.gathered[index] = taps
	return taps
}

// store writes the outputs and moves the state on. All are read before any is written, because an
// output may share its wire with an input, and one state may be another's next value.
func (c *avx2Chain) store() {
	outputs, next := make([]reg.VecVirtual, len(c.Outputs)), make([]reg.VecVirtual, len(c.States))
	for i, v := range c.Outputs {
		outputs[i] = c.register(v)
	}
	for i, s := range c.States {
		next[i] = c.register(s.Next)
		if v := plain(s.Next); v.Op == form.OpState && v.Index < i {
			next[i] = c.newVector()
			c.move(c.register(v), next[i])
		}
	}
	for i, r := range outputs {
		switch {
		case !c.Totals:
			c.move(r, operand.Mem{Base: c.pointers[len(c.Inputs)+i], Disp: c.index * vectorBytes})
		case c.index == 0:
			c.totals[i] = r
		default:
			c.VADDPS(r, c.totals[i], c.totals[i])
		}
	}
	for i, r := range next {
		if kept := c.stateRegister[c.index][i]; kept == nil {
			c.move(r, c.stateAt(c.index, i))
		} else if kept != r {
			c.move(r, kept)
		}
	}
}
