package jit

import (
	"math"
	"unsafe"

	"burble/engine/internal/kernel"
	"burble/engine/internal/kernel/form"
)

// The operations beyond those of the descriptions.
const (
	opLoad  = form.OpInput
	opCopy  = form.OpCast
	opStore = form.OpToInt + 1 + iota
	opLogic // any function of the bits of three values, whose truth table is the immediate
	opPick  // the third where the first two compare as the immediate says, else the fourth or 0
)

// value is one step of the code.
type value struct {
	op        form.Op
	args      []*value
	immediate byte
	varies    bool      // from frame to frame
	cell      *cell     // that it loads or stores
	room      [4]*value // for args
	id        int
	position  int // in its block

	home     address // where it can be read, once it is housed
	housed   bool
	register int
	uses     []int // the places in its block at which it is still to be read
}

// cell is memory that the code reads or writes. It is read before it is written, each at most once a frame.
type cell struct {
	to         address
	first, now *value
	carried    bool // from one frame to the next, so that it may live in a register
}

// trace is the steps of some kernels, with equal ones made once.
type trace struct {
	*unit
	values    []*value
	cells     []*cell
	constants map[uint32]*value
	known     map[uint64]*value // by operation, immediate and arguments
	scratches int
}

func (u *unit) newTrace(vectorBytes int) *trace {
	u.evex, u.bytes = u.EVEX, vectorBytes
	return &trace{unit: u, constants: map[uint32]*value{}, known: map[uint64]*value{}}
}

func (t *trace) note(made value) *value {
	if len(t.spare) == 0 {
		t.spare = make([]value, 64)
	}
	if len(t.values) > math.MaxUint16 {
		t.failure = errTooBig
	}
	v := &t.spare[0]
	*v, t.spare = made, t.spare[1:]
	v.id, v.register, t.values = len(t.values), inMemory, append(t.values, v)
	return v
}

func (t *trace) read(from address, varies bool) *value {
	return t.note(value{op: opLoad, home: from, housed: true, varies: varies})
}

func (t *trace) number(bits uint32) *value {
	if t.constants[bits] == nil {
		t.constants[bits] = t.read(t.constant(bits), false)
	}
	return t.constants[bits]
}

func (t *trace) newCell(from, to address) *cell {
	first := t.read(from, true)
	first.cell = &cell{to: to, first: first, now: first}
	t.cells = append(t.cells, first.cell)
	return first.cell
}

// write copies what it would otherwise read late, when another cell's store may have been over it.
func (t *trace) write(c *cell, v *value) {
	if c.now = v; v.cell != nil && v.cell != c {
		c.now = t.compute(opCopy, 0, v)
	}
}

// scratch gives a vector of the context.
func (t *trace) scratch() address {
	if t.scratches++; t.scratches > scratchVectors {
		t.failure = errTooBig
	}
	return address{base: context, offset: int32(unsafe.Offsetof(Context{}.scratch)) + int32(64*(t.scratches-1))}
}

func (t *trace) compute(op form.Op, immediate int, args ...*value) *value {
	v := value{op: op, immediate: byte(immediate)}
	key := uint64(op)<<8 | uint64(v.immediate)
	for _, arg := range args {
		key, v.varies = key<<16|uint64(arg.id), v.varies || arg.varies
	}
	known := t.known[key<<(16*(3-len(args)))]
	if known == nil {
		known = t.note(v)
		known.args, t.known[key<<(16*(3-len(args)))] = append(known.room[:0], args...), known
	}
	return known
}

// apply adds a kernel's steps, and gives its outputs.
func (t *trace) apply(id kernel.ID, in []*value, states []*cell) (out []*value) {
	d := &descriptions()[id]
	values := make([]*value, len(d.steps))
	for i, step := range d.steps {
		var args [3]*value
		for j, arg := range step.args {
			args[j] = values[arg]
		}
		switch step.Op {
		case form.OpInput:
			values[i] = in[step.Index]
		case form.OpState:
			values[i] = states[step.Index].now
		case form.OpConstant:
			values[i] = t.number(step.Bits)
		case form.OpCast:
			values[i] = args[0]
		default:
			values[i] = t.compute(step.Op, step.Index, args[:len(step.args)]...)
		}
	}
	for i, next := range d.next {
		t.write(states[i], values[next])
	}
	for _, output := range d.outputs {
		out = append(out, values[output])
	}
	return out
}
