package main

import (
	"fmt"
	"log"
	"slices"

	"burble/engine/internal/kernel/form"
)

// neonBudget says how the vector registers are spent.
type neonBudget struct {
	together  int      // how many chains take turns step by step, so that one's latency hides behind another
	states    []int    // those that stay in registers
	constants []uint32 // likewise
}

// neonFrame is the body of a kernel's loop, under one budget.
type neonFrame struct {
	*neonLoop
	neonCode
	budget    neonBudget
	states    map[int][]*neonVector  // the pinned ones, by state and chain
	constants map[uint32]*neonVector // the pinned ones
	borrowed  map[uint32]*neonVector // constants loaded for the current step, which its chains share
	totals    [2][4]*neonVector      // by output, the sums for each four of sixteen lanes
	lines     []string
}

// bestFrame spends registers on what gains most first: two chains at once, the state, which is
// on the critical path, four chains at once, and then constants.
func (l *neonLoop) bestFrame() *neonFrame {
	budget := neonBudget{together: 1}
	if l.shape == along && l.Counts {
		budget.states = []int{0} // the spread-out count has no place in memory
	}
	best, fits := l.frame(budget)
	if !fits {
		log.Fatalf("%s needs more than %d values at once: split it", l.Name, neonRegisters)
	}
	try := func(change func(*neonBudget)) {
		budget := best.budget
		change(&budget)
		if f, fits := l.frame(budget); fits {
			best = f
		}
	}
	try(func(b *neonBudget) { b.together = min(2, l.chains) })
	states, constants := l.reads()
	for _, state := range states {
		if l.shape != along {
			try(func(b *neonBudget) { b.states = append(slices.Clip(b.states), state) })
		}
	}
	try(func(b *neonBudget) { b.together = min(4, l.chains) })
	for _, bits := range constants {
		try(func(b *neonBudget) { b.constants = append(slices.Clip(b.constants), bits) })
	}
	return best
}

// reads lists the states and the constants that a frame reads, the most used constant first.
func (l *neonLoop) reads() (states []int, constants []uint32) {
	uses := map[uint32]int{}
	for _, v := range l.Steps() {
		switch v.Op {
		case form.OpState:
			states = append(states, v.Index)
		case form.OpConstant:
			if uses[v.Bits]++; uses[v.Bits] == 1 {
				constants = append(constants, v.Bits)
			}
		}
	}
	slices.SortStableFunc(constants, func(a, b uint32) int { return uses[b] - uses[a] })
	return states, constants
}

func (l *neonLoop) frame(budget neonBudget) (f *neonFrame, fits bool) {
	f = &neonFrame{neonLoop: l, budget: budget}
	f.states, f.constants, f.borrowed = map[int][]*neonVector{}, map[uint32]*neonVector{}, map[uint32]*neonVector{}
	for _, state := range budget.states {
		for range l.chains {
			f.states[state] = append(f.states[state], f.pin())
		}
	}
	for _, bits := range budget.constants {
		f.constants[bits] = f.pin()
	}
	for first := 0; first < l.chains; first += budget.together {
		f.run(first)
	}
	if l.Totals {
		f.storeTotals()
	}
	f.lines, fits = f.assemble()
	return f, fits
}

// run takes the chains from first on, as many as go together, through every step.
func (f *neonFrame) run(first int) {
	chains := make([]*neonChain, f.budget.together)
	for i := range chains {
		chains[i] = &neonChain{f, first + i, map[*form.Value]*neonVector{}, map[*form.Value][4]*neonVector{}}
	}
	for _, v := range f.Steps() {
		if v.Op == form.OpCast || len(v.Args) == 0 {
			continue
		}
		for _, c := range chains {
			c.vectors[v] = c.step(v)
		}
		clear(f.borrowed)
	}
	for _, c := range chains {
		c.finish()
	}
	clear(f.borrowed)
}

func (f *neonFrame) constant(bits uint32) *neonVector {
	if pinned := f.constants[bits]; pinned != nil {
		return pinned
	}
	if f.borrowed[bits] == nil {
		f.borrowed[bits] = f.load(f.loadingConstant(bits))
	}
	return f.borrowed[bits]
}

// addToTotal adds each lane to the one sixteen before it, as the portable twin does.
func (f *neonFrame) addToTotal(output, chain int, v *neonVector) {
	sum := &f.totals[output][chain%4]
	if *sum != nil {
		v = f.compute(neonAdd, *sum, v)
	}
	*sum = v
}

// storeTotals adds up the eight lanes of both totals at once, in the portable twin's order.
func (f *neonFrame) storeTotals() {
	addHalves := func(a, b *neonVector) *neonVector {
		return f.compute(neonAdd, f.compute(neonLowerHalves, a, b), f.compute(neonUpperHalves, a, b))
	}
	for i := range f.totals {
		for j, upper := range f.totals[i][2:] {
			if upper != nil {
				f.totals[i][j] = f.compute(neonAdd, f.totals[i][j], upper)
			}
		}
	}
	left, right := f.totals[0], f.totals[1]
	pairs := addHalves(addHalves(left[0], left[1]), addHalves(right[0], right[1]))
	both := f.compute(neonAddPairs, pairs, pairs)
	for i := range f.totals {
		f.store(both, fmt.Sprintf("VST1 V%%d.S[%d], (%s)", i, f.pointers[len(f.Inputs)+i]))
	}
}
