package jit

import (
	"cmp"
	"math"
	"slices"

	"burble/engine/internal/kernel/form"
)

// block orders the steps that some cells' new values need. Each store comes as soon as its value is
// made and the cell's old one has been read.
func (t *trace) block(cells []*cell, interleaved bool) []*value {
	cells = slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return c.now == c.first })
	steps, uses := t.needed(cells)
	if t.EVEX {
		for _, v := range steps {
			merge(v, uses)
		}
		steps, uses = t.needed(cells)
	}
	if interleaved {
		steps = t.interleave(steps, uses)
	}
	last := make([]int, len(t.values)) // the position of the last step that reads each value
	for i, v := range steps {
		v.position = i + 1
		for _, arg := range v.args {
			last[arg.id] = v.position
		}
	}
	for _, c := range cells {
		store := &value{op: opStore, args: []*value{c.now}, cell: c, position: last[c.first.id]}
		if steps = append(steps, store); !c.now.housed {
			store.position = max(store.position, c.now.position)
		}
	}
	slices.SortStableFunc(steps, func(a, b *value) int { return cmp.Compare(a.position, b.position) })
	return steps
}

// interleave lets steps go ahead of those that would wait, so that long chains overlap. It looks
// only so far, and not at all while registers are short.
func (t *trace) interleave(steps []*value, uses []int) []*value {
	const lookAhead, unscheduled = 160, math.MaxInt
	ends := make([]int, len(t.values)) // in cycles
	for _, v := range steps {
		ends[v.id] = unscheduled
	}
	for _, c := range t.cells {
		uses[c.now.id]-- // a store takes a value at once
	}
	live, work, now := 0, 0, 0
	for done := range steps {
		window := steps[done:min(done+lookAhead, len(steps))]
		if live > t.registers()-mostOperands {
			window = window[:1]
		}
		best, earliest := 0, unscheduled
		for i := 0; i < len(window) && earliest > now; i++ {
			start := 0
			for _, arg := range window[i].args {
				start = max(start, ends[arg.id])
			}
			if start < earliest {
				best, earliest = i, start
			}
		}
		v := window[best]
		copy(window[1:], window[:best])
		window[0], now = v, max(now, earliest)
		latency, _ := timing(v.op)
		if ends[v.id], work = now+latency, work+1; work%operationsACycle == 0 {
			now++
		}
		if uses[v.id] > 0 {
			live++
		}
		for _, arg := range v.args {
			if uses[arg.id]--; uses[arg.id] == 0 && !arg.housed {
				live--
			}
		}
	}
	return steps
}

// needed lists the steps that lead to the cells, and counts the uses of every value.
func (t *trace) needed(cells []*cell) (steps []*value, uses []int) {
	uses = make([]int, len(t.values))
	for _, c := range cells {
		uses[c.now.id]++
	}
	for _, v := range slices.Backward(t.values) {
		if uses[v.id] > 0 && !v.housed {
			steps = append(steps, v)
			for _, arg := range v.args {
				uses[arg.id]++
			}
		}
	}
	slices.Reverse(steps)
	return steps, uses
}

// hoist gives cells for the values that a loop needs and does not change, to be filled before it.
func (t *trace) hoist(cells []*cell) (hoisted []*cell) {
	steps, _ := t.needed(cells)
	var wanted []*value
	for _, c := range cells {
		wanted = append(wanted, c.now)
	}
	for _, v := range steps {
		if v.varies {
			wanted = append(wanted, v.args...)
		}
	}
	taken := map[*value]bool{}
	for _, v := range wanted {
		if !v.varies && !v.housed && !taken[v] {
			taken[v], hoisted = true, append(hoisted, t.setUp(t.scratch(), v))
		}
	}
	return hoisted
}

// setUp makes a cell that is written once, before a loop.
func (t *trace) setUp(to address, v *value) *cell {
	return &cell{to: to, first: t.read(to, false), now: v}
}

// The truth tables of the three operands of opLogic.
var columns = [3]byte{0xf0, 0xcc, 0xaa}

var predicates = map[form.Op]byte{form.OpEqual: 0, form.OpLess: 1, form.OpLessEqual: 2}

func isLogic(v *value) bool {
	return !v.housed && (v.op >= form.OpSelect && v.op <= form.OpXor || v.op == opLogic)
}

// merge does in one instruction of AVX-512 what a step and those that only it uses do in several.
func merge(v *value, uses []int) {
	if !isLogic(v) {
		return
	}
	own := func(arg *value) bool { return uses[arg.id] == 1 && !arg.housed }
	if predicate, compares := predicates[v.args[0].op]; compares && own(v.args[0]) && (v.op == form.OpSelect || v.op == form.OpAnd) {
		v.op, v.immediate, v.args = opPick, predicate, slices.Concat(v.args[0].args, v.args[1:])
		return
	}
	for _, inner := range append(slices.Clone(v.args), nil) {
		if inner == nil && v.op != form.OpSelect || inner != nil && !(own(inner) && isLogic(inner)) {
			continue
		}
		var leaves []*value
		var table func(step *value) byte
		table = func(step *value) byte {
			if step != v && step != inner {
				if !slices.Contains(leaves, step) {
					leaves = append(leaves, step)
				}
				return columns[slices.Index(leaves, step)%3]
			}
			var in [3]byte
			for i, arg := range step.args {
				in[i] = table(arg)
			}
			return logic(step, in[0], in[1], in[2])
		}
		if truth := table(v); len(leaves) <= 3 {
			v.op, v.immediate, v.args = opLogic, truth, append(leaves, leaves[0], leaves[0])[:3]
			return
		}
	}
}

// logic works out a step on eight bits.
func logic(v *value, a, b, c byte) (result byte) {
	switch v.op {
	case form.OpAnd:
		return a & b
	case form.OpAndNot:
		return b &^ a
	case form.OpOr:
		return a | b
	case form.OpXor:
		return a ^ b
	case form.OpSelect:
		return a&b | c&^a
	}
	for bit := range 8 {
		result |= v.immediate >> (a>>bit&1<<2 | b>>bit&1<<1 | c>>bit&1) & 1 << bit
	}
	return result
}
