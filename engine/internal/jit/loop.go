package jit

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"burble/engine/internal/kernel"
	"burble/engine/internal/kernel/form"
	"burble/engine/internal/program"
)

// signals plans the per-sample ops, and writes their loops.
func (u *unit) signals() {
	nodes, signalAt := connect(u.graph.Audio)
	out := &u.code.Signals
	out.Out, out.Mixes = slices.Clone(u.graph.Out), slices.Clone(u.graph.Mixes)
	mixed := map[*program.Place]*signal{}
	for i := range out.Out {
		mixed[&out.Out[i]] = signalAt(out.Out[i])
	}
	for i := range out.Mixes {
		for side, p := range out.Mixes[i].Gain {
			mixed[&out.Mixes[i].Gain[side]] = signalAt(p)
		}
	}
	for _, s := range mixed {
		s.mixed = true
	}
	chooseManners(nodes, u.Shape == kernel.Single)
	turns := [manners]int{inVectors: kernel.Block, singly: kernel.Block}
	if u.Shape == kernel.Single {
		turns[inVectors] /= u.Lanes
	}
	steps := order(nodes, turns)
	if u.Shape.Width() > u.Lanes {
		callLoneRecursions(steps)
	}
	if wire(steps) > program.MaxWires {
		u.failure = errTooBig
		return
	}
	for place, s := range mixed {
		*place = s.place
	}
	u.code.Loops = make([]Entry, len(steps))
	for i, s := range steps {
		op := s.nodes[0].Op
		if s.manner == called {
			for j, operand := range slices.Concat(s.nodes[0].in, s.nodes[0].out) {
				op.Places[j] = operand.place
			}
		} else {
			op = program.Op{Kind: program.Joined, Index: int32(i)}
			u.enter(&u.code.Loops[i])
			u.loop(s)
		}
		out.Audio = append(out.Audio, op)
	}
}

// loopTrace is the ops of one step, for one frame or along time for one vector of frames.
type loopTrace struct {
	*trace
	alone    bool
	frames   int // in one turn of the loop
	signals  map[*signal]*value
	rows     map[program.Place]*value
	wires    map[program.Place]*cell
	pointers []program.Place // the inputs that pointerRegisters follow
	before   []*cell         // are written before the loop
	clock    *value
}

func (u *unit) loop(s *step) {
	t := &loopTrace{alone: u.Shape == kernel.Single, frames: 1, signals: map[*signal]*value{}, rows: map[program.Place]*value{}, wires: map[program.Place]*cell{}}
	switch {
	case s.manner == singly:
		t.trace = u.newTrace(16)
	case t.alone:
		t.trace, t.frames = u.newTrace(4*u.Lanes), u.Lanes
	default:
		t.trace = u.newTrace(4 * min(u.Lanes, u.Shape.Width()))
	}
	var leaving []*signal
	for _, n := range s.nodes {
		t.call(n)
		leaving = append(leaving, slices.DeleteFunc(slices.Clone(n.out), func(s *signal) bool { return !s.leaves() })...)
	}
	for _, out := range leaving {
		t.write(t.wire(out.place, t.wireAddress(out.place)), t.signals[out])
	}
	u.eachStrip(t.emit)
	t.announce(leaving)
	u.leave()
}

func (t *loopTrace) call(n *node) {
	in := make([]*value, len(n.in))
	for i, s := range n.in {
		in[i] = t.get(s)
	}
	states := make([]*cell, n.Kernel.Info().States)
	for i := range states {
		at := t.rowAddress(groupRow(n.State + program.Ref(i)))
		states[i] = t.newCell(at, at)
		states[i].carried = true
	}
	if t.frames > 1 && n.Kind == program.Counting {
		count := t.read(states[0].to, false)
		after := func(frames *value) *value {
			return t.compute(form.OpIntAdd, 0, count, t.compute(form.OpIntMul, 0, in[0], frames))
		}
		final := &cell{to: states[0].to, first: count, now: after(t.contextWord(unsafe.Offsetof(Context{}.Frames)))}
		states[0] = t.runningCount(after(t.read(t.table(func(lane int) uint32 { return uint32(lane) }), false)))
		t.before, in[0] = append(t.before, final), t.compute(form.OpShiftLeft, bits.TrailingZeros(uint(t.frames)), in[0])
	}
	for i, v := range t.apply(n.Kernel, in, states) {
		t.signals[n.out[i]] = v
	}
}

func (t *loopTrace) contextWord(offset uintptr) *value {
	return t.read(address{context, int32(offset), true}, false)
}

// runningCount makes state that lasts only as long as the loop.
func (t *loopTrace) runningCount(initial *value) *cell {
	at := t.scratch()
	t.before = append(t.before, t.setUp(at, initial))
	c := t.newCell(at, at)
	c.carried = true
	return c
}

