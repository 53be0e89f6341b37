package compile

import (
	"cmp"
	"hash/maphash"
	"slices"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
	"burble/engine/internal/unit"
)

// emit writes the ops that the outputs and the roots need into the event.
func (g *graph) emit(outputs []unit.Signal) {
	ops := g.schedule(g.roots, outputs)
	for _, o := range ops {
		if g.noteEnvelope(o); o.kernel == kernel.Noise {
			g.event.Seeds = append(g.event.Seeds, g.place(o.state))
		}
	}
	skip := g.skipping(ops)
	g.fuse(ops, outputs)
	g.rampInputs(g.schedule(g.roots, outputs), outputs)

	emitted := map[*op]bool{}
	var refs []program.Ref
	g.event.Audio, refs = g.list(g.schedule(g.roots, outputs), outputs, emitted)
	g.event.Skip, _ = g.list(g.schedule(skip, nil), nil, emitted)
	refs = refs[copy(g.event.Out, refs):]
	for i := range g.event.Mixes {
		g.event.Mixes[i].Gain = [2]program.Ref(refs[2*i:])
	}
}

// schedule orders ops depth first. The deepest input goes first, which keeps few wires alive.
func (g *graph) schedule(roots []*op, outputs []unit.Signal) (order []*op) {
	seen, pending := map[*op]bool{nil: true}, slices.Clone(roots)
	var visit func(o *op)
	visit = func(o *op) {
		if seen[o] {
			return
		}
		seen[o] = true
		var inputs []*op
		for _, s := range o.in {
			if input := g.values[s].op; !seen[input] {
				inputs = append(inputs, input)
			}
		}
		slices.SortStableFunc(inputs, func(a, b *op) int { return cmp.Compare(b.depth, a.depth) })
		for _, input := range inputs {
			visit(input)
		}
		order, pending = append(order, o), append(pending, o.write)
	}
	for _, s := range outputs {
		visit(g.values[s].op)
	}
	for i := 0; i < len(pending); i++ {
		visit(pending[i])
	}
	return order
}

// rampInputs puts a line in place of each per-block value that is heard, so that it makes no steps.
func (g *graph) rampInputs(ops []*op, outputs []unit.Signal) {
	ramps := map[unit.Signal]unit.Signal{}
	ramp := func(s unit.Signal) unit.Signal {
		r := g.values[s].rate
		if r <= stepped || r == perSample {
			return s
		}
		if _, known := ramps[s]; !known {
			state := newRows(2)
			stage := g.stage(r)
			stage.Ramps = append(stage.Ramps, program.Ramped{Value: g.rowOf(s), State: g.place(state)})
			slope := g.add(value{rate: r, rows: state, offset: 1})
			line := &op{kind: program.Ramp, rate: perSample, depth: -1, in: []unit.Signal{s, slope}}
			if r == running {
				line.index = 1
			}
			ramps[s] = g.finish(line, 1, false).out[0]
		}
		return ramps[s]
	}
	for _, o := range ops {
		for i, s := range o.in {
			if o.rate == perSample && o.held&(1<<i) == 0 {
				o.in[i] = ramp(s)
			}
		}
	}
	for i, s := range outputs {
		outputs[i] = ramp(s)
	}
}

func (g *graph) stage(r rate) *program.Stage {
	switch r {
	case running:
		return &g.event.Running
	case placed:
		return &g.event.Levels
	}
	return &g.event.Tuning
}

// place gives rows their place, if they have none yet.
func (g *graph) place(r *rows) program.Ref {
	if r.first == unplaced {
		r.first = program.Ref(len(g.event.Initial))
		g.event.Initial = append(g.event.Initial, make([]uint32, r.count)...)
	}
	return r.first
}

func (g *graph) rowOf(s unit.Signal) program.Ref {
	v := &g.values[s]
	row := g.place(v.rows) + program.Ref(v.offset)
	if v.rate == constant {
		g.event.Initial[row] = v.bits
	}
	return row
}

