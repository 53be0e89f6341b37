package check

import (
	"fmt"
	"math"
	"slices"

	"burble/engine/internal/diag"
	"burble/engine/internal/program"
	"burble/engine/internal/quantity"
	"burble/engine/internal/syntax"
)

func (b *builder) evaluate(s *scope, e syntax.Expr) (v value) {
	at := s.at(e)
	b.spend(at, 1)
	if b.depth++; b.depth > diag.MaxChain {
		b.refuse(at, fmt.Sprintf("this is reached through more than the limit of %d operations and names", diag.MaxChain),
			"put the terms in a list, and add them up with sum()")
	}
	switch e := e.(type) {
	case *syntax.Name:
		v = b.lookup(at, e.Text)
	case *syntax.Number:
		v = b.literal(at, e)
	case *syntax.Text:
		v = b.text(at, e.Value)
	case *syntax.List:
		v = b.listOf(at, e)
	case *syntax.Operation:
		v = b.operation(s, e)
	case *syntax.Call:
		v = b.call(s, e)
	case *syntax.Index:
		v = b.index(s, e)
	case *syntax.Conditional:
		v = b.conditional(s, e)
	}
	b.depth--
	return v
}

func (b *builder) literal(at site, n *syntax.Number) value {
	v := b.constant(at, n.Value)
	if n.Unit == quantity.Beats || n.Unit == quantity.Bars {
		length := BeatSeconds
		if n.Unit == quantity.Bars {
			length = BarSeconds
		}
		return number(b.operate(at, "*", v.node, b.source(at, length, 0)), duration)
	}
	v.dimension, v.written = dimensionOf(n.Unit), n.Unit
	return v
}

func (b *builder) text(at site, text string) value {
	n := b.node(at, Constant)
	n.Value = program.Text(text)
	if b.literals == nil {
		b.literals = map[*Node]*scope{}
	}
	b.literals[n] = at.scope
	return value{node: n, holds: holdsText, dimension: bare}
}

func (b *builder) listOf(at site, e *syntax.List) value {
	if len(e.Items) == 0 {
		return b.fail(at, "this list is empty", "give it at least one item")
	}
	items := make([]value, min(len(e.Items), diag.MaxList+1))
	for i := range items {
		items[i] = b.evaluate(at.scope, e.Items[i])
	}
	return b.list(at, items)
}

func (b *builder) index(s *scope, e *syntax.Index) value {
	at, list := s.at(e.Index), b.evaluate(s, e.List)
	index := b.need(at, b.evaluate(s, e.Index), plain, "an index")
	if list.isBroken() {
		return broken
	}
	items := list.asList()
	return b.each(at, index, func(i value) value {
		if x := math.Floor(i.node.Value.Number); i.isConstant() && (x < 0 || x >= float64(len(items))) {
			// The first item is given all the same: in a loop, the list's length may not be known yet.
			if list.isList() {
				b.fail(at, fmt.Sprintf("%s has no item %g", list, x), fmt.Sprintf("items count from 0, so the last is %d", len(items)-1))
			} else {
				b.fail(at, fmt.Sprintf("this is a single value, so it has no item %g", x), "make it stereo first, with .pan(0)")
			}
			return items[0]
		}
		return b.pick(at, i.node, items, "this list")
	})
}

// pick gives the option that index selects. If the options are lists, it picks item by item.
func (b *builder) pick(at site, index *Node, options []value, what string) value {
	if index.Kind == Constant {
		return options[int(max(0, min(index.Value.Number, float64(len(options)-1))))]
	}
	return b.expand(at, options, func(options []value) value {
		result, inputs := value{holds: holdsEither, dimension: bare}, []*Node{index}
		for _, option := range options {
			if result.holds == holdsEither {
				result.holds = option.holds
			} else if option.holds != holdsEither && option.holds != result.holds {
				return b.fail(at, what+" cannot mix numbers with text", "make them all numbers, or all text")
			}
			shared, ok := b.agree(at, result, option, what)
			if !ok {
				return broken
			}
			result.dimension, inputs = shared, append(inputs, option.node)
		}
		result.node = b.node(at, Select, inputs...)
		return result
	})
}

func (b *builder) conditional(s *scope, e *syntax.Conditional) value {
	at := s.at(e)
	condition := b.need(s.at(e.Condition), b.evaluate(s, e.Condition), bare, "a condition")
	if condition.isConstant() && s.call != nil {
		// A def may guard what suits only some arguments, as in `if count(in) == 2 { in[1] } ...`.
		if condition.node.Value.Number != 0 {
			return b.evaluate(s, e.Then)
		}
		return b.evaluate(s, e.Else)
	}
	options := []value{b.evaluate(s, e.Else), b.evaluate(s, e.Then)}
	if !condition.isList() && !condition.isBroken() {
		return b.pick(at, b.truth(at, condition.node), options, "this `if`")
	}
	return b.expand(at, append(options, condition), func(one []value) value {
		return b.pick(at, b.truth(at, one[2].node), one[:2], "this `if`")
	})
}

var logicOperators = []string{"==", "!=", "<", "<=", ">", ">=", "and", "or", "not"}

// truth gives 1 where n is not 0, and else 0.
func (b *builder) truth(at site, n *Node) *Node {
	if n.Kind == SameText || n.Kind == Apply && slices.Contains(logicOperators, n.Unit.Name) {
		return n
	}
	return b.operate(at, "!=", n, b.constant(at, 0).node)
}
