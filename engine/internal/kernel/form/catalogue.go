package form

// catalogue collects descriptions.
type catalogue []*Kernel

func (c *catalogue) define(name, doc string, describe func(k *Kernel)) {
	k := &Kernel{Name: name, Doc: doc}
	describe(k)
	*c = append(*c, k)
	if !k.Foldable {
		return
	}
	folded := &Kernel{Name: name + "Folded", Doc: "is " + name + ", multiplied and added to."}
	describe(folded)
	folded.Outputs[0] = mulAdd(F{folded.Outputs[0]}, folded.in("times"), folded.in("plus")).Value
	k.Folded = folded
	*c = append(*c, folded)
}

// Kernels returns every description.
func Kernels() []*Kernel {
	var c catalogue
	c.arithmetic()
	c.functions()
	c.oscillators()
	c.filters()
	c.envelopes()
	c.lines()
	c.mixing()
	c.space()
	return c
}

// Steps returns the values that the kernel computes, each after those it needs.
func (k *Kernel) Steps() []*Value {
	var order []*Value
	seen := map[*Value]bool{}
	var visit func(v *Value)
	visit = func(v *Value) {
		if seen[v] {
			return
		}
		seen[v] = true
		for _, arg := range v.Args {
			visit(arg)
		}
		order = append(order, v)
	}
	for _, v := range k.Outputs {
		visit(v)
	}
	for _, s := range k.States {
		visit(s.Next)
	}
	return order
}

// RunsAlong says whether consecutive frames of one voice can share a vector.
func (k *Kernel) RunsAlong() bool { return !k.Totals && (len(k.States) == 0 || k.Counts) }

// RunsSingly says whether the kernel needs a shape that takes one voice a frame at a time.
func (k *Kernel) RunsSingly() bool { return !k.Totals && (len(k.States) > 0 || k.PerVoice) }
