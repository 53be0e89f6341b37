package compile

import (
	"slices"

	"burble/engine/internal/kernel"
	"burble/engine/internal/unit"
)

// madeBy returns the op that gives a signal, if it calls this kernel.
func (g *graph) madeBy(s unit.Signal, id kernel.ID) *op {
	if o := g.values[s].op; o != nil && o.kernel == id {
		return o
	}
	return nil
}

// scaled parts a signal into one that changes on every sample and a per-block factor.
func (g *graph) scaled(s unit.Signal) (signal, factor unit.Signal, ok bool) {
	if product := g.madeBy(s, kernel.Mul); product != nil && g.PerSample(s) && !g.PerSample(product.in[1]) {
		return product.in[0], product.in[1], true
	}
	return s, g.Number(1), false
}

// simplify moves work from every sample to every block. It puts the faster operand first.
func (g *graph) simplify(id kernel.ID, in []unit.Signal) (unit.Signal, bool) {
	if id != kernel.Mul && id != kernel.Add && id != kernel.Sub {
		return 0, false
	}
	a, b := in[0], in[1]
	signal, factor, isScaled := g.scaled(a)
	switch {
	case id == kernel.Sub:
		if _, _, ok := g.scaled(b); ok || g.PerSample(a) && !g.PerSample(b) {
			return g.one(kernel.Add, a, g.one(kernel.Mul, b, g.Number(-1))), true
		}
	case g.values[a].rate < g.values[b].rate:
		return g.one(id, b, a), true
	case id == kernel.Mul && g.is(b, 1), id == kernel.Add && g.is(b, 0):
		return a, true
	case id == kernel.Mul && isScaled && !g.PerSample(b):
		return g.one(kernel.Mul, signal, g.one(kernel.Mul, factor, b)), true
	}
	return 0, false
}

// fuse joins a product to the sum that alone uses it, and then folds either into the kernel before it.
func (g *graph) fuse(ops []*op, outputs []unit.Signal) {
	uses := make([]int, len(g.values))
	for _, s := range outputs {
		uses[s]++
	}
	for _, o := range ops {
		for _, s := range o.in {
			uses[s]++
		}
	}
	sole := func(s unit.Signal, user *op) *op {
		if o := g.values[s].op; o != nil && uses[s] == 1 && o.rate == user.rate {
			return o
		}
		return nil
	}
	joined := map[*op]bool{}
	for _, o := range ops {
		for i := 1; o.kernel == kernel.Add && i >= 0; i-- {
			if product := sole(o.in[i], o); product != nil && product.kernel == kernel.Mul {
				o.kernel, o.in, joined[product] = kernel.MulAdd, []unit.Signal{product.in[0], product.in[1], o.in[1-i]}, true
			}
		}
	}
	for _, o := range ops {
		for i := 1; i >= 0 && !joined[o]; i-- {
			times, plus, ok := g.affine(o, i)
			if !ok {
				break
			}
			if before := sole(o.in[i], o); before != nil && before.kernel.Info().Folded != kernel.None {
				o.kind, o.kernel, o.state, o.held = before.kind, before.kernel.Info().Folded, before.state, before.held
				o.in = append(slices.Clone(before.in), times, plus)
			}
		}
	}
}

// affine gives what an op multiplies its input i by, and adds to it.
func (g *graph) affine(o *op, i int) (times, plus unit.Signal, ok bool) {
	switch o.kernel {
	case kernel.Mul:
		return o.in[1-i], g.Number(0), true
	case kernel.Add:
		return g.Number(1), o.in[1-i], true
	case kernel.MulAdd:
		return o.in[1-i], o.in[2], true
	}
	return 0, 0, false
}
