package jit

import (
	"slices"
	"unsafe"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

const rowBytes = int(unsafe.Sizeof(kernel.Row{}))

func field(offset uintptr) operand { return at(context, int(offset)) }

// eachStrip writes a body that runs once for each vector of a group's lanes.
func (u *unit) eachStrip(body func()) {
	width := 4 * u.Shape.Width()
	several := width > u.bytes
	if several {
		u.integer(xorTo, strip, general(strip))
	}
	top := len(u.text)
	var c Context
	for _, base := range []struct {
		gpr
		offset uintptr
	}{{rows, unsafe.Offsetof(c.Rows)}, {ears, unsafe.Offsetof(c.Ears)}, {wires, unsafe.Offsetof(c.Wires)}} {
		if u.integer(moveTo, base.gpr, field(base.offset)); several {
			u.integer(addTo, base.gpr, general(strip))
		}
	}
	if body(); several {
		u.add(strip, u.bytes)
		u.compare(strip, width)
		u.jumpBack(less, top)
	}
}

func addressOf(p program.Place) address {
	if p.Slot == program.EarRows {
		return address{base: ears, offset: int32(rowBytes) * int32(p.Row)}
	}
	return address{base: rows, offset: int32(rowBytes) * int32(p.Row)}
}

func groupRow(row program.Ref) program.Place {
	return program.Place{Slot: program.GroupRows, Row: uint16(row)}
}

// fixed gives a row that holds the same number for good, or nil.
func (t *trace) fixed(p program.Place) *value {
	if p.Slot != program.GroupRows || !slices.Contains(t.graph.Constants, program.Ref(p.Row)) {
		return nil
	}
	return t.number(t.graph.Initial[p.Row])
}

// rowTrace is code that runs for one frame, so that all its values are rows.
type rowTrace struct {
	*trace
	rows        map[program.Place]*cell
	temporaries map[program.Place]*value
}

func (u *unit) newRowTrace() *rowTrace {
	return &rowTrace{u.newTrace(4 * min(u.Lanes, max(u.Shape.Width(), kernel.Vector))), map[program.Place]*cell{}, map[program.Place]*value{}}
}

func (t *rowTrace) row(p program.Place) *cell {
	if t.rows[p] == nil {
		t.rows[p] = t.newCell(addressOf(p), addressOf(p))
	}
	return t.rows[p]
}

func (t *rowTrace) get(p program.Place) *value {
	if p.Slot >= program.ScratchRows {
		return t.temporaries[p]
	}
	if number := t.fixed(p); number != nil {
		return number
	}
	return t.row(p).now
}

func (t *rowTrace) call(op *program.Op) {
	in := make([]*value, op.Ins)
	for i := range in {
		in[i] = t.get(op.Places[i])
	}
	if op.Kind == program.Keep {
		t.write(t.row(groupRow(op.State)), in[0])
		return
	}
	states := make([]*cell, op.Kernel.Info().States)
	for i := range states {
		states[i] = t.row(groupRow(op.State + program.Ref(i)))
	}
	for i, v := range t.apply(op.Kernel, in, states) {
		if p := op.Places[len(in)+i]; p.Slot >= program.ScratchRows {
			t.temporaries[p] = v
		} else {
			t.write(t.row(p), v)
		}
	}
}

// onRows writes a function that runs ops, and then a kernel on the ramps. With Jump no time passes.
func (u *unit) onRows(entry *Entry, ops []program.Op, ramps []program.Ramped, rampKernel kernel.ID) {
	if len(ops)+len(ramps) == 0 {
		return
	}
	t := u.newRowTrace()
	for i := range ops {
		if ops[i].Kind == program.Pure || rampKernel != kernel.Jump {
			t.call(&ops[i])
		}
	}
	for _, ramp := range ramps {
		t.call(&program.Op{Kernel: rampKernel, Ins: 1, State: ramp.State, Places: [kernel.MaxOperands]program.Place{groupRow(ramp.Value)}})
	}
	u.enter(entry)
	u.eachStrip(func() { t.newAllocator().run(t.block(t.cells, true)) })
	u.leave()
}

func (u *unit) skipping() {
	g := u.graph
	u.onRows(&u.code.SkipTuning, g.SkipTuning, nil, kernel.None)
	if !slices.ContainsFunc(g.Skip, func(op program.Op) bool { return op.Kind == program.SkipSample }) {
		u.onRows(&u.code.Leap, slices.Concat(g.SkipRunning, g.Skip), nil, kernel.None)
	}
}