// list returns the per-sample ops with their wires given out, and where the outputs end up. It
// adds the other ops to their stages.
func (g *graph) list(ops []*op, outputs []unit.Signal, emitted map[*op]bool) (list []program.Op, refs []program.Ref) {
	w := wiring{graph: g, wire: map[unit.Signal]int{}, lastUse: map[unit.Signal]*op{}}
	for _, o := range ops {
		for _, s := range o.in {
			w.lastUse[s] = o
		}
	}
	for _, s := range outputs {
		w.lastUse[s] = &op{} // the mix, which comes after them all
	}
	for _, o := range ops {
		if o.rate == perSample {
			list = append(list, w.connect(o))
		} else if !emitted[o] {
			emitted[o], g.stage(o.rate).Ops = true, append(g.stage(o.rate).Ops, w.connect(o))
		}
	}
	for _, s := range outputs {
		refs = append(refs, w.ref(s))
	}
	g.event.Wires = max(g.event.Wires, w.count)
	return list, refs
}

// wiring gives out wires, the most recently freed first, so that a graph stays in the cache.
type wiring struct {
	*graph
	wire    map[unit.Signal]int
	lastUse map[unit.Signal]*op
	free    []int
	count   int
}

func (w *wiring) ref(s unit.Signal) program.Ref {
	if w.values[s].rows != nil {
		return w.rowOf(s)
	}
	if _, known := w.wire[s]; !known {
		if len(w.free) == 0 {
			w.free, w.count = append(w.free, w.count), w.count+1
		}
		w.wire[s], w.free = w.free[len(w.free)-1], w.free[:len(w.free)-1]
	}
	return program.WireRef(w.wire[s])
}

// release frees the wires of those signals whose last use is the given op.
func (w *wiring) release(signals []unit.Signal, user *op) {
	for _, s := range signals {
		if wire, held := w.wire[s]; held && w.lastUse[s] == user {
			w.free = append(w.free, wire)
			delete(w.wire, s)
		}
	}
}

func (w *wiring) connect(o *op) program.Op {
	out := program.Op{Kind: o.kind, Kernel: o.kernel, Ins: uint8(len(o.in)), Outs: uint8(len(o.out)), Index: int32(o.index)}
	if o.state != nil {
		out.Index = int32(w.place(o.state))
	}
	for i, s := range o.in {
		out.Refs[i] = w.ref(s)
	}
	if o.kind < program.Delay { // a kernel may write over its input, but an op that runs in stretches may not
		w.release(o.in, o)
	}
	for i, s := range o.out {
		out.Refs[len(o.in)+i] = w.ref(s)
	}
	w.release(o.in, o)
	w.release(o.out, nil)
	return out
}

var layoutSeed = maphash.MakeSeed()

func hashAll[T comparable](h *maphash.Hash, lists ...[]T) {
	for _, list := range lists {
		maphash.WriteComparable(h, len(list))
		for _, item := range list {
			maphash.WriteComparable(h, item)
		}
	}
}

func layoutOf(e *program.Event) uint64 {
	var h maphash.Hash
	h.SetSeed(layoutSeed)
	hashAll(&h, e.Initial)
	hashAll(&h, e.Tuning.Ops, e.Levels.Ops, e.Running.Ops, e.Audio)
	hashAll(&h, e.CellRows, e.GlobalRows)
	hashAll(&h, e.Triggers, e.Out)
	hashAll(&h, e.Lines)
	hashAll(&h, e.Decks)
	hashAll(&h, []int{len(e.Cells), len(e.Mixes), len(e.Whens), len(e.Everys)})
	for _, cell := range e.Cells {
		maphash.WriteComparable(&h, program.Value{Text: cell.Name, IsText: cell.Default.IsText})
	}
	for _, statement := range e.Init {
		for _, step := range statement.Formula.Steps {
			hashAll(&h, []int{int(step.Kind), step.Index})
			maphash.WriteComparable(&h, step.Value)
		}
	}
	for _, player := range e.Players {
		maphash.WriteComparable(&h, player.Loop)
		hashAll(&h, player.Bank.Sounds)
	}
	for _, tables := range e.Tables {
		hashAll(&h, tables...)
	}
	return h.Sum64()
}
