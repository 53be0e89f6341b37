package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"burble/engine/internal/kernel/form"
)

// x86Chain knows where each value of one vector of lanes is.
type x86Chain struct {
	*x86Loop
	index     int
	registers map[*form.Value]reg.VecVirtual
	gathered  map[*form.Value][4]reg.VecVirtual
}

func (l *x86Loop) newChain(index int) *x86Chain {
	c := &x86Chain{l, index, map[*form.Value]reg.VecVirtual{}, map[*form.Value][4]reg.VecVirtual{}}
	for i, r := range l.stateRegister[index] {
		if r != nil {
			c.registers[l.States[i].Now] = r
		}
	}
	return c
}

// body emits one frame of count chains.
func (l *x86Loop) body(first, count int) {
	var chains []*x86Chain
	for index := first; index < first+count; index++ {
		chains = append(chains, l.newChain(index))
	}
	for at, v := range l.steps {
		for _, c := range chains {
			if !c.merged(v) {
				c.registers[v] = c.step(at, v)
			}
		}
	}
	for _, c := range chains {
		c.store()
	}
}

func (c *x86Chain) address(v *form.Value) operand.Mem {
	switch v.Op {
	case form.OpConstant:
		return c.constant(v.Bits)
	case form.OpState:
		return c.stateAt(c.index, v.Index)
	}
	return operand.Mem{Base: c.pointers[v.Index], Disp: c.index*c.vectorBytes() + 4*v.Tap}
}

// hoisted returns the register that holds a value for the whole loop, or nil.
func (c *x86Chain) hoisted(v *form.Value) reg.VecVirtual {
	if v.Op == form.OpConstant {
		return c.constantRegister[v.Bits]
	}
	if registers := c.inputRegister[v.Index]; v.Op == form.OpInput && registers != nil {
		return registers[c.index]
	}
	return nil
}

// register returns a value in a register, which the caller must not change.
func (c *x86Chain) register(v *form.Value) reg.VecVirtual {
	v = plain(v)
	if r := c.hoisted(v); r != nil {
		return r
	}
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
func (c *x86Chain) direct(v *form.Value) bool {
	v = plain(v)
	_, loaded := c.registers[v]
	return !loaded && c.hoisted(v) == nil && (v.Op == form.OpConstant || c.shape != single && c.uses[v] == 1)
}

func (c *x86Chain) anywhere(v *form.Value) operand.Op {
	if c.direct(v) {
		return c.address(plain(v))
	}
	return c.register(v)
}

// spent says whether step at may overwrite the register of its argument v.
func (c *x86Chain) spent(at int, v *form.Value) bool {
	v = plain(v)
	if v.Op == form.OpState && c.stateRegister[c.index][v.Index] != nil {
		return c.lastUse[v] == at && plain(c.States[v.Index].Next) == c.steps[at]
	}
	return c.hoisted(v) == nil && (v.Op == form.OpConstant || c.lastUse[v] == at)
}

// destination writes a state's next value over its old one, when that is no longer needed.
func (c *x86Chain) destination(at int, v *form.Value) reg.VecVirtual {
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

func (c *x86Chain) binary(op form.Op) (binaryInstruction, bool) {
	fixed := func(emit func(...operand.Op)) func(b, a, to operand.Op) {
		return func(b, a, to operand.Op) { emit(b, a, to) }
	}
	compare := func(predicate uint8) func(b, a, to operand.Op) {
		if c.x86Set == avx2 {
			return func(b, a, to operand.Op) { c.VCMPPS(operand.U8(predicate), b, a, to) }
		}
		return func(b, a, to operand.Op) {
			mask := c.K()
			c.VCMPPS(operand.U8(predicate), b, a, mask)
			c.VPMOVM2D(mask, to)
		}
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

func (c *x86Chain) step(at int, v *form.Value) reg.VecVirtual {
	switch v.Op {
	case form.OpMulAdd, form.OpNegMulAdd:
		return c.fused(at, v)
	case form.OpXor:
		if masked := plain(v.Args[1]); c.merged(masked) {
			return c.xorMasked(at, v.Args[0], masked)
		}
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
	round := c.VROUNDPS
	if c.x86Set == avx512 {
		round = func(mode, from, to operand.Op) { c.VRNDSCALEPS(mode, from, to) }
	}
	switch v.Op {
	case form.OpSqrt:
		c.VSQRTPS(c.anywhere(a), to)
	case form.OpFloor:
		round(operand.U8(down), c.anywhere(a), to)
	case form.OpRound:
		round(operand.U8(nearest), c.anywhere(a), to)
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
		if c.x86Set == avx2 {
			c.VBLENDVPS(c.register(a), c.anywhere(v.Args[1]), c.register(v.Args[2]), to)
			break
		}
		const firstPicks = 0xca // the truth table of: the second where the first is set, else the third
		to = c.newVector()
		c.move(c.register(a), to)
		yes := c.register(v.Args[1])
		c.VPTERNLOGD(operand.U8(firstPicks), c.anywhere(v.Args[2]), yes, to)
	default:
		panic("no x86 form for an operation")
	}
	return to
}

// merged says whether a value is a masking that AVX-512 does inside the exclusive or which uses it.
func (l *x86Loop) merged(v *form.Value) bool {
	if l.x86Set != avx512 || v.Op != form.OpAnd || l.uses[v] != 1 || l.lastUse[v] == len(l.steps) {
		return false
	}
	user, source := l.steps[l.lastUse[v]], plain(v.Args[0])
	return user.Op == form.OpXor && plain(user.Args[1]) == v && plain(v.Args[1]).Op == form.OpConstant &&
		!inMemory(source) && l.lastUse[source] > l.lastUse[v] // so nothing has overwritten it
}

func (c *x86Chain) xorMasked(at int, x, masked *form.Value) reg.VecVirtual {
	const firstXorBothOthers = 0x78
	to := c.register(x)
	if !c.spent(at, x) {
		kept := to
		to = c.newVector()
		c.move(kept, to)
	}
	c.VPTERNLOGD(operand.U8(firstXorBothOthers), c.anywhere(masked.Args[1]), c.register(masked.Args[0]), to)
	return to
}

// fused picks the form of a*b + sum that overwrites a register which is no longer needed.
func (c *x86Chain) fused(at int, v *form.Value) reg.VecVirtual {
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

// store writes the outputs and moves the state on. All are read before any is written, because an
// output may share its wire with an input, and one state may be another's next value.
func (c *x86Chain) store() {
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
		if c.Totals {
			c.addToTotal(i, c.index, r)
		} else {
			c.move(r, operand.Mem{Base: c.pointers[len(c.Inputs)+i], Disp: c.index * c.vectorBytes()})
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
