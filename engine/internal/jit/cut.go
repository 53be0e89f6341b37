package jit

import (
	"math"
	"slices"

	"burble/engine/internal/program"
)

// A model of the processor, by which ops are shared out among loops. One loop for them all would
// leave it idle: it overlaps a frame with the next only as far as the waiting operations fit in its scheduler.
const (
	operationsACycle = 2
	schedulerSize    = 64
	wireCycles       = 1.0 // to pass a signal from loop to loop
	entryCycles      = 60
	mostWork         = 200 // in one loop
)

// estimate is the time of one turn of a loop, as ops are added to it.
type estimate struct {
	work, waiting, recurrence int
	ends                      map[*signal]int // when each of its signals is ready
	inputs, wavering          int
}

func (e *estimate) add(n *node) {
	d, start := &descriptions()[n.Kernel], 0
	for _, s := range n.in {
		if _, known := e.ends[s]; known || s.maker == nil {
			start = max(start, e.ends[s])
		} else if e.ends[s] = 0; s.maker.Kind == program.Ramp {
			e.work++
		} else if e.inputs++; s.wavers() {
			e.wavering++
		}
	}
	for _, s := range n.out {
		e.ends[s] = start + d.latency
	}
	e.work, e.waiting, e.recurrence = e.work+d.work, e.waiting+d.waiting+d.work*start, max(e.recurrence, d.recurrence)
}

func (e *estimate) cycles() float64 {
	return max(float64(e.work)/operationsACycle, float64(e.waiting)/schedulerSize, float64(e.recurrence)) + wireCycles*float64(e.inputs)
}

// cut parts a run of ops into the loops that the model takes to be fastest, for so many turns each.
func cut(nodes []*node, turns int) (loops [][]*node) {
	best, from := make([]float64, len(nodes)+1), make([]int, len(nodes)+1) // for the ops before each index
	for i := range nodes {
		best[i+1] = math.Inf(1)
	}
	e := estimate{ends: map[*signal]int{}}
	for first := range nodes {
		clear(e.ends)
		e = estimate{ends: e.ends}
		for end := first + 1; end <= len(nodes) && e.work < mostWork; end++ {
			if e.add(nodes[end-1]); e.wavering > len(pointerRegisters) {
				break
			}
			if total := best[first] + entryCycles + float64(turns)*e.cycles(); total < best[end] {
				best[end], from[end] = total, first
			}
		}
	}
	for end := len(nodes); end > 0; end = from[end] {
		loops = append(loops, nodes[from[end]:end])
	}
	slices.Reverse(loops)
	return loops
}
