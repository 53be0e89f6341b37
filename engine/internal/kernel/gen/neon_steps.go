package main

import (
	"fmt"
	"log"
	"math"

	"burble/engine/internal/kernel/form"
)

// neonChain is one vector of lanes on its way through the steps of one frame.
type neonChain struct {
	*neonFrame
	index    int
	vectors  map[*form.Value]*neonVector
	gathered map[*form.Value][4]*neonVector
}

// vector returns a value, and loads it if this is its first use.
func (c *neonChain) vector(v *form.Value) *neonVector {
	v = plain(v)
	switch {
	case c.vectors[v] != nil:
	case v.Op == form.OpConstant:
		return c.constant(v.Bits)
	case v.Op == form.OpInput:
		c.vectors[v] = c.load(c.loading(c.operandAt(v.Index, c.index, v.Tap)))
	case c.states[v.Index] != nil:
		c.vectors[v] = c.states[v.Index][c.index]
	default:
		c.vectors[v] = c.load(c.loading(neonStateAt(v.Index, c.index)))
	}
	return c.vectors[v]
}

func (c *neonChain) step(v *form.Value) *neonVector {
	var args []*neonVector
	for _, arg := range v.Args {
		args = append(args, c.vector(arg))
	}
	if opcode, ok := neonDirect[v.Op]; ok {
		return c.compute(opcode, args...)
	}
	switch v.Op {
	case form.OpMulAdd:
		return c.compute(neonMulAdd, args[2], args[0], args[1])
	case form.OpNegMulAdd:
		return c.compute(neonMulSub, args[2], args[0], args[1])
	case form.OpLess:
		return c.compute(neonGreater, args[1], args[0])
	case form.OpLessEqual:
		return c.compute(neonAtLeast, args[1], args[0])
	case form.OpAndNot:
		return c.compute(neonClear, args[1], args[0])
	case form.OpMin, form.OpMax:
		return c.extreme(v, args[0], args[1])
	case form.OpShiftLeft, form.OpShiftRight, form.OpShiftSigned:
		if v.Index == 0 {
			return c.copyOf(args[0])
		}
		return c.compute(neonShift(v.Op, v.Index), args[0])
	case form.OpGather:
		return c.gather(v.Args[0])[v.Tap]
	}
	log.Fatalf("%s: operation %d has no NEON form", c.Name, v.Op)
	return nil
}

func (c *neonChain) copyOf(v *neonVector) *neonVector { return c.compute(neonOr, v, v) }

// extreme gives b where either is NaN or both are zeros. No one instruction does that, unless one
// side is a constant that settles both cases.
func (c *neonChain) extreme(v *form.Value, a, b *neonVector) *neonVector {
	keepsNaN, dropsNaN, above, below := neonMin, neonMinNumber, b, a
	if v.Op == form.OpMax {
		keepsNaN, dropsNaN, above, below = neonMax, neonMaxNumber, a, b
	}
	first, second := plain(v.Args[0]), plain(v.Args[1])
	floorsAtZero := v.Op == form.OpMax && second.Op == form.OpConstant && second.Bits == 0
	switch {
	case isNormalConstant(first) && isArithmetic(second):
		return c.compute(keepsNaN, a, b)
	case isArithmetic(first) && (isNormalConstant(second) || floorsAtZero):
		return c.compute(dropsNaN, a, b)
	}
	return c.compute(neonSelect, c.compute(neonGreater, above, below), a, b)
}

func isNormalConstant(v *form.Value) bool {
	return v.Op == form.OpConstant && math.Abs(float64(math.Float32frombits(v.Bits))) >= 0x1p-126
}

// isArithmetic says that a value cannot be a signalling NaN, or a denormal that is yet to be flushed.
func isArithmetic(v *form.Value) bool {
	switch v.Op {
	case form.OpAdd, form.OpSub, form.OpMul, form.OpDiv, form.OpMulAdd, form.OpNegMulAdd, form.OpSqrt, form.OpToFloat:
		return true
	case form.OpMin, form.OpMax:
		return isArithmetic(plain(v.Args[0])) && isArithmetic(plain(v.Args[1]))
	}
	return isNormalConstant(v) || v.Op == form.OpConstant && v.Bits == 0
}

// gather loads the four taps of each lane at once, and transposes them.
func (c *neonChain) gather(index *form.Value) [4]*neonVector {
	if taps, ok := c.gathered[index]; ok {
		return taps
	}
	var loaded [4]*neonVector
	for i := range loaded {
		if c.shape != single || i == 0 {
			c.store(c.vector(index), fmt.Sprintf("VMOV V%%d.S[%d], %s\nADD %[2]s.SXTW<<2, %s, %[2]s", i, neonScratch, neonTable))
		}
		offset := 0
		if c.shape == single {
			offset = 4 * i
		}
		loaded[i] = c.load(c.loading(fmt.Sprintf("%d(%s)", offset, neonScratch)))
	}
	if c.shape != single {
		loaded = c.transposed(loaded)
	}
	c.gathered[index] = loaded
	return loaded
}

// lasting returns a value in a register that moving the state on will not overwrite.
func (c *neonChain) lasting(v *form.Value) *neonVector {
	if v = plain(v); v.Op == form.OpState && c.states[v.Index] != nil {
		return c.copyOf(c.vector(v))
	}
	return c.vector(v)
}

// finish writes the outputs and moves the state on. All are read before any is written, because an
// output may share its wire with an input, and one state may be another's next value.
func (c *neonChain) finish() {
	outputs, next := make([]*neonVector, len(c.Outputs)), make([]*neonVector, len(c.States))
	for i, v := range c.Outputs {
		if c.Totals {
			outputs[i] = c.lasting(v)
		} else {
			outputs[i] = c.vector(v)
		}
	}
	for i, s := range c.States {
		if plain(s.Next) != s.Now {
			next[i] = c.lasting(s.Next)
		}
	}
	for i, v := range outputs {
		if c.Totals {
			c.addToTotal(i, c.index, v)
		} else {
			c.store(v, c.storing(c.operandAt(len(c.Inputs)+i, c.index, 0)))
		}
	}
	for i, v := range next {
		switch {
		case v == nil:
		case c.states[i] != nil:
			c.replace(c.states[i][c.index], v)
		default:
			c.store(v, c.storing(neonStateAt(i, c.index)))
		}
	}
}
