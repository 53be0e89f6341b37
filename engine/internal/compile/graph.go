package compile

import (
	"math"
	"slices"

	"burble/engine/internal/check"
	"burble/engine/internal/diag"
	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
	"burble/engine/internal/unit"
)

// rate says how often a value changes. An op runs at the fastest rate among its inputs.
type rate uint8

const (
	constant rate = iota
	stepped       // when a message or a handler sets it, at once
	gliding       // as a cell glides
	moving        // as the instance or the listener moves
	pitched       // with the Doppler shift or the distance
	leveled       // with the instance's gain
	running       // on every block
	perSample
)

// value is what is known of a signal.
type value struct {
	rate   rate
	op     *op     // nil for a constant, or a row that the renderer fills
	number float64 // of a constant
	bits   uint32
	rows   *rows // where it is kept, unless it is on a wire
	offset int
	slot   uint16 // of a row
	free   bool   // it goes on changing by itself, as an oscillator does
	aging  bool   // it depends on `age`
}

// rows is a run of rows. They get their place when a program first uses them, so unused ones cost nothing.
type rows struct {
	count int
	first program.Ref
}

const unplaced = -1

func newRows(count int) *rows { return &rows{count, unplaced} }

type op struct {
	kind    program.OpKind
	kernel  kernel.ID
	rate    rate
	in, out []unit.Signal
	held    uint16 // a bit for each input that is not to be ramped
	state   *rows
	index   int
	write   *op  // of a delay in a cycle
	tapped  bool // a handler reads it
	depth   int  // of the per-sample ops beneath it
}

// call identifies a kernel call, so that equal ones are made once.
type call struct {
	kernel kernel.ID
	in     [kernel.MaxOperands]unit.Signal
}

// graph is one event on its way from nodes to ops. It is the unit.Graph that units build on.
type graph struct {
	*compiler
	checked *check.Event
	event   *program.Event
	at      diag.Pos // of the unit being built

	values    []value
	constants map[uint32]unit.Signal
	calls     map[call]*op
	fixed     map[program.Ref]unit.Signal
	roots     []*op // ops that are kept for their effect
	bearing   *bearing
	lowering

	hasEnvelope bool
}

func newGraph(c *compiler, checked *check.Event, event *program.Event) *graph {
	event.Initial = make([]uint32, program.FixedRows)
	event.Triggers = make([]program.Ref, len(event.Commands))
	return &graph{
		compiler: c, checked: checked, event: event, at: checked.Pos, lowering: newLowering(checked),
		constants: map[uint32]unit.Signal{}, calls: map[call]*op{}, fixed: map[program.Ref]unit.Signal{},
	}
}

func (g *graph) add(v value) unit.Signal {
	g.values = append(g.values, v)
	return unit.Signal(len(g.values) - 1)
}

func (g *graph) Rate() float64 { return float64(g.project.Rate) }

func (g *graph) Fail(message, hint string) { g.problems.Add(g.at, message, hint) }

func (g *graph) Number(x float64) unit.Signal { return g.constant(math.Float32bits(float32(x)), x) }

func (g *graph) constant(bits uint32, number float64) unit.Signal {
	s, known := g.constants[bits]
	if !known {
		s = g.add(value{number: number, bits: bits, rows: newRows(1)})
		g.constants[bits] = s
	}
	return s
}

func (g *graph) Known(s unit.Signal) (float64, bool) {
	return g.values[s].number, g.values[s].rate == constant
}

func (g *graph) is(s unit.Signal, x float64) bool {
	known, ok := g.Known(s)
	return ok && float32(known) == float32(x)
}

func (g *graph) PerSample(s unit.Signal) bool { return g.values[s].rate == perSample }

// fixedRow reads one of the rows that every graph has.
func (g *graph) fixedRow(row program.Ref, r rate) unit.Signal {
	s, known := g.fixed[row]
	if !known {
		s = g.add(value{rate: r, rows: &rows{1, row}, aging: row == program.RowAge})
		g.fixed[row] = s
	}
	return s
}

func (g *graph) BlockPhase(step unit.Signal) unit.Signal {
	advance := &op{kind: program.Counting, kernel: kernel.Advance, rate: running, state: newRows(1)}
	advance.in = []unit.Signal{step, g.fixedRow(program.RowFrames, running)}
	return g.add(value{rate: running, op: advance, rows: advance.state, free: true})
}

// finish gives an op its outputs.
func (g *graph) finish(o *op, outputs int, free bool) *op {
	aging := false
	g.hasEnvelope = g.hasEnvelope || isEnvelope(o)
	for _, in := range o.in {
		v := &g.values[in]
		o.rate, free, aging = max(o.rate, v.rate), free || v.free, aging || v.aging
		if v.op != nil && v.rate == perSample {
			o.depth = max(o.depth, v.op.depth+1)
		}
	}
	for range outputs {
		v := value{rate: o.rate, op: o, free: free, aging: aging}
		if o.rate != perSample {
			v.rows = newRows(1)
		}
		o.out = append(o.out, g.add(v))
	}
	return o
}

func kindOf(id kernel.ID) program.OpKind {
	switch info := id.Info(); {
	case info.States == 0:
		return program.Pure
	case info.Counts:
		return program.Counting
	case info.Settles:
		return program.Settling
	}
	return program.Recursive
}

// kernelOp makes a call that is shared with no other.
func (g *graph) kernelOp(id kernel.ID, in ...unit.Signal) *op {
	info := id.Info()
	o := &op{kind: kindOf(id), kernel: id, in: slices.Clone(in), held: info.Held}
	if info.States > 0 {
		o.rate, o.state = perSample, newRows(info.States)
	}
	return g.finish(o, info.Outputs, info.Counts)
}

// noiseStep is odd and near 2^32 over the golden ratio, so a count visits every value, far apart.
const noiseStep = 0x9e3779b9

func (g *graph) Call(id kernel.ID, in ...unit.Signal) []unit.Signal {
	if id == kernel.Noise {
		return g.kernelOp(id, g.constant(noiseStep, math.NaN())).out
	}
	if id.Info().States == 0 && !slices.ContainsFunc(in, func(s unit.Signal) bool { return g.values[s].rate != constant }) {
		return g.fold(id, in)
	}
	if simpler, ok := g.simplify(id, in); ok {
		return []unit.Signal{simpler}
	}
	key := call{kernel: id}
	copy(key.in[:], in)
	if g.calls[key] == nil {
		g.calls[key] = g.kernelOp(id, in...)
	}
	return g.calls[key].out
}

func (g *graph) one(id kernel.ID, in ...unit.Signal) unit.Signal { return g.Call(id, in...)[0] }

// fold runs a kernel on constants now.
func (g *graph) fold(id kernel.ID, in []unit.Signal) []unit.Signal {
	var slots [kernel.MaxOperands]float32
	args := kernel.Args{Frames: 1}
	for i := range slots {
		args.Operands[i] = kernel.Series(&slots[i])
	}
	for i, s := range in {
		slots[i] = math.Float32frombits(g.values[s].bits)
	}
	kernel.Portable.Kernels[id][kernel.Along](&args)
	out := make([]unit.Signal, id.Info().Outputs)
	for i := range out {
		result := slots[len(in)+i]
		out[i] = g.constant(math.Float32bits(result), float64(result))
	}
	return out
}
