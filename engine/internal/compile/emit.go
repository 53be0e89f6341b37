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

	ops = g.schedule(g.roots, outputs)
	for _, o := range ops { // lfos keep time too, and handlers read what they tap
		if o.kernel == kernel.Advance || o.rate != perSample && o.tapped {
			skip = append(skip, o)
		}
	}
	skip = g.schedule(skip, nil)
	control := slices.Concat(ops, slices.DeleteFunc(slices.Clone(skip), setOf(ops)))
	g.spareRows(control, outputs)

	for stage := range g.event.Stages {
		g.event.Stages[stage].Ops, _ = g.list(control, nil, func(r rate) bool { return r != perSample && stageOf(r) == stage })
	}
	g.event.SkipTuning, _ = g.list(skip, nil, func(r rate) bool { return r < running && r != moving })
	g.event.SkipRunning, _ = g.list(skip, nil, func(r rate) bool { return r == running })
	g.event.Skip, _ = g.list(skip, nil, func(r rate) bool { return r == perSample })
	var refs []program.Place
	g.event.Audio, refs = g.list(ops, outputs, func(r rate) bool { return r == perSample })
	refs = refs[copy(g.event.Out, refs):]
	for i := range g.event.Mixes {
		g.event.Mixes[i].Gain = [2]program.Place(refs[2*i:])
	}
}

func setOf(ops []*op) func(*op) bool {
	set := make(map[*op]bool, len(ops))
	for _, o := range ops {
		set[o] = true
	}
	return func(o *op) bool { return set[o] }
}

// spareRows takes the row from each per-block value that only its own stage reads. It gets scratch
// instead, which stays in the cache and is not moved with the lane.
func (g *graph) spareRows(ops []*op, outputs []unit.Signal) {
	kept := make([]bool, len(g.values))
	for _, s := range outputs {
		kept[s] = true
	}
	for _, o := range ops {
		for _, s := range o.in {
			if maker := g.values[s].op; maker != nil && (o.rate == perSample || stageOf(o.rate) != stageOf(maker.rate)) {
				kept[s] = true
			}
		}
	}
	for _, o := range ops {
		for _, s := range o.out {
			if v := &g.values[s]; v.rows != nil && v.rows.first == unplaced && !kept[s] {
				v.rows = nil
			}
		}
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
			stage := &g.event.Stages[stageOf(r)]
			stage.Ramps = append(stage.Ramps, program.Ramped{Value: g.rowOf(s), State: g.place(state)})
			slope := g.add(value{rate: r, rows: state, offset: 1})
			line := &op{kind: program.Ramp, rate: perSample, index: stageOf(r), in: []unit.Signal{s, slope}}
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

func stageOf(r rate) int { return max(int(r)-int(gliding), program.StageTuning) }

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
	isNew := v.rows.first == unplaced
	row := g.place(v.rows) + program.Ref(v.offset)
	if v.rate == constant && isNew {
		g.event.Initial[row], g.event.Constants = v.bits, append(g.event.Constants, row)
	}
	return row
}

// list returns the ops of some rates with their wires given out, and where the outputs end up.
func (g *graph) list(all []*op, outputs []unit.Signal, wanted func(rate) bool) (list []program.Op, refs []program.Place) {
	var ops []*op
	for _, o := range all {
		if wanted(o.rate) {
			ops = append(ops, o)
		}
	}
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
		list = append(list, w.connect(o))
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

func (w *wiring) ref(s unit.Signal) program.Place {
	if w.values[s].rows != nil {
		return program.Place{Slot: w.values[s].slot, Row: uint16(w.rowOf(s))}
	}
	if _, known := w.wire[s]; !known {
		if len(w.free) == 0 {
			w.free, w.count = append(w.free, w.count), w.count+1
		}
		w.wire[s], w.free = w.free[len(w.free)-1], w.free[:len(w.free)-1]
	}
	if !w.PerSample(s) {
		return program.Place{Slot: program.ScratchRows, Row: uint16(w.wire[s])}
	}
	return program.Place{Slot: uint16(program.FirstWire + w.wire[s])}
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
		out.State = w.place(o.state)
	}
	for i, s := range o.in {
		out.Places[i] = w.ref(s)
	}
	if o.kind < program.Delay { // a kernel may write over its input, but an op that runs in stretches may not
		w.release(o.in, o)
	}
	for i, s := range o.out {
		out.Places[len(o.in)+i] = w.ref(s)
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
	for _, stage := range e.Stages {
		hashAll(&h, stage.Ops)
	}
	hashAll(&h, e.Audio)
	hashAll(&h, e.CellRows, e.GlobalRows)
	hashAll(&h, e.Triggers)
	hashAll(&h, e.Out)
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
