// Package form describes every kernel as the arithmetic of one lane on one frame. It names no
// instruction set: the generator lowers it.
package form

import "math"

// Op is an operation on 32-bit values.
type Op uint8

// The operations. Comparisons give a mask of all ones or all zeros.
const (
	OpInput    Op = iota // operand Index, Tap samples further on
	OpState              // state Index as it was after the frame before
	OpConstant           // Bits
	OpGather             // Table[a + Tap], with a signed; the taps of one index are loaded together
	OpCast               // the same bits as the other type
	OpAdd
	OpSub
	OpMul
	OpDiv
	OpMulAdd    // a*b + c, rounded once
	OpNegMulAdd // c - a*b, rounded once
	OpMin       // b if either is NaN
	OpMax       // b if either is NaN
	OpSqrt
	OpFloor
	OpRound // to nearest, ties to even
	OpLess
	OpLessEqual
	OpEqual
	OpSelect // b where the mask a is set, else c
	OpAnd
	OpAndNot // b without the bits of a
	OpOr
	OpXor
	OpIntAdd
	OpIntSub
	OpIntMul
	OpIntMin // signed
	OpIntMax // signed
	OpShiftLeft
	OpShiftRight
	OpShiftSigned
	OpToFloat // from a signed integer
	OpToInt   // to nearest; the value must fit
)

// Value is one step of a kernel.
type Value struct {
	Op    Op
	Args  []*Value
	Int   bool
	Index int    // of an operand or a state; the count of a shift
	Tap   int    // for OpInput and OpGather
	Bits  uint32 // for OpConstant
}

// F is a float and I an integer or a mask.
type (
	F struct{ *Value }
	I struct{ *Value }
)

// Kernel is a description.
type Kernel struct {
	Name, Doc string
	Inputs    []string
	Held      uint16
	Outputs   []*Value
	States    []State
	Counts    bool
	Settles   bool
	Totals    bool // its two outputs are summed over the lanes, into a series of one value a frame
	PerVoice  bool // it works on one voice's own memory, so it has no wide shapes
	ByVector  bool // it counts, and gathers at an input; its only shape is the narrowest wide one
	Foldable  bool
	Folded    *Kernel
}

// State is a value that a lane carries from frame to frame.
type State struct{ Now, Next *Value }

func (k *Kernel) input(name string, integer, held bool) *Value {
	if held {
		k.Held |= 1 << len(k.Inputs)
	}
	k.Inputs = append(k.Inputs, name)
	return &Value{Op: OpInput, Index: len(k.Inputs) - 1, Int: integer}
}

// in declares the next input as a signal.
func (k *Kernel) in(name string) F { return F{k.input(name, false, false)} }

// held declares the next input as one that is not ramped between blocks.
func (k *Kernel) held(name string) F { return F{k.input(name, false, true)} }

func (k *Kernel) integer(name string) I { return I{k.input(name, true, true)} }

// taps declares the next input as a run of samples, and gives the four from each frame on.
func (k *Kernel) taps(name string) (taps [4]F) {
	first := k.input(name, false, true)
	for i := range taps {
		taps[i] = F{&Value{Op: OpInput, Index: first.Index, Tap: i}}
	}
	return taps
}

func (k *Kernel) newState(integer bool) *Value {
	now := &Value{Op: OpState, Index: len(k.States), Int: integer}
	k.States = append(k.States, State{Now: now, Next: now})
	return now
}

func (k *Kernel) state() F    { return F{k.newState(false)} }
func (k *Kernel) intState() I { return I{k.newState(true)} }

func (k *Kernel) next(state, value F)    { k.States[state.Index].Next = value.Value }
func (k *Kernel) nextInt(state, value I) { k.States[state.Index].Next = value.Value }

// counter declares the first input and the only state: a count that wraps, and its step.
func (k *Kernel) counter() I {
	step, count := k.integer("step"), k.intState()
	k.nextInt(count, iadd(count, step))
	k.Counts = true
	return count
}

// unsettled declares the last state, which is not 0 while the output may still change by itself.
func (k *Kernel) unsettled(moving I) {
	k.nextInt(k.intState(), moving)
	k.Settles = true
}

func (k *Kernel) out(values ...F) {
	for _, v := range values {
		k.Outputs = append(k.Outputs, v.Value)
	}
}

func step(op Op, integer bool, args ...*Value) *Value {
	return &Value{Op: op, Args: args, Int: integer}
}

