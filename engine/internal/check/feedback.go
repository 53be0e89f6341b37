package check

import (
	"fmt"
	"slices"
	"strings"
)

// forward is the kind of a node that stands in for a signal which is still being worked out. Its
// input is that signal. None is left in a finished graph.
const forward NodeKind = 255

// feedback is what a builder knows of the signals that read themselves. Such a signal may be a
// list, and its length may depend on itself. So a pass takes the shape from the pass before, at
// first a single value, and is run again if the shape comes out differently.
type feedback struct {
	shapes    map[string]value
	unsettled *binding   // a signal whose shape was not the one assumed
	signals   []*binding // all that are worked out, to name the steps of a cycle
	looped    bool       // a signal has read itself
	settled   int        // how many of the builder's nodes are checked and free of stand-ins
}

// path names one expansion of a signal, in the same way in every pass.
func (n *binding) path() string {
	var path strings.Builder
	fmt.Fprintf(&path, "%s %d:%d", n.name.Text, n.name.Pos.Line, n.name.Pos.Column)
	for c := n.scope.call; c != nil; c = c.site.call {
		fmt.Fprintf(&path, " %d:%d", c.site.pos.Line, c.site.pos.Column)
	}
	return path.String()
}

func (b *builder) standIn(n *binding) value {
	if n.standIn.isBroken() {
		at := site{n.scope, n.name.Pos}
		shape, known := b.shapes[n.path()]
		if !known {
			shape = b.constant(at, 0)
		}
		b.looped = true
		n.standIn = b.each(at, shape, func(one value) value {
			return value{node: b.node(at, forward), holds: one.holds, dimension: bare}
		})
	}
	return n.standIn
}

// closeLoop points a finished signal's stand-ins at it.
func (b *builder) closeLoop(n *binding) {
	b.signals = append(b.signals, n)
	if n.standIn.isBroken() || n.value.isBroken() || connect(n.standIn, n.value) {
		return
	}
	if b.shapes == nil {
		b.shapes = map[string]value{}
	}
	b.shapes[n.path()], b.unsettled = n.value, n
}

// connect reports whether the shapes are the same.
func connect(standIn, actual value) bool {
	if !standIn.isList() && !actual.isList() {
		standIn.node.Inputs = []*Node{actual.node}
		return standIn.holds == actual.holds
	}
	return slices.EqualFunc(standIn.items, actual.items, connect)
}

// settle checks the cycles among the nodes made since it was last called, and removes their
// stand-ins and those in v. Older nodes cannot be part of a new cycle.
func (b *builder) settle(at site, v value) value {
	fresh := b.made[b.settled:]
	b.settled = len(b.made)
	if !b.looped {
		return v
	}
	search := cycleSearch{builder: b, state: make(map[*Node]visit, len(fresh))}
	for _, n := range fresh {
		search.state[n] = unvisited
	}
	for _, n := range fresh {
		search.from(n)
	}
	for _, n := range fresh {
		for i, input := range n.Inputs {
			n.Inputs[i] = resolve(input)
		}
	}
	// A var's first value is worked out in the middle of other expressions.
	for i, statement := range b.event.Init {
		if assign := statement.(Assign); assign.Value.Kind == forward {
			b.event.Init[i] = Assign{Cell: assign.Cell, Value: resolve(assign.Value)}
		}
	}
	b.spend(at, len(b.event.Init))
	return b.each(at, v, func(one value) value {
		one.node = resolve(one.node)
		return one
	})
}

// resolve follows stand-ins. One with no input is left only in a pass that is thrown away.
func resolve(n *Node) *Node {
	for n.Kind == forward && len(n.Inputs) > 0 {
		n = n.Inputs[0]
	}
	return n
}

type visit uint8

const (
	visited visit = iota
	unvisited
	onPath
)

// cycleSearch looks for cycles that pass through no delay.
type cycleSearch struct {
	*builder
	state map[*Node]visit
	path  []*Node
	// reported holds the signals of the cycles found, so that a list gives one error.
	reported map[*binding]bool
	owners   map[*Node][]*binding
}

func (s *cycleSearch) from(n *Node) {
	if s.state[n] != unvisited {
		return
	}
	s.state[n], s.path = onPath, append(s.path, n)
	for i, input := range n.Inputs {
		if i == 0 && n.Kind == Apply && n.Unit.Delay {
			continue
		}
		if s.state[input] == onPath {
			s.report(s.path[slices.Index(s.path, input):])
			n.Inputs[i] = &Node{Kind: Constant}
		}
		s.from(n.Inputs[i])
	}
	s.state[n], s.path = visited, s.path[:len(s.path)-1]
}

func (s *cycleSearch) report(cycle []*Node) {
	if s.owners == nil {
		s.findOwners()
	}
	var steps []*binding
	inCycle := map[*binding]bool{}
	hint := "feed it back through a delay, as in delay(signal, 100ms), or keep the old value in a `var`"
	for _, n := range cycle {
		for _, signal := range s.owners[n] {
			if !inCycle[signal] {
				steps, inCycle[signal] = append(steps, signal), true
			}
		}
		if n.Kind == Apply && n.Unit.Name == "comb" {
			hint = "`comb` has its feedback inside it; a loop of your own must go through `delay`"
		} else if n.Kind == Apply && n.Unit.Delay {
			hint = "only the first argument of `delay` may depend on its result"
		}
	}
	first := 0
	names := make([]string, len(steps))
	for i, signal := range steps {
		names[i] = signal.name.Text
		if call := signal.scope.call; call != nil && names[i] == "out" {
			names[i] = call.def.Name.Text + "()"
		}
		if comesFirst(signal, steps[first]) {
			first = i
		}
	}
	at := site{steps[first].scope, steps[first].name.Pos}
	if s.spend(at, len(cycle)); slices.ContainsFunc(steps, func(n *binding) bool { return s.reported[n] }) {
		return
	}
	for _, signal := range steps {
		s.reported[signal] = true
	}
	names = slices.Concat(names[first:], names[:first+1])
	s.fail(at, fmt.Sprintf("`%s` depends on itself with no delay: %s", names[0], strings.Join(names, " -> ")), hint)
}

// comesFirst prefers an event's own signals to those of a def, then the earlier line.
func comesFirst(a, b *binding) bool {
	if (a.scope.call == nil) != (b.scope.call == nil) {
		return a.scope.call == nil
	}
	return a.name.Pos.Line < b.name.Pos.Line
}

func (s *cycleSearch) findOwners() {
	s.owners, s.reported = map[*Node][]*binding{}, map[*binding]bool{}
	for _, signal := range slices.Backward(s.signals) {
		for _, v := range []value{signal.standIn, signal.value} {
			s.each(site{signal.scope, signal.name.Pos}, v, func(one value) value {
				s.owners[one.node] = append(s.owners[one.node], signal)
				return one
			})
		}
	}
}
