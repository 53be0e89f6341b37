package jit

import (
	"cmp"
	"slices"
)

// allocator gives registers to the steps of a block as it writes them.
type allocator struct {
	*trace
	holds  []*value // by register
	pinned []bool   // for the whole of a loop
	busy   uint32   // the registers that the step in hand reads
	places map[*cell]int
	looped bool
	peak   int
}

func (t Target) registers() int {
	if t.EVEX {
		return 32
	}
	return 16
}

func (t *trace) newAllocator() *allocator {
	count := t.registers()
	for _, v := range t.values {
		v.register = inMemory
	}
	return &allocator{trace: t, holds: make([]*value, count), pinned: make([]bool, count), places: map[*cell]int{}}
}

func (a *allocator) run(block []*value) {
	for i, v := range block {
		for _, arg := range v.args {
			arg.uses = append(arg.uses, i)
		}
	}
	for i, v := range block {
		for _, arg := range v.args {
			arg.uses = arg.uses[1:]
			if arg.register != inMemory {
				a.busy |= 1 << arg.register
			}
		}
		if v.op == opStore {
			a.storeCell(v.cell)
		} else {
			to := a.step(v, a.destination(v, block[i+1:]))
			a.hold(to, v)
		}
		for _, arg := range v.args {
			// What a loop does not change is read anew each time, to leave registers for pinning.
			if len(arg.uses) == 0 || a.looped && !arg.varies {
				a.drop(arg)
			}
		}
		a.busy = 0
	}
}

// destination gives the register of the cell that v is about to be stored in, or inMemory.
func (a *allocator) destination(v *value, rest []*value) int {
	for _, next := range rest {
		if next.op != opStore {
			break
		}
		if register, pinned := a.places[next.cell]; pinned && next.args[0] == v {
			return register
		}
	}
	return inMemory
}

func (a *allocator) storeCell(c *cell) {
	register, pinned := a.places[c]
	if !pinned {
		a.store(c.to, a.inRegister(c.now))
		return
	}
	if a.load(register, a.anywhere(c.now)); c.now.varies {
		a.drop(c.now)
		a.hold(register, c.now)
	}
}

func (a *allocator) hold(register int, v *value) {
	if old := a.holds[register]; old != nil && old.register == register {
		old.register = inMemory
	}
	a.holds[register], v.register = v, register
}

func (a *allocator) drop(v *value) {
	if v.register != inMemory && !a.pinned[v.register] {
		a.holds[v.register], v.register = nil, inMemory
	}
}

// take finds a free register. Failing that it frees the one whose value is next needed last (Belady).
func (a *allocator) take() int {
	best := inMemory
	for register, v := range a.holds {
		if a.pinned[register] || a.busy>>register&1 != 0 {
			continue
		}
		if v == nil {
			best = register
			break
		}
		if best == inMemory || v.uses[0] > a.holds[best].uses[0] {
			best = register
		}
	}
	if v := a.holds[best]; v != nil {
		if !v.housed {
			v.home, v.housed = a.scratch(), true
			a.store(v.home, best)
		}
		a.drop(v)
	}
	a.peak, a.busy = max(a.peak, best+1), a.busy|1<<best
	return best
}

func (a *allocator) inRegister(v *value) int {
	if v.register == inMemory {
		a.hold(a.take(), v)
		a.load(v.register, memory(v.home))
	}
	return v.register
}

// anywhere gives a value where it now is.
func (a *allocator) anywhere(v *value) operand {
	if v.register == inMemory {
		return memory(v.home)
	}
	return vector(v.register)
}

// last gives a value as an instruction's last operand, which may be memory.
func (a *allocator) last(v *value) operand {
	if v.home.scalar && !a.EVEX || len(v.uses) > 0 && v.varies {
		a.inRegister(v)
	}
	return a.anywhere(v)
}

// spent reports whether the step in hand may write over a value.
func (a *allocator) spent(v *value) bool {
	return v.register != inMemory && !a.pinned[v.register] && len(v.uses) == 0
}

// pin finds by a trial how many registers a loop needs to work in. It loads the others with the
// loop's state, and then with what the loop reads most and does not change.
func (t *trace) pin(block []*value) *allocator {
	text, patches, scratches := len(t.text), len(t.patches), t.scratches
	trial := t.newAllocator()
	trial.looped = true
	trial.run(block)
	t.text, t.patches, t.scratches = t.text[:text], t.patches[:patches], scratches

	var wanted []*value
	worth := map[*value]int{}
	for _, v := range block {
		v.housed = false
		for _, arg := range v.args {
			if carried := arg.cell != nil && arg.cell.carried; carried || !arg.varies {
				if worth[arg]++; worth[arg] == 1 {
					wanted = append(wanted, arg)
				}
				if carried {
					worth[arg] += len(block)
				}
			}
		}
	}
	slices.SortStableFunc(wanted, func(a, b *value) int { return cmp.Compare(worth[b], worth[a]) })

	a := t.newAllocator()
	a.looped = true
	for i, v := range wanted[:min(len(wanted), len(a.holds)-max(trial.peak, mostOperands))] {
		register := len(a.holds) - 1 - i
		a.hold(register, v)
		a.load(register, memory(v.home))
		if a.pinned[register] = true; v.cell != nil {
			a.places[v.cell] = register
		}
	}
	return a
}

// mostOperands is the registers that one step can need.
const mostOperands = 5

// unpin writes the state back after a loop.
func (a *allocator) unpin(cells []*cell) {
	for _, c := range cells {
		if register, pinned := a.places[c]; pinned {
			a.store(c.to, register)
		}
	}
}
