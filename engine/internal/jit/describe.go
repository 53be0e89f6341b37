package jit

import (
	"sync"

	"burble/engine/internal/kernel/form"
)

// description is a kernel as a list of steps, with a rough idea of how it runs. Times are in cycles.
type description struct {
	*form.Kernel
	steps         []describedStep
	outputs, next []int // indexes of steps

	work       int // in operations
	waiting    int // the sum of the times at which those can start
	latency    int
	recurrence int // from its state to the next
}

type describedStep struct {
	*form.Value
	args []int
}

// timing gives how long an operation takes, and for how many others it takes up room.
func timing(op form.Op) (latency, work int) {
	switch op {
	case form.OpInput, form.OpState, form.OpConstant, form.OpCast:
		return 0, 0
	case form.OpDiv, form.OpSqrt:
		return 18, 8
	case form.OpIntMul, form.OpFloor, form.OpRound:
		return 9, 2
	}
	if op >= form.OpSelect && op <= form.OpShiftSigned || op == opLogic {
		return 1, 1
	}
	return 4, 1
}

// descriptions are in the order of the kernels' IDs, after one for none.
var descriptions = sync.OnceValue(func() []description {
	all := []description{{}}
	for _, k := range form.Kernels() {
		all = append(all, describe(k))
	}
	return all
})

func describe(k *form.Kernel) description {
	d, index := description{Kernel: k}, map[*form.Value]int{}
	ends, sinceState := map[*form.Value]int{}, map[*form.Value]int{}
	for i, v := range k.Steps() {
		step, start := describedStep{Value: v}, 0
		latency, work := timing(v.Op)
		for _, arg := range v.Args {
			step.args, start = append(step.args, index[arg]), max(start, ends[arg])
			if since, follows := sinceState[arg]; follows {
				sinceState[v] = max(sinceState[v], since+latency)
			}
		}
		if v.Op == form.OpState {
			sinceState[v] = 0
		}
		index[v], ends[v], d.steps = i, start+latency, append(d.steps, step)
		d.work, d.waiting = d.work+work, d.waiting+min(work, 2)*start
	}
	for _, v := range k.Outputs {
		d.outputs, d.latency = append(d.outputs, index[v]), max(d.latency, ends[v])
	}
	for _, s := range k.States {
		d.next, d.recurrence = append(d.next, index[s.Next]), max(d.recurrence, min(sinceState[s.Next], 10))
	}
	return d
}
