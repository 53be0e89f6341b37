package check

import (
	"fmt"

	"burble/engine/internal/diag"
	"burble/engine/internal/program"
	"burble/engine/internal/syntax"
)

// builder makes one pass over one event, turning its expressions into nodes.
type builder struct {
	*checker
	event    *entity
	top      *scope // the event's own names
	problems diag.List
	feedback

	steps    int
	depth    int
	made     []*Node          // the nodes that have inputs
	sources  map[source]*Node // one node for each cell, trigger and the like
	literals map[*Node]*scope // where each text was written, in case it names a file
	finishes bool             // there is something for a oneshot to wait for
	trying   *def             // set while a def is checked on its own, with no arguments

	mix       *binding // the sum of the tracks
	unpitched []bool   // for each track
	decks     []string // the lists that sections shuffle

	trackGains []*Node
}

type source struct {
	kind  NodeKind
	index int
}

// site is a place in the source, in one expansion of the def around it.
type site struct {
	*scope
	pos diag.Pos
}

// overLimit is the panic that leaves an event which is too large.
type overLimit struct{}

// mostPasses bounds the search for the lengths of the lists in feedback loops. Two is usual.
const mostPasses = 8

// build runs work, again and again if it has to learn the lengths of lists in feedback loops.
// It reports whether there were no errors.
func (c *checker) build(e *entity, work func(*builder)) bool {
	if c.work > diag.MaxProjectWork || c.nodes > diag.MaxProjectNodes || c.notes > diag.MaxProjectNotes || c.problems.Full() {
		return false // reported already
	}
	declared, steps := len(e.Cells), 0
	var shapes map[string]value
	for pass := 1; ; pass++ {
		e.Cells, e.Init, e.Decks = e.Cells[:declared], nil, nil
		b := &builder{checker: c, event: e, steps: steps, feedback: feedback{shapes: shapes}}
		b.top = b.eventScope()
		if finished := b.run(work); finished && b.unsettled != nil {
			if steps, shapes = b.steps, b.shapes; pass < mostPasses {
				continue
			}
			b.problems = nil
			b.fail(site{b.unsettled.scope, b.unsettled.name.Pos},
				fmt.Sprintf("`%s` is a list that changes length each time round its loop", b.unsettled.name.Text),
				"feed back as many channels as come out: add them up with .sum(), or pick one with [0]")
		}
		c.problems.Append(b.problems...)
		c.nodes += len(b.made)
		return b.problems.Err() == nil
	}
}

func (b *builder) run(work func(*builder)) (finished bool) {
	defer func() {
		if failure := recover(); failure != nil && failure != (overLimit{}) {
			panic(failure)
		}
	}()
	work(b)
	return true
}

// refuse gives up on the event, and blames the outermost call.
func (b *builder) refuse(at site, message, hint string) {
	for at.call != nil {
		at = at.call.site
	}
	b.fail(at, message, hint)
	panic(overLimit{})
}

const shrinkHint = "use shorter lists, and name a def's result instead of calling it twice"

func (b *builder) spend(at site, steps int) {
	b.steps += steps
	b.work += steps
	switch {
	case b.steps > diag.MaxEventWork:
		b.refuse(at, fmt.Sprintf("expanding this takes more than the limit of %d steps", diag.MaxEventWork), shrinkHint)
	case b.work > diag.MaxProjectWork:
		b.refuse(at, fmt.Sprintf("expanding the project takes more than the limit of %d steps", diag.MaxProjectWork), shrinkHint)
	case len(b.problems) > diag.MaxProblems && b.problems.Err() != nil:
		panic(overLimit{})
	}
}

// fail reports an error. One inside a built-in def is moved to the call that the user wrote.
func (b *builder) fail(at site, message, hint string) value {
	if call := at.builtinCall(); call != nil {
		message = fmt.Sprintf("`%s` cannot use these arguments: %s", call.def.Name.Text, message)
		at = call.site
	}
	if at.call != nil {
		message += fmt.Sprintf(" (in `%s`, called at %s)", at.call.def.Name.Text, at.call.site.pos)
	}
	b.problems.Add(at.pos, message, hint)
	return broken
}

