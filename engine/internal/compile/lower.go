package compile

import (
	"slices"

	"burble/engine/internal/check"
	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
	"burble/engine/internal/unit"
)

// lowering is what a graph remembers of the nodes that it was made from.
type lowering struct {
	signals map[*check.Node][]unit.Signal
	sources map[source]unit.Signal
	files   map[unit.Signal]*check.Node
	loops   map[*check.Node]bool // for each File, whether its player loops
	jumps   map[int]bool         // cells that never glide
	cycles
}

type source struct {
	kind  check.NodeKind
	index int
}

func newLowering(checked *check.Event) lowering {
	return lowering{
		signals: map[*check.Node][]unit.Signal{}, sources: map[source]unit.Signal{},
		files: map[unit.Signal]*check.Node{}, loops: map[*check.Node]bool{}, jumps: jumpingCells(checked),
		cycles: cycles{component: map[*check.Node]*visit{}},
	}
}

// jumpingCells finds the cells that have no smoothing, and that no handler sets `over` a time.
func jumpingCells(e *check.Event) map[int]bool {
	jumps := map[int]bool{}
	for i, cell := range e.Cells {
		jumps[i] = cell.Name != "" && cell.Rise == 0 && cell.Fall == 0
	}
	for _, s := range e.Init {
		if assign, ok := s.(check.Assign); ok && !e.Cells[assign.Cell].Param {
			jumps[assign.Cell] = true
		}
	}
	var search func(body []check.Statement)
	search = func(body []check.Statement) {
		for _, s := range body {
			if assign, ok := s.(check.Assign); ok && assign.Over != nil {
				jumps[assign.Cell] = false
			}
			for _, inner := range Bodies(s) {
				search(inner)
			}
		}
	}
	for _, body := range e.Handlers {
		search(body)
	}
	for _, watch := range slices.Concat(e.Whens, e.Everys) {
		search(watch.Body)
	}
	return jumps
}

func (g *graph) signal(n *check.Node) unit.Signal { return g.channels(n)[0] }

func (g *graph) channels(n *check.Node) []unit.Signal {
	out, known := g.signals[n]
	if known && out == nil {
		return []unit.Signal{g.refuseCycle()}
	}
	if known {
		return out
	}
	g.note(n)
	if g.signals[n] = nil; n.Kind == check.Apply {
		out = g.apply(n)
	} else {
		out = []unit.Signal{g.lower(n)}
	}
	g.signals[n] = out
	return out
}

var readsOf = map[check.NodeKind]program.Reads{
	check.Gate: program.ReadsGate, check.Age: program.ReadsAge, check.Distance: program.ReadsDistance,
	check.Global: program.ReadsGlobals, check.BeatSeconds: program.ReadsTempo, check.BarSeconds: program.ReadsTempo,
}

// note records what a node tells of the event as a whole.
func (g *graph) note(n *check.Node) {
	g.event.Reads |= readsOf[n.Kind]
	if n.Kind != check.Apply || !n.Unit.Compares {
		return
	}
	compared := n.Inputs[:len(n.Inputs)/2+1]
	if slices.ContainsFunc(compared, func(in *check.Node) bool { return in.Kind == check.Age }) {
		for _, in := range compared {
			g.event.ShortestLife = max(g.event.ShortestLife, in.Value.Number)
		}
	}
}

func (g *graph) lower(n *check.Node) unit.Signal {
	switch n.Kind {
	case check.Constant:
		return g.Number(n.Value.Number)
	case check.Gate:
		return g.fixedRow(program.RowGate, stepped)
	case check.Age:
		return g.fixedRow(program.RowAge, running)
	case check.Distance:
		return g.located().distance
	case check.Channel:
		channels := g.channels(n.Inputs[0])
		return channels[min(n.Index, len(channels)-1)]
	case check.Select:
		index, picked := g.signal(n.Inputs[0]), g.signal(n.Inputs[1])
		for i, option := range n.Inputs[2:] {
			picked = g.one(kernel.Select, g.one(kernel.Less, index, g.Number(float64(i+1))), picked, g.signal(option))
		}
		return picked
	case check.SameText:
		return g.derived(n, stepped)
	case check.File:
		return g.file(n)
	}
	key := source{n.Kind, n.Index}
	if _, known := g.sources[key]; !known {
		g.sources[key] = g.source(n)
	}
	return g.sources[key]
}