// time is the frame, counted from the end of the block.
func (t *loopTrace) time() *value {
	if t.clock == nil {
		first := t.contextWord(unsafe.Offsetof(Context{}.Time))
		if t.frames > 1 {
			first = t.compute(form.OpAdd, 0, first, t.read(t.table(func(lane int) uint32 { return math.Float32bits(float32(lane)) }), false))
		}
		c := t.runningCount(first)
		t.clock, c.now = c.first, t.compute(form.OpAdd, 0, c.first, t.number(math.Float32bits(float32(t.frames))))
	}
	return t.clock
}

func (t *loopTrace) get(s *signal) *value {
	switch {
	case t.signals[s] != nil:
		return t.signals[s]
	case s.maker == nil:
		if t.rows[s.place] == nil {
			if t.rows[s.place] = t.fixed(s.place); t.rows[s.place] == nil {
				t.rows[s.place] = t.read(t.rowAddress(s.place), false)
			}
		}
		return t.rows[s.place]
	case s.maker.Kind == program.Ramp:
		return t.compute(form.OpMulAdd, 0, t.get(s.maker.in[1]), t.time(), t.get(s.maker.in[0]))
	case s.wavers() && t.wires[s.place] == nil:
		t.pointers = append(t.pointers, s.place)
		return t.wire(s.place, address{base: pointerRegisters[len(t.pointers)-1], scalar: t.alone && t.frames == 1}).first
	}
	return t.wire(s.place, t.wireAddress(s.place)).first
}

func (t *loopTrace) rowAddress(p program.Place) address {
	at := addressOf(p)
	at.scalar = t.alone
	return at
}

func (t *loopTrace) wireAddress(p program.Place) address {
	return address{wires, int32(p.Slot-program.FirstWire) * int32(t.Shape.WireBytes()), t.alone && t.frames == 1}
}

func (t *loopTrace) wire(p program.Place, from address) *cell {
	if t.wires[p] == nil {
		t.wires[p] = t.newCell(from, t.wireAddress(p))
	}
	return t.wires[p]
}

func (t *loopTrace) emit() {
	hoisted := t.hoist(t.cells)
	t.newAllocator().run(t.block(slices.Concat(t.before, hoisted), false))
	for _, v := range t.values {
		v.housed = v.op == opLoad
	}
	for _, c := range hoisted {
		c.now.home, c.now.housed = c.to, true
	}
	t.aimPointers()
	body := t.block(t.cells, false)
	a := t.pin(body)
	t.integer(moveTo, counter, field(unsafe.Offsetof(Context{}.Frames)))
	top := len(t.text)
	a.run(body)
	for i := range t.pointers {
		t.integer(addTo, pointerRegisters[i], strideField(i))
	}
	t.add(wires, t.frames*int(t.Shape.Stride()))
	t.subtract(counter, t.frames)
	t.jumpBack(greater, top)
	a.unpin(t.cells)
}

func strideField(pointer int) operand {
	return field(unsafe.Offsetof(Context{}.strides) + uintptr(8*pointer))
}

// slot gives the two words of a wire's operand, once counter points at the slots.
func slot(p program.Place) (data, stride operand) {
	offset := int(p.Slot) * int(unsafe.Sizeof(kernel.Operand{}))
	return at(counter, offset), at(counter, offset+int(unsafe.Offsetof(kernel.Operand{}.Stride)))
}

// aimPointers finds the inputs that waver. Along time, one that is flat becomes a vector of copies.
func (t *loopTrace) aimPointers() {
	for i, p := range t.pointers {
		pointer := pointerRegisters[i]
		data, stride := slot(p)
		t.integer(moveTo, counter, field(unsafe.Offsetof(Context{}.Slots)))
		t.integer(moveTo, pointer, data)
		t.integer(moveTo, counter, stride)
		if t.frames > 1 {
			copies := t.scratch()
			t.load(0, memory(address{base: pointer, scalar: true}))
			t.store(copies, 0)
			t.integer(addressTo, strip, memory(copies))
			t.shiftLeft(counter, bits.TrailingZeros(uint(t.frames)))
			t.integer(moveIfZero, pointer, general(strip))
		} else if 4*t.Shape.Width() > t.bytes {
			t.integer(addTo, pointer, general(strip))
		}
		t.integer(moveFrom, counter, strideField(i))
	}
}

// announce sets the slots of the outputs that calls or the mix will look for.
func (t *loopTrace) announce(leaving []*signal) {
	t.integer(moveTo, counter, field(unsafe.Offsetof(Context{}.Slots)))
	t.integer(moveTo, wires, field(unsafe.Offsetof(Context{}.Wires)))
	for _, s := range leaving {
		if s.mixed || slices.ContainsFunc(s.readers, func(r *node) bool { return r.manner == called }) {
			data, stride := slot(s.place)
			t.integer(addressTo, strip, at(wires, int(t.wireAddress(s.place).offset)))
			t.integer(moveFrom, strip, data)
			t.set(stride, int(t.Shape.Stride()))
		}
	}
}