// mismatch reports an error that culprit causes: at the user's argument, if it came from one.
func (b *builder) mismatch(at site, culprit value, message, hint string) value {
	if call, from := at.builtinCall(), culprit.from; from != nil && from.call == call {
		return b.fail(from.site, fmt.Sprintf("`%s` of `%s` cannot be %s", from.param, call.def.Name.Text, from.was),
			"check its unit, and the order of the arguments: "+call.def.signature().String())
	}
	return b.fail(at, message, hint)
}

// unknown reports a name that is not declared, unless a syntax error may have hidden it.
func (b *builder) unknown(at site, kind, name string, hint func() string) value {
	if b.doubtful[name] {
		return broken
	}
	return b.fail(at, fmt.Sprintf("unknown %s `%s`", kind, name), hint())
}

func (b *builder) node(at site, kind NodeKind, inputs ...*Node) *Node {
	n := &Node{Kind: kind, Pos: at.pos, Inputs: inputs}
	if at.call != nil {
		n.Within = at.call.expansion
	}
	if call := at.builtinCall(); call != nil {
		n.Pos = call.site.pos
	}
	if kind == Constant {
		return n
	}
	switch b.made = append(b.made, n); {
	case len(b.made) > diag.MaxEventNodes:
		b.refuse(at, fmt.Sprintf("this expands to more than the limit of %d operations", diag.MaxEventNodes), shrinkHint)
	case b.nodes+len(b.made) > diag.MaxProjectNodes:
		b.refuse(at, fmt.Sprintf("the project expands to more than the limit of %d operations", diag.MaxProjectNodes), shrinkHint)
	}
	return n
}

func (b *builder) constant(at site, x float64) value {
	n := b.node(at, Constant)
	n.Value = program.Number(x)
	return number(n, bare)
}

// source returns the one node that reads a cell, a trigger or the like.
func (b *builder) source(at site, kind NodeKind, index int) *Node {
	key := source{kind, index}
	if b.sources[key] == nil {
		if b.sources == nil {
			b.sources = map[source]*Node{}
		}
		b.sources[key] = b.node(at, kind)
		b.sources[key].Index = index
	}
	return b.sources[key]
}

// whole evaluates an expression that is not part of another, and closes the loops in it.
func (b *builder) whole(s *scope, e syntax.Expr) value {
	return b.settle(s.at(e), b.evaluate(s, e))
}

// scalar evaluates an expression that must give one number that fits want. It is nil after an error.
func (b *builder) scalar(s *scope, e syntax.Expr, want dimension, what string) *Node {
	return b.need(s.at(e), b.single(s.at(e), b.whole(s, e), what), want, what).node
}

// fixed evaluates an expression that must give one value, known when the patch is compiled.
func (b *builder) fixed(s *scope, e syntax.Expr, what string) value {
	v := b.single(s.at(e), b.whole(s, e), what)
	if v.isBroken() || v.isConstant() {
		return v
	}
	hint := "write a plain value; a `var` can start from any expression"
	if n, ok := e.(*syntax.Number); ok && n.Unit != 0 {
		hint = "beats and bars change with the tempo: write a time in s or ms here, or multiply by 1beat where it is used"
	}
	return b.fail(s.at(e), what+" must be a constant", hint)
}

// span is the numbers that a setting accepts.
type span struct {
	dimension dimension
	low, high float64
	hint      string
}

// fixedNumber evaluates a constant that must lie within a span. After an error it gives the lowest.
func (b *builder) fixedNumber(s *scope, e syntax.Expr, within span, what string) float64 {
	v := b.need(s.at(e), b.fixed(s, e, what), within.dimension, what)
	if v.isBroken() {
		return within.low
	}
	if x := v.node.Value.Number; within.low <= x && x <= within.high {
		return x
	}
	b.fail(s.at(e), what+" is out of range", within.hint)
	return within.low
}