// source lowers a node that comes from outside the graph.
func (g *graph) source(n *check.Node) unit.Signal {
	switch n.Kind {
	case check.Cell:
		r := gliding
		if g.jumps[n.Index] && !g.event.IsBus { // snapshots blend any param of a bus
			r = stepped
		}
		s, row := g.filledRow(r)
		g.event.CellRows = append(g.event.CellRows, program.Source{Index: n.Index, Row: row})
		return s
	case check.Global:
		s, row := g.filledRow(gliding)
		g.event.GlobalRows = append(g.event.GlobalRows, program.Source{Index: n.Index, Row: row})
		return s
	case check.Trigger:
		impulse := g.kernelOp(kernel.Impulse)
		g.event.Triggers[n.Index] = g.place(impulse.state)
		return impulse.out[0]
	case check.Input:
		return g.finish(&op{kind: program.Input, rate: perSample, index: n.Index}, 1, true).out[0]
	}
	return g.derived(n, gliding)
}

// filledRow makes a value that the renderer writes.
func (g *graph) filledRow(r rate) (unit.Signal, program.Ref) {
	row := newRows(1)
	return g.add(value{rate: r, rows: row}), g.place(row)
}

func (g *graph) derived(n *check.Node, r rate) unit.Signal {
	s, row := g.filledRow(r)
	formula := g.formula(n)
	g.event.Derived = append(g.event.Derived, program.Derived{Formula: formula, Row: row})
	return s
}

func (g *graph) apply(n *check.Node) []unit.Signal {
	in := make([]unit.Signal, len(n.Inputs))
	for i := len(in) - 1; i >= 0; i-- { // last to first, so that a delay's time is known before its input
		switch input := n.Inputs[i]; {
		case i == 0 && n.Unit.Delay:
			in[0] = g.delayInput(n, in[1])
		case input.Kind == check.File:
			g.loops[input] = loops(n)
			delete(g.signals, input) // another unit may play the same file differently
			fallthrough
		default:
			in[i] = g.signal(input)
		}
	}
	g.at = n.Pos
	return n.Unit.Build(g, in)
}

// mixes gives the signals that the renderer mixes, then a pair of gains for each bus. A per-block
// factor of a channel moves into its gain, so a panned signal stays one wire.
func (g *graph) mixes(channels []unit.Signal) (outputs []unit.Signal) {
	if len(channels) == 0 {
		return nil
	}
	left, leftScale, _ := g.scaled(channels[0])
	right, rightScale, _ := g.scaled(channels[len(channels)-1])
	outputs = slices.Compact([]unit.Signal{left, right})
	g.event.Out = make([]program.Place, len(outputs))
	g.event.Scale = []program.Ref{g.rowOf(leftScale), g.rowOf(rightScale)}

	mask, sides := g.fixedRow(program.RowMask, leveled), g.sides(len(channels) == 2)
	own := check.Send{Bus: program.OwnBus, Level: &check.Node{Value: program.Number(1)}}
	for _, send := range append([]check.Send{own}, g.checked.Sends...) {
		g.event.Mixes = append(g.event.Mixes, program.Mix{Bus: send.Bus})
		for side, scale := range []unit.Signal{leftScale, rightScale} {
			outputs = append(outputs, g.one(kernel.Gain, g.one(kernel.Mul, scale, g.signal(send.Level)), sides[side], mask))
		}
	}
	for _, scale := range []unit.Signal{leftScale, rightScale} {
		if o := g.values[scale].op; o != nil {
			g.roots = append(g.roots, o)
		}
	}
	return outputs
}