func num(x float32) F  { return F{&Value{Op: OpConstant, Bits: math.Float32bits(x)}} }
func word(x uint32) I  { return I{&Value{Op: OpConstant, Bits: x, Int: true}} }
func bitsOf(x F) I     { return I{step(OpCast, true, x.Value)} }
func fromBits(x I) F   { return F{step(OpCast, false, x.Value)} }
func toFloat(x I) F    { return F{step(OpToFloat, false, x.Value)} }
func toInt(x F) I      { return I{step(OpToInt, true, x.Value)} }
func add(a, b F) F     { return F{step(OpAdd, false, a.Value, b.Value)} }
func sub(a, b F) F     { return F{step(OpSub, false, a.Value, b.Value)} }
func mul(a, b F) F     { return F{step(OpMul, false, a.Value, b.Value)} }
func div(a, b F) F     { return F{step(OpDiv, false, a.Value, b.Value)} }
func fmin(a, b F) F    { return F{step(OpMin, false, a.Value, b.Value)} }
func fmax(a, b F) F    { return F{step(OpMax, false, a.Value, b.Value)} }
func sqrt(x F) F       { return F{step(OpSqrt, false, x.Value)} }
func floor(x F) F      { return F{step(OpFloor, false, x.Value)} }
func round(x F) F      { return F{step(OpRound, false, x.Value)} }
func less(a, b F) I    { return I{step(OpLess, true, a.Value, b.Value)} }
func atMost(a, b F) I  { return I{step(OpLessEqual, true, a.Value, b.Value)} }
func equal(a, b F) I   { return I{step(OpEqual, true, a.Value, b.Value)} }
func and(a, b I) I     { return I{step(OpAnd, true, a.Value, b.Value)} }
func without(a, b I) I { return I{step(OpAndNot, true, b.Value, a.Value)} }
func or(a, b I) I      { return I{step(OpOr, true, a.Value, b.Value)} }
func xor(a, b I) I     { return I{step(OpXor, true, a.Value, b.Value)} }
func iadd(a, b I) I    { return I{step(OpIntAdd, true, a.Value, b.Value)} }
func isub(a, b I) I    { return I{step(OpIntSub, true, a.Value, b.Value)} }
func imul(a, b I) I    { return I{step(OpIntMul, true, a.Value, b.Value)} }
func imin(a, b I) I    { return I{step(OpIntMin, true, a.Value, b.Value)} }
func imax(a, b I) I    { return I{step(OpIntMax, true, a.Value, b.Value)} }

func mulAdd(a, b, c F) F      { return F{step(OpMulAdd, false, a.Value, b.Value, c.Value)} }
func negMulAdd(a, b, c F) F   { return F{step(OpNegMulAdd, false, a.Value, b.Value, c.Value)} }
func choose(m I, yes, no F) F { return F{step(OpSelect, false, m.Value, yes.Value, no.Value)} }

func shift(op Op, x I, count int) I {
	return I{&Value{Op: op, Args: []*Value{x.Value}, Int: true, Index: count}}
}
func shiftLeft(x I, count int) I   { return shift(OpShiftLeft, x, count) }
func shiftRight(x I, count int) I  { return shift(OpShiftRight, x, count) }
func shiftSigned(x I, count int) I { return shift(OpShiftSigned, x, count) }

// gather gives four consecutive values of the table, from index on.
func gather(index I) (taps [4]F) {
	for i := range taps {
		taps[i] = F{&Value{Op: OpGather, Args: []*Value{index.Value}, Tap: i}}
	}
	return taps
}

const signBit = 1 << 31

func abs(x F) F              { return fromBits(and(bitsOf(x), word(signBit-1))) }
func signOf(x F) I           { return and(bitsOf(x), word(signBit)) }
func flip(x F, sign I) F     { return fromBits(xor(bitsOf(x), sign)) }
func where(m I, x F) F       { return fromBits(and(m, bitsOf(x))) }
func unless(m I, x F) F      { return fromBits(without(bitsOf(x), m)) }
func differs(a, b F) I       { return xor(bitsOf(a), bitsOf(b)) }
func positive(x F) I         { return less(num(0), x) }
func lerp(a, b, t F) F       { return mulAdd(sub(b, a), t, a) }
func clamp(x, low, high F) F { return fmin(fmax(x, low), high) }

// polynomial evaluates c[0] + c[1]*x + ... by Horner's rule.
func polynomial(x F, c ...float32) F {
	sum := num(c[len(c)-1])
	for i := len(c) - 2; i >= 0; i-- {
		sum = mulAdd(sum, x, num(c[i]))
	}
	return sum
}
