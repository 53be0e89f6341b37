package compile

import (
	"fmt"

	"burble/engine/internal/check"
	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
	"burble/engine/internal/unit"
)

// mostDelaySeconds bounds all the lines of one instance together.
const mostDelaySeconds = 240

// cycles is what a graph knows of its feedback. A delay that closes a cycle is read at the top of
// a block and written at the bottom, and its input is lowered only after all that reads it.
type cycles struct {
	component map[*check.Node]*visit
	stack     []*check.Node
	open      []openCycle
	tooShort  []*check.Node // delays on the way to the node being lowered that cannot close a cycle
}

type openCycle struct {
	input   *check.Node
	standIn unit.Signal
	write   *op
}

// visit is a node's state in Tarjan's search for strongly connected components.
type visit struct {
	order, low int
	root       *check.Node // nil until its component is complete
}

func (c *cycles) search(n *check.Node) *visit {
	if v := c.component[n]; v != nil {
		return v
	}
	v := &visit{order: len(c.component), low: len(c.component)}
	base := len(c.stack)
	c.component[n], c.stack = v, append(c.stack, n)
	for _, input := range n.Inputs {
		if below := c.search(input); below.root == nil {
			v.low = min(v.low, below.low)
		}
	}
	if v.low == v.order {
		for _, member := range c.stack[base:] {
			c.component[member].root = n
		}
		c.stack = c.stack[:base]
	}
	return v
}

func (g *graph) delayInput(delay *check.Node, time unit.Signal) unit.Signal {
	input := delay.Inputs[0]
	if g.search(delay).root != g.search(input).root {
		return g.signal(input)
	}
	if seconds, fixed := g.Known(time); fixed && float32(seconds*g.Rate()) < kernel.Block {
		g.tooShort = append(g.tooShort, delay)
		defer func() { g.tooShort = g.tooShort[:len(g.tooShort)-1] }()
		return g.signal(input)
	}
	standIn := g.add(value{rate: perSample})
	g.open = append(g.open, openCycle{input: input, standIn: standIn})
	return standIn
}

// refuseCycle reports a node that was met again on the way down from itself.
func (g *graph) refuseCycle() unit.Signal {
	g.problems.Add(g.tooShort[len(g.tooShort)-1].Pos,
		fmt.Sprintf("a delay that feeds back must last at least one block: %d frames, or %.2fms", kernel.Block, 1000*kernel.Block/g.Rate()),
		"use `comb(in, time, feedback: ...)`, which has no such floor")
	return g.Number(0)
}

func (g *graph) closeCycles() {
	for i := 0; i < len(g.open); i++ { // lowering one input may open more
		input := g.signal(g.open[i].input)
		g.open[i].write.in = []unit.Signal{input}
	}
}

func (g *graph) Line(line unit.Line) unit.Signal {
	o := &op{kind: program.Delay, rate: perSample, index: len(g.event.Lines)}
	shortest, damped := 0.0, line.Recirculates && !g.is(line.Damping, 0)
	inCycle := len(g.open) > 0 && g.open[len(g.open)-1].standIn == line.In
	switch {
	case inCycle:
		shortest = kernel.Block
	case damped:
		shortest = 2 // its filter looks one frame ahead
	case line.Recirculates:
		shortest = 1
	}
	longest := max(line.Longest, shortest)
	g.event.Lines = append(g.event.Lines, program.Line{Longest: float32(longest), Damped: damped})
	frames := g.one(kernel.Clamp, line.Frames, g.Number(shortest), g.Number(longest))

	switch {
	case inCycle:
		o.kind, o.in = program.DelayRead, []unit.Signal{frames}
		o.write = &op{kind: program.DelayWrite, rate: perSample, index: o.index}
		g.open[len(g.open)-1].write = o.write
	case line.Recirculates:
		o.kind, o.in = program.Comb, []unit.Signal{line.In, frames, line.Feedback, line.Damping}
	default:
		o.in = []unit.Signal{line.In, frames}
	}
	return g.finish(o, 1, o.kind != program.Delay).out[0]
}

func (g *graph) checkDelayMemory() {
	seconds := 0.0
	for _, line := range g.event.Lines {
		seconds += float64(line.Longest) / g.Rate()
	}
	if seconds > mostDelaySeconds {
		g.problems.Add(g.checked.Pos, fmt.Sprintf("the delays of `%s` hold %.0fs together, and the limit is %ds", g.event.Name, seconds, mostDelaySeconds),
			"a delay whose time varies holds its `max`, which is 1s unless it says less")
	}
}
