package main

import (
	"fmt"
	"slices"
)

const neonRegisters = 32

// neonVector is a value that is written once, and is given a register later.
type neonVector struct {
	register int
	lastUse  int         // the index of an instruction, or -1
	becomes  *neonVector // the pinned vector that it is to replace, if any
}

type neonInstruction struct {
	result   *neonVector // nil for a store
	operands []*neonVector
	opcode   neonOpcode
	text     string      // in place of an opcode: Go assembly with one %d, for the result's register or the operand's
	replaces *neonVector // in place of either: the operand moves into this pinned vector's register
}

// neonCode is straight-line code, such as the body of a loop.
type neonCode struct {
	instructions []neonInstruction
	pinned       int // how many registers, from the first, keep their meaning from one pass to the next
}

// pin sets a register aside. Its vector is taken to be loaded before the code runs.
func (c *neonCode) pin() *neonVector {
	c.pinned++
	return &neonVector{register: c.pinned - 1, lastUse: -1}
}

func (c *neonCode) define(in neonInstruction) *neonVector {
	in.result = &neonVector{lastUse: -1}
	c.instructions = append(c.instructions, in)
	return in.result
}

func (c *neonCode) compute(opcode neonOpcode, operands ...*neonVector) *neonVector {
	return c.define(neonInstruction{opcode: opcode, operands: operands})
}

func (c *neonCode) load(text string) *neonVector { return c.define(neonInstruction{text: text}) }

func (c *neonCode) store(v *neonVector, text string) {
	c.instructions = append(c.instructions, neonInstruction{text: text, operands: []*neonVector{v}})
}

// replace leaves v in a pinned vector's register for the next pass. The old value must not be used afterwards.
func (c *neonCode) replace(pinned, v *neonVector) {
	v.becomes = pinned
	c.instructions = append(c.instructions, neonInstruction{replaces: pinned, operands: []*neonVector{v}})
}

// findLastUses leaves a result that nothing needs with a lastUse of -1.
func (c *neonCode) findLastUses() {
	for at, in := range slices.Backward(c.instructions) {
		if in.result == nil || in.result.lastUse >= 0 {
			for _, v := range in.operands {
				v.lastUse = max(v.lastUse, at)
			}
		}
	}
}

// neonAllocator hands out registers in one pass over the code.
type neonAllocator struct {
	pinned    int
	busyUntil [neonRegisters]int
	at        int
}

// assemble gives the code as lines of assembly. It fails if that needs more registers than there are.
func (c *neonCode) assemble() (lines []string, fits bool) {
	if c.pinned >= neonRegisters {
		return nil, false
	}
	c.findLastUses()
	a := neonAllocator{pinned: c.pinned}
	for r := range a.busyUntil {
		a.busyUntil[r] = -1
	}
	for at, in := range c.instructions {
		a.at = at
		switch {
		case in.replaces != nil:
			if from := in.operands[0].register; from != in.replaces.register {
				lines = append(lines, neonMove(from, in.replaces.register))
			}
		case in.result == nil:
			lines = append(lines, fmt.Sprintf(in.text, in.operands[0].register))
		case in.result.lastUse >= 0:
			in = a.cheapestForm(in)
			if !a.place(in) {
				return nil, false
			}
			lines = append(lines, in.lines()...)
		}
	}
	return lines, true
}

// overwritable says whether the current instruction may put its result where an operand is.
func (a *neonAllocator) overwritable(operand, result *neonVector) bool {
	if operand.lastUse > a.at {
		return false
	}
	return operand.register >= a.pinned || result.becomes != nil && result.becomes.register == operand.register
}

// cheapestForm picks the form of a selection that needs no copy.
func (a *neonAllocator) cheapestForm(in neonInstruction) neonInstruction {
	if in.opcode != neonSelect {
		return in
	}
	switch mask, yes, no := in.operands[0], in.operands[1], in.operands[2]; {
	case a.overwritable(no, in.result):
		in.opcode, in.operands = neonInsertIfSet, []*neonVector{no, yes, mask}
	case a.overwritable(yes, in.result):
		in.opcode, in.operands = neonInsertIfClear, []*neonVector{yes, no, mask}
	}
	return in
}

// place finds the result a register: for choice, the pinned one where it is to end up.
func (a *neonAllocator) place(in neonInstruction) bool {
	result, freeBy := in.result, a.at
	if in.opcode.updates {
		freeBy-- // the first operand is copied there before the others are read
	}
	switch old := result.becomes; {
	case in.opcode.updates && a.overwritable(in.operands[0], result):
		result.register = in.operands[0].register
	case old != nil && old.lastUse <= freeBy:
		result.register = old.register
	default:
		free := slices.IndexFunc(a.busyUntil[a.pinned:], func(until int) bool { return until <= freeBy })
		if free < 0 {
			return false
		}
		result.register = a.pinned + free
	}
	a.busyUntil[result.register] = result.lastUse
	return true
}

func (in neonInstruction) lines() (lines []string) {
	if in.text != "" {
		return []string{fmt.Sprintf(in.text, in.result.register)}
	}
	registers, operands := []int{in.result.register}, in.operands
	if in.opcode.updates {
		if from := operands[0].register; from != in.result.register {
			lines = append(lines, neonMove(from, in.result.register))
		}
		operands = operands[1:]
	}
	for _, v := range operands {
		registers = append(registers, v.register)
	}
	return append(lines, in.opcode.encode(registers...))
}
