package main

import (
	"fmt"
	"strings"

	"burble/engine/internal/kernel/form"
)

// neonOpcode is a vector instruction with its register fields left 0. Go's assembler lacks most
// that work on floats, so each is written as a WORD, with its text in Arm's syntax beside it.
type neonOpcode struct {
	name, lanes string
	bits        uint32
	immediate   string
	// updates says that the result's register is an operand too. It is listed first, and has no field of its own.
	updates bool
}

var (
	neonAdd       = neonOpcode{name: "fadd", lanes: "4s", bits: 0x4e20d400}
	neonAddPairs  = neonOpcode{name: "faddp", lanes: "4s", bits: 0x6e20d400}
	neonGreater   = neonOpcode{name: "fcmgt", lanes: "4s", bits: 0x6ea0e400}
	neonAtLeast   = neonOpcode{name: "fcmge", lanes: "4s", bits: 0x6e20e400}
	neonMulAdd    = neonOpcode{name: "fmla", lanes: "4s", bits: 0x4e20cc00, updates: true}
	neonMulSub    = neonOpcode{name: "fmls", lanes: "4s", bits: 0x4ea0cc00, updates: true}
	neonMin       = neonOpcode{name: "fmin", lanes: "4s", bits: 0x4ea0f400}
	neonMax       = neonOpcode{name: "fmax", lanes: "4s", bits: 0x4e20f400}
	neonMinNumber = neonOpcode{name: "fminnm", lanes: "4s", bits: 0x4ea0c400}
	neonMaxNumber = neonOpcode{name: "fmaxnm", lanes: "4s", bits: 0x4e20c400}

	neonIntAdd  = neonOpcode{name: "add", lanes: "4s", bits: 0x4ea08400}
	neonIntMul  = neonOpcode{name: "mul", lanes: "4s", bits: 0x4ea09c00}
	neonAnyBits = neonOpcode{name: "cmtst", lanes: "4s", bits: 0x4ea08c00}
	neonAnd     = neonOpcode{name: "and", lanes: "16b", bits: 0x4e201c00}
	neonOr      = neonOpcode{name: "orr", lanes: "16b", bits: 0x4ea01c00}
	neonClear   = neonOpcode{name: "bic", lanes: "16b", bits: 0x4e601c00}

	// One selection, in three forms that differ in which operand they overwrite.
	neonSelect        = neonOpcode{name: "bsl", lanes: "16b", bits: 0x6e601c00, updates: true} // mask, yes, no
	neonInsertIfSet   = neonOpcode{name: "bit", lanes: "16b", bits: 0x6ea01c00, updates: true} // no, yes, mask
	neonInsertIfClear = neonOpcode{name: "bif", lanes: "16b", bits: 0x6ee01c00, updates: true} // yes, no, mask

	neonEvenLanes   = neonOpcode{name: "trn1", lanes: "4s", bits: 0x4e802800}
	neonOddLanes    = neonOpcode{name: "trn2", lanes: "4s", bits: 0x4e806800}
	neonLowerHalves = neonOpcode{name: "zip1", lanes: "2d", bits: 0x4ec03800}
	neonUpperHalves = neonOpcode{name: "zip2", lanes: "2d", bits: 0x4ec07800}
)

// neonDirect holds the operations that are one instruction, with the same operands in the same order.
var neonDirect = map[form.Op]neonOpcode{
	form.OpAdd:     neonAdd,
	form.OpSub:     {name: "fsub", lanes: "4s", bits: 0x4ea0d400},
	form.OpMul:     {name: "fmul", lanes: "4s", bits: 0x6e20dc00},
	form.OpDiv:     {name: "fdiv", lanes: "4s", bits: 0x6e20fc00},
	form.OpSqrt:    {name: "fsqrt", lanes: "4s", bits: 0x6ea1f800},
	form.OpFloor:   {name: "frintm", lanes: "4s", bits: 0x4e219800},
	form.OpRound:   {name: "frintn", lanes: "4s", bits: 0x4e218800},
	form.OpEqual:   {name: "fcmeq", lanes: "4s", bits: 0x4e20e400},
	form.OpSelect:  neonSelect,
	form.OpAnd:     neonAnd,
	form.OpOr:      neonOr,
	form.OpXor:     {name: "eor", lanes: "16b", bits: 0x6e201c00},
	form.OpIntAdd:  neonIntAdd,
	form.OpIntSub:  {name: "sub", lanes: "4s", bits: 0x6ea08400},
	form.OpIntMul:  neonIntMul,
	form.OpIntMin:  {name: "smin", lanes: "4s", bits: 0x4ea06c00},
	form.OpIntMax:  {name: "smax", lanes: "4s", bits: 0x4ea06400},
	form.OpToFloat: {name: "scvtf", lanes: "4s", bits: 0x4e21d800},
	form.OpToInt:   {name: "fcvtns", lanes: "4s", bits: 0x4e21a800},
}

// neonShift shifts by 1 to 31 bits.
func neonShift(op form.Op, count int) neonOpcode {
	name, bits, field := "shl", uint32(0x4f005400), 32+count
	switch op {
	case form.OpShiftRight:
		name, bits, field = "ushr", 0x6f000400, 64-count
	case form.OpShiftSigned:
		name, bits, field = "sshr", 0x4f000400, 64-count
	}
	return neonOpcode{name: name, lanes: "4s", bits: bits | uint32(field)<<16, immediate: fmt.Sprint("#", count)}
}

// encode gives the line of assembly for the result's register, followed by those of one or two operands.
func (o neonOpcode) encode(registers ...int) string {
	var operands []string
	for i, r := range registers {
		o.bits |= uint32(r) << []int{0, 5, 16}[i]
		operands = append(operands, fmt.Sprintf("v%d.%s", r, o.lanes))
	}
	if o.immediate != "" {
		operands = append(operands, o.immediate)
	}
	return fmt.Sprintf("WORD $0x%08x // %s %s", o.bits, o.name, strings.Join(operands, ", "))
}

func neonMove(from, to int) string { return fmt.Sprintf("VMOV V%d.B16, V%d.B16", from, to) }
