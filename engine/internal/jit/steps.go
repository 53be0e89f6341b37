package jit

import (
	"slices"

	"burble/engine/internal/kernel/form"
)

type binaryInstruction struct {
	opcode
	commutes bool
}

var (
	binaries = map[form.Op]binaryInstruction{
		form.OpAdd: {opcode{bare, map0F, 0x58}, true}, form.OpSub: {opcode{bare, map0F, 0x5c}, false},
		form.OpMul: {opcode{bare, map0F, 0x59}, true}, form.OpDiv: {opcode{bare, map0F, 0x5e}, false},
		form.OpMin: {opcode{bare, map0F, 0x5d}, false}, form.OpMax: {opcode{bare, map0F, 0x5f}, false},
		form.OpAnd: {opcode{bare, map0F, 0x54}, true}, form.OpAndNot: {opcode{bare, map0F, 0x55}, false},
		form.OpOr: {opcode{bare, map0F, 0x56}, true}, form.OpXor: {opcode{bare, map0F, 0x57}, true},
		form.OpIntAdd: {opcode{with66, map0F, 0xfe}, true}, form.OpIntSub: {opcode{with66, map0F, 0xfa}, false},
		form.OpIntMin: {opcode{with66, map0F38, 0x39}, true}, form.OpIntMax: {opcode{with66, map0F38, 0x3d}, true},
		form.OpIntMul: {opcode{with66, map0F38, 0x40}, true},
	}
	unaries = map[form.Op]opcode{
		form.OpSqrt: {bare, map0F, 0x51}, form.OpToFloat: {bare, map0F, 0x5b}, form.OpToInt: {with66, map0F, 0x5b},
	}
	roundings = map[form.Op]byte{form.OpRound: 8, form.OpFloor: 9} // with the inexact exception off
	shifts    = map[form.Op]int{form.OpShiftRight: 2, form.OpShiftSigned: 4, form.OpShiftLeft: 6}

	compare, round, shift = opcode{bare, map0F, 0xc2}, opcode{with66, map0F3A, 0x08}, opcode{with66, map0F, 0x72}
	blendByVector         = opcode{with66, map0F3A, 0x4a}
	blendByMask           = opcode{with66, map0F38, 0x65}
	maskToVector, ternary = opcode{withF3, map0F38, 0x38}, opcode{with66, map0F3A, 0x25}
)

const maskRegister, zeroing = 1, 0x80

// step writes one step, into the register to unless that is inMemory, and returns where its value is.
func (a *allocator) step(v *value, to int) int {
	result := func() int {
		if spent := slices.IndexFunc(v.args, a.spent); to == inMemory && spent >= 0 {
			to = v.args[spent].register
		} else if to == inMemory {
			to = a.take()
		}
		return to
	}
	x := v.args[0]
	if instruction, ok := binaries[v.op]; ok {
		y := v.args[1]
		if instruction.commutes && x.register == inMemory {
			x, y = y, x
		}
		first, second := a.inRegister(x), a.last(y)
		a.instruction(instruction.opcode, result(), first, second)
	} else if predicate, ok := predicates[v.op]; ok {
		if first, second := a.inRegister(x), a.last(v.args[1]); a.EVEX {
			a.instruction(compare, maskRegister, first, second, predicate)
			a.instruction(maskToVector, result(), 0, vector(maskRegister))
		} else {
			a.instruction(compare, result(), first, second, predicate)
		}
	} else if op, ok := unaries[v.op]; ok {
		from := a.last(x)
		a.instruction(op, result(), 0, from)
	} else if mode, ok := roundings[v.op]; ok {
		from := a.last(x)
		a.instruction(round, result(), 0, from, mode)
	} else if extension, ok := shifts[v.op]; ok {
		from := a.inRegister(x)
		a.instruction(shift, extension, result(), vector(from), v.immediate)
	} else {
		return a.otherStep(v, to, result)
	}
	return to
}

func (a *allocator) otherStep(v *value, to int, result func() int) int {
	switch v.op {
	case opCopy:
		from := a.anywhere(v.args[0])
		a.load(result(), from)
	case form.OpSelect:
		mask, no, yes := a.inRegister(v.args[0]), a.inRegister(v.args[2]), a.last(v.args[1])
		a.instruction(blendByVector, result(), no, yes, byte(mask<<4))
	case opPick:
		first := a.inRegister(v.args[0])
		if a.instruction(compare, maskRegister, first, a.last(v.args[1]), v.immediate); len(v.args) == 3 {
			yes := a.last(v.args[2])
			a.masked(blendByMask, maskRegister|zeroing, result(), 0, yes)
		} else {
			no, yes := a.inRegister(v.args[3]), a.last(v.args[2])
			a.masked(blendByMask, maskRegister, result(), no, yes)
		}
	default:
		return a.overwriting(v, to)
	}
	return result()
}

// overwriting writes a step of three operands whose instruction puts its result over one of them.
// There is a form for each choice of that one, and of the one that may be in memory.
func (a *allocator) overwriting(v *value, to int) int {
	loaded := func(arg *value) bool { return arg.register != inMemory }
	over := slices.IndexFunc(v.args, func(arg *value) bool { return loaded(arg) && (arg.register == to || to == inMemory && a.spent(arg)) })
	if over < 0 {
		over = max(slices.IndexFunc(v.args, func(arg *value) bool { return !loaded(arg) }), 0)
	}
	second, third := (over+1)%3, (over+2)%3
	if !loaded(v.args[second]) {
		second, third = third, second
	}
	if to == inMemory && a.spent(v.args[over]) {
		to = v.args[over].register
	}
	middle, last := a.inRegister(v.args[second]), a.last(v.args[third])
	if to == inMemory {
		to = a.take()
	}
	a.load(to, a.anywhere(v.args[over]))

	if v.op == opLogic {
		var in [3]byte
		in[over], in[second], in[third] = columns[0], columns[1], columns[2]
		a.instruction(ternary, to, middle, last, logic(v, in[0], in[1], in[2]))
		return to
	}
	const addend = 2
	var forms [3]byte
	forms[second], forms[third], forms[over] = 0x98, 0xa8, 0xb8 // 132, 213 and 231
	code := forms[addend]
	if v.op == form.OpNegMulAdd {
		code += 4
	}
	a.instruction(opcode{with66, map0F38, code}, to, middle, last)
	return to
}
