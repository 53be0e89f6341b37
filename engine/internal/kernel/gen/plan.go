package main

import (
	"slices"

	"burble/engine/internal/kernel/form"
)

// plan is a kernel as vector code sees it: with no casts, and with each value's last use known.
type plan struct {
	*form.Kernel
	steps   []*form.Value
	lastUse map[*form.Value]int // len(steps) for a value that is stored
	uses    map[*form.Value]int
}

// plain looks through casts, which cost nothing in a vector register.
func plain(v *form.Value) *form.Value {
	for v.Op == form.OpCast {
		v = v.Args[0]
	}
	return v
}

// inMemory says whether a value can be read where it lies.
func inMemory(v *form.Value) bool {
	return v.Op == form.OpInput || v.Op == form.OpConstant || v.Op == form.OpState
}

func newPlan(k *form.Kernel) *plan {
	p := &plan{Kernel: k, lastUse: map[*form.Value]int{}, uses: map[*form.Value]int{}}
	use := func(v *form.Value) {
		p.lastUse[plain(v)] = len(p.steps)
		p.uses[plain(v)]++
	}
	for _, v := range k.Steps() {
		if v.Op == form.OpCast || inMemory(v) {
			continue
		}
		for _, arg := range v.Args {
			use(arg)
		}
		p.steps = append(p.steps, v)
	}
	for _, v := range k.Outputs {
		use(v)
	}
	for _, s := range k.States {
		use(s.Next)
	}
	return p
}

// carried says whether a state is read, so that it pays to keep it in a register.
func (p *plan) carried(state int) bool { return p.uses[p.States[state].Now] > 0 }

// pressure is the most registers that one vector of lanes needs at once, apart from its state.
func (p *plan) pressure() int {
	live, most := map[*form.Value]bool{}, 1
	for i, v := range p.steps {
		for _, arg := range v.Args {
			if arg = plain(arg); arg.Op == form.OpInput && p.uses[arg] > 1 {
				live[arg] = true
			}
		}
		for held := range live {
			if p.lastUse[held] <= i {
				delete(live, held)
			}
		}
		live[v] = true
		most = max(most, len(live))
	}
	return most
}

// readsTaps says whether an input is a run of samples, which is never flat.
func (p *plan) readsTaps(input int) bool {
	return slices.ContainsFunc(p.Steps(), func(v *form.Value) bool { return v.Op == form.OpInput && v.Index == input && v.Tap > 0 })
}

// likelyFlat has a bit for each input that stands still unless something modulates it: the held
// ones, and the gains of a mix.
func (p *plan) likelyFlat() uint16 {
	likely := p.Held
	if p.Totals {
		likely |= 0b11 << (len(p.Inputs) - 2)
	}
	for i := range p.Inputs {
		if p.readsTaps(i) {
			likely &^= 1 << i
		}
	}
	return likely
}
