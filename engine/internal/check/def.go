package check

import (
	"fmt"
	"slices"
	"strings"

	"burble/engine/internal/diag"
	"burble/engine/internal/quantity"
	"burble/engine/internal/syntax"
)

type def struct {
	*syntax.Def
	patch  *patch
	broken bool       // its errors are reported, so calls of it give none
	calls  []defUsage // the defs that its body calls
}

type defUsage struct {
	def *def
	pos diag.Pos
}

// call is one expansion of a def.
type call struct {
	def     *def
	site    site
	depth   int
	builtin *call // the user's call of a built-in def that this is, or is inside of

	expansion *Expansion
}

// blame ties a value in a built-in def to the user's argument that it was computed from.
type blame struct {
	call       *call
	site       site
	param, was string
}

func (d *def) signature() signature {
	sig := signature{d.Name.Text, make([]parameter, len(d.Params))}
	for i, formal := range d.Params {
		sig.params[i] = parameter{formal.Name.Text, formal.Default != nil}
	}
	return sig
}

func (b *builder) callDef(at site, d *def, args []argument) value {
	if b.trying != nil {
		b.trying.calls = append(b.trying.calls, defUsage{d, at.pos})
	}
	if b.trying != nil || d.broken {
		return broken
	}
	c := &call{def: d, site: at, builtin: at.builtinCall()}
	if c.builtin == nil && d.patch.layer != at.patch.layer {
		c.builtin = c
	}
	if at.call != nil {
		c.depth = at.call.depth + 1
	}
	if c.depth >= diag.MaxDefDepth {
		b.refuse(at, fmt.Sprintf("defs call one another deeper than the limit of %d", diag.MaxDefDepth), "write the inner ones out")
	}
	c.expand(args)
	s := b.defScope(d, c, at.mode, args)
	if out := s.names["out"]; out != nil {
		return b.read(out)
	}
	return b.fail(at, "`"+d.Name.Text+"` has no `out`", "end it with `out = ...`")
}

// defScope binds a def's parameters and signals. A default sees the parameters before it.
func (b *builder) defScope(d *def, c *call, m mode, args []argument) *scope {
	s := &scope{names: make(map[string]*binding, len(d.Params)+len(d.Body)), patch: d.patch, call: c, mode: m}
	bindings := make([]binding, 0, len(d.Params)+len(d.Body))
	b.spend(site{s, d.Pos}, cap(bindings))
	bind := func(n binding) {
		if first := s.names[n.name.Text]; first != nil {
			duplicate(&b.problems, n.name, first.name.Pos)
			return
		}
		bindings = append(bindings, n)
		s.names[n.name.Text] = &bindings[len(bindings)-1]
	}
	for i, formal := range d.Params {
		var v value
		if args != nil && args[i].given() {
			v = b.defArgument(c, formal, args[i])
		} else if formal.Default != nil {
			v = b.evaluate(s, formal.Default)
		}
		if args == nil {
			v = broken // it stands for any argument
		}
		bind(binding{member: member{name: formal.Name, role: isArgument}, scope: s, done: true, value: v})
	}
	for _, signal := range d.Body {
		bind(binding{member: member{name: signal.Name, expr: signal.Value}, scope: s})
	}
	return s
}

func (b *builder) defArgument(c *call, formal syntax.Formal, arg argument) value {
	v := arg.value
	if want := writtenDimension(formal.Default); want != bare {
		v = b.need(arg.site, v, want, "`"+formal.Name.Text+"` of `"+c.def.Name.Text+"`")
	}
	if c.builtin != c {
		return v
	}
	return b.each(arg.site, v, func(one value) value {
		if one.dimension != bare || one.holds == holdsText {
			one.from = &blame{c, arg.site, formal.Name.Text, one.String()}
		}
		return one
	})
}

// writtenDimension returns the dimension of a literal, or of the first item of a list of them.
func writtenDimension(e syntax.Expr) dimension {
	switch e := e.(type) {
	case *syntax.Number:
		return dimensionOf(e.Unit)
	case *syntax.Name:
		if _, isNote := quantity.Note(e.Text); isNote {
			return frequency
		}
	case *syntax.List:
		if len(e.Items) > 0 {
			return writtenDimension(e.Items[0])
		}
	}
	return bare
}

// checkDefs checks each def on its own, so that its errors show once, and even if nothing calls it.
func (c *checker) checkDefs(l *layer) {
	for _, d := range l.defOrder {
		d.broken = !c.build(scratchEntity(d.patch), func(b *builder) {
			b.trying, d.calls = d, nil
			s := b.defScope(d, nil, mode{}, nil)
			for _, signal := range d.Body {
				b.whole(s, &signal.Name)
			}
			if s.names["out"] == nil && !b.doubtful["out"] {
				b.fail(s.at(d.Name), "`"+d.Name.Text+"` has no `out`", "end it with `out = ...`")
			}
		}) || !slices.ContainsFunc(d.Body, func(a *syntax.Assign) bool { return a.Name.Text == "out" })
	}
	findCycles(l.defOrder, func(d *def) []defUsage { return d.calls }, func(u defUsage) *def { return u.def },
		func(path []*def, closing defUsage) {
			closing.def.broken = true
			hint := "a def cannot repeat itself; a list repeats a unit, as in sine(f * [1, 2, 3])"
			if name := closing.def.Name.Text; isFunction(l.below, name) {
				hint = "this def hides the built-in `" + name + "`, so give it another name"
			}
			c.problems.Add(closing.pos, fmt.Sprintf("`%s` calls itself: %s", closing.def.Name.Text,
				describeCycle(path, func(d *def) string { return d.Name.Text })), hint)
		})
}

// findCycles reports each edge that closes a cycle, with the nodes on that cycle. It returns the
// nodes so that each comes after those its other edges lead to.
func findCycles[N comparable, E any](nodes []N, edges func(N) []E, target func(E) N, report func([]N, E)) (order []N) {
	type step struct {
		node N
		left []E
	}
	const finished = -1
	place := map[N]int{} // on the path
	var path []N
	var stack []step
	enter := func(n N) {
		place[n], path, stack = len(path), append(path, n), append(stack, step{n, edges(n)})
	}
	for _, root := range nodes {
		if _, seen := place[root]; !seen {
			enter(root)
		}
		for len(stack) > 0 {
			top := &stack[len(stack)-1]
			if len(top.left) == 0 {
				place[top.node], order = finished, append(order, top.node)
				path, stack = path[:len(path)-1], stack[:len(stack)-1]
				continue
			}
			edge := top.left[0]
			top.left = top.left[1:]
			if i, seen := place[target(edge)]; !seen {
				enter(target(edge))
			} else if i != finished {
				report(path[i:], edge)
			}
		}
	}
	return order
}

// describeCycle names the steps of a cycle, leaving out the middle of a long one.
func describeCycle[N any](path []N, name func(N) string) string {
	const mostShown = 12
	var names []string
	for _, n := range path[:min(len(path), mostShown)] {
		names = append(names, name(n))
	}
	if len(path) > mostShown {
		names = append(names, "...")
	}
	return strings.Join(append(names, names[0]), " -> ")
}
