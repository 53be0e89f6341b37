package jit

import (
	"cmp"
	"slices"

	"burble/engine/internal/program"
)

// worthSkipping is the work from which an op that may stand still is left to a call, which finds out whether it does.
const worthSkipping = 10

// manner is how an op is run.
type manner int

const (
	called    manner = iota
	inVectors        // across lanes, or for one voice along time
	singly           // one voice, a frame at a time
	manners
)

// signal is a row, or one of an op's outputs.
type signal struct {
	place   program.Place
	maker   *node
	readers []*node
	mixed   bool
}

// node is an op of the graph.
type node struct {
	program.Op
	in, out []*signal
	after   *node // the op before it on the same delay line
	still   bool  // it may have one value for a whole piece
	manner  manner
	level   int
	step    *step
}

// step is one call, or one loop.
type step struct {
	nodes  []*node
	manner manner
}

func (s *signal) mayStandStill() bool { return s.maker == nil || s.maker.still }

// wavers reports whether a signal's stride is not known until it is made.
func (s *signal) wavers() bool {
	return s.maker != nil && s.maker.manner == called && (s.maker.still || s.maker.Kind == program.Input)
}

// inlined reports whether a reader works a signal out for itself, as a loop does with a ramp.
func (s *signal) inlined(reader *node) bool {
	return s.maker != nil && s.maker.Kind == program.Ramp && reader.manner != called
}

// leaves reports whether a signal is needed outside the step that makes it.
func (s *signal) leaves() bool {
	return s.mixed || slices.ContainsFunc(s.readers, func(r *node) bool { return r.step != s.maker.step && !s.inlined(r) })
}

// connect undoes the sharing of wires, and returns a way to find the signals that are left at the end.
func connect(ops []program.Op) (nodes []*node, signalAt func(program.Place) *signal) {
	onWire, onLine := map[program.Place]*signal{}, map[int32]*node{}
	signalAt = func(p program.Place) *signal { return cmp.Or(onWire[p], &signal{place: p}) }
	for _, op := range ops {
		n := &node{Op: op, still: op.Kind == program.Pure || op.Kind == program.Settling || op.Kind == program.Ramp}
		for _, p := range op.Places[:op.Ins] {
			s := signalAt(p)
			n.in, s.readers, n.still = append(n.in, s), append(s.readers, n), n.still && s.mayStandStill()
		}
		for _, p := range op.Places[op.Ins:][:op.Outs] {
			onWire[p] = &signal{maker: n}
			n.out = append(n.out, onWire[p])
		}
		if op.Kind == program.DelayRead || op.Kind == program.DelayWrite {
			n.after, onLine[op.Index] = onLine[op.Index], n
		}
		nodes = append(nodes, n)
	}
	return nodes, signalAt
}

// chooseManners goes from the last op to the first, since a call that may be skipped needs the same of all that feeds it.
func chooseManners(nodes []*node, alone bool) {
	for _, n := range slices.Backward(nodes) {
		feedsSkipping := slices.ContainsFunc(n.out, func(s *signal) bool {
			return slices.ContainsFunc(s.readers, func(r *node) bool { return r.manner == called && (r.still || r.Kind > program.Keep) })
		})
		switch {
		case n.Kind > program.Recursive, n.still && (feedsSkipping || descriptions()[n.Kernel].work >= worthSkipping):
			n.manner = called
		case !alone, n.Kind == program.Pure, n.Kind == program.Counting && n.in[0].maker == nil:
			n.manner = inVectors
		case n.still, n.Kind == program.Counting:
			n.manner = called
		default:
			n.manner = singly
		}
	}
}

// callLoneRecursions gives back to its kernel a short recursion that has a loop to itself. The loop takes one
// vector of lanes after another, each waiting on its own last frame, where the kernel overlaps them all.
func callLoneRecursions(steps []*step) {
	for _, s := range steps {
		n := s.nodes[0]
		ramped := slices.ContainsFunc(n.in, func(in *signal) bool { return in.inlined(n) })
		if d := &descriptions()[n.Kernel]; len(s.nodes) == 1 && n.Kind == program.Recursive && !ramped && d.work < operationsACycle*d.recurrence {
			s.manner, n.manner = called, called
		}
	}
}

// order gathers the ops that run in the same manner, as far as their inputs allow.
func order(nodes []*node, turns [manners]int) (steps []*step) {
	for _, n := range nodes {
		for _, s := range n.in {
			if s.maker != nil {
				n.level = max(n.level, s.maker.level)
			}
		}
		if n.after != nil {
			n.level = max(n.level, n.after.level)
		}
		for manner(n.level)%manners != n.manner {
			n.level++
		}
	}
	var last []*node // ramps that only the mix may need, which should not hold wires until then
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool {
		if n.Kind != program.Ramp || slices.ContainsFunc(n.out[0].readers, func(r *node) bool { return r.manner == called }) {
			return false
		}
		if n.out[0].mixed {
			last = append(last, n)
		}
		return true
	})
	slices.SortStableFunc(nodes, func(a, b *node) int { return cmp.Compare(a.level, b.level) })
	for nodes = append(nodes, last...); len(nodes) > 0; {
		first, count := nodes[0], 1
		parts := [][]*node{nodes[:1]}
		if first.manner != called {
			for count < len(nodes) && nodes[count].level == first.level {
				count++
			}
			parts = cut(nodes[:count], turns[first.manner])
		}
		for _, part := range parts {
			steps = append(steps, &step{part, first.manner})
			for _, n := range part {
				n.step = steps[len(steps)-1]
			}
		}
		nodes = nodes[count:]
	}
	return steps
}

// wire gives out wires anew, the most recently freed first, and returns how many it took.
func wire(steps []*step) (count int) {
	lastUse := map[*signal]*step{}
	for _, s := range steps {
		for _, n := range s.nodes {
			for _, in := range n.in {
				if in.maker != nil && !in.mixed && !in.inlined(n) && in.maker.step != s {
					lastUse[in] = s
				}
			}
		}
	}
	var free []program.Place
	for _, s := range steps {
		release := func() {
			for _, n := range s.nodes {
				for _, in := range n.in {
					if lastUse[in] == s {
						free, lastUse[in] = append(free, in.place), nil
					}
				}
			}
		}
		if s.nodes[0].Kind < program.Delay { // an op that runs in stretches may not write over its input
			release()
		}
		var unread []program.Place
		for _, n := range s.nodes {
			for _, out := range n.out {
				if s.manner != called && !out.leaves() {
					continue
				}
				if len(free) == 0 {
					free, count = append(free, program.Place{Slot: uint16(program.FirstWire + count)}), count+1
				}
				if out.place, free = free[len(free)-1], free[:len(free)-1]; !out.leaves() {
					unread = append(unread, out.place)
				}
			}
		}
		release()
		free = append(free, unread...)
	}
	return count
}
