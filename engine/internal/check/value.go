package check

import (
	"fmt"

	"burble/engine/internal/diag"
	"burble/engine/internal/program"
	"burble/engine/internal/quantity"
)

// value is what an expression gives: a node or a list. The zero value is broken: an error has been
// reported for it, and whatever uses it is broken too, in silence.
type value struct {
	node  *Node
	items []value
	count int // of items, with those of the lists inside

	holds     content
	dimension dimension
	written   quantity.Unit // of a literal or a cell, until something is computed from it
	from      *blame
}

type content uint8

const (
	holdsNumber content = iota
	holdsText
	holdsEither // a command's argument with no default
)

var broken value

func (v value) isBroken() bool   { return v.node == nil && v.items == nil }
func (v value) isList() bool     { return v.items != nil }
func (v value) isConstant() bool { return v.node != nil && v.node.Kind == Constant }

// asList returns the items of a list. A single value counts as a list of one.
func (v value) asList() []value {
	if v.isList() {
		return v.items
	}
	return []value{v}
}

func number(node *Node, d dimension) value { return value{node: node, dimension: d} }

// cellValue gives a node the type of the cell that it reads.
func cellValue(node *Node, cell program.Cell) value {
	v := value{node: node, dimension: dimensionOf(cell.Unit), written: cell.Unit}
	if cell.Required {
		v.holds = holdsEither
	} else if cell.Default.IsText {
		v.holds = holdsText
	}
	return v
}

// unit returns the unit to declare for a cell that starts with this value.
func (v value) unit() quantity.Unit {
	if v.written != quantity.None {
		return v.written
	}
	return v.dimension.unit()
}

func (v value) String() string {
	switch {
	case v.isList():
		return fmt.Sprintf("a list of %d", len(v.items))
	case v.holds == holdsText:
		return "text"
	case v.written == quantity.Decibels:
		return "a gain in dB"
	case v.written == quantity.Semitones:
		return "an interval in st"
	case v.written == quantity.Percent:
		return "a percentage"
	}
	return v.dimension.String()
}

func (b *builder) list(at site, items []value) value {
	list := value{items: items}
	for _, item := range items {
		if item.isBroken() {
			return broken
		}
		list.count += 1 + item.count
	}
	if list.count > diag.MaxList {
		return b.fail(at, fmt.Sprintf("this list is longer than the limit of %d items", diag.MaxList), "use fewer, or add some up with sum()")
	}
	return list
}

// expand calls single with one item of each list at a time, at any depth, and lists the results.
// An argument that is not a list goes to every call.
func (b *builder) expand(at site, args []value, single func([]value) value) value {
	b.spend(at, len(args))
	length := 0
	for _, arg := range args {
		switch {
		case arg.isBroken():
			return broken
		case arg.isList() && length > 0 && len(arg.items) != length:
			return b.fail(at, fmt.Sprintf("a list of %d meets a list of %d", length, len(arg.items)),
				"make them the same length, or add one up first with .sum()")
		case arg.isList():
			length = len(arg.items)
		}
	}
	if length == 0 {
		return single(args)
	}
	results, picked := make([]value, length), make([]value, len(args))
	for i := range results {
		for j, arg := range args {
			if picked[j] = arg; arg.isList() {
				picked[j] = arg.items[i]
			}
		}
		if results[i] = b.expand(at, picked, single); results[i].isBroken() {
			return broken
		}
	}
	return b.list(at, results)
}

// each maps the single values in v.
func (b *builder) each(at site, v value, change func(value) value) value {
	return b.expand(at, []value{v}, func(one []value) value { return change(one[0]) })
}

// need checks that every item of v is a number that fits want. what names the place in messages.
func (b *builder) need(at site, v value, want dimension, what string) value {
	if v.isList() {
		return b.each(at, v, func(one value) value { return b.need(at, one, want, what) })
	}
	if v.isBroken() || v.holds != holdsText && v.dimension&want != 0 {
		return v
	}
	hint := want.example()
	if v.holds == holdsText {
		hint = `write a number without quotes; to act on text, compare it: name == "stone"`
	} else if want == frequency && v.written == quantity.Semitones {
		hint = "an interval is a ratio, so multiply a pitch by it: 440Hz * 7st"
	}
	return b.mismatch(at, v, fmt.Sprintf("%s must be %s, not %s", what, want, v), hint)
}

// single checks that v is not a list.
func (b *builder) single(at site, v value, what string) value {
	if v.isList() {
		return b.fail(at, fmt.Sprintf("%s must be a single value, not %s", what, v), "pick an item, as in list[0], or add them up with .sum()")
	}
	return v
}

// agree returns the dimension that two numbers share.
func (b *builder) agree(at site, x, y value, what string) (dimension, bool) {
	if shared := x.dimension & y.dimension; shared != 0 {
		return shared, true
	}
	hint := "give both the same kind of unit"
	if x.written == quantity.Semitones || y.written == quantity.Semitones {
		hint = "an interval is a ratio, so multiply by it: 440Hz * 7st"
	} else if x.dimension == plain || y.dimension == plain {
		hint += ", or multiply to scale one by the other"
	}
	culprit := x
	if x.from == nil {
		culprit = y
	}
	b.mismatch(at, culprit, fmt.Sprintf("%s cannot mix %s with %s", what, x, y), hint)
	return 0, false
}
