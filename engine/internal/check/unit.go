package check

import (
	"fmt"
	"slices"

	"burble/engine/internal/unit"
)

func unitSignature(u *unit.Unit) signature {
	sig := signature{u.Name, make([]parameter, len(u.Inputs))}
	for i, input := range u.Inputs {
		sig.params[i] = parameter{input.Name, input.Optional}
	}
	return sig
}

func inputName(u *unit.Unit, i int) string { return "`" + u.Inputs[i].Name + "` of `" + u.Name + "`" }

func (b *builder) callUnit(at site, u *unit.Unit, args []argument) value {
	if at.handler && u.Eval == nil {
		name := u.Name
		if call := at.builtinCall(); call != nil {
			at, name = call.site, call.def.Name.Text
		}
		return b.fail(at, "`"+name+"` runs over time, so a handler or a var cannot call it",
			"name it as a signal in the event, as in `level = "+name+"(...)`, and use that name here")
	}
	b.finishes = b.finishes || u.Envelope
	for i, input := range u.Inputs {
		if args[i].given() {
			args[i].value = b.unitInput(u, i, args[i])
		} else {
			args[i] = argument{b.constant(at, input.Default), at}
		}
	}
	inputs, slots := b.lineUp(u, args)
	return b.expand(at, inputs, func(inputs []value) value {
		return b.applyUnit(at, u, args, inputs, slots)
	})
}

// unitInput checks one argument on its own, so that each can have its error.
func (b *builder) unitInput(u *unit.Unit, i int, arg argument) value {
	input := u.Inputs[i]
	if input.Kind == unit.File {
		b.finishes = true
		return b.each(arg.site, arg.value, func(name value) value { return b.file(arg.site, name) })
	}
	want := expectedBy(input.Kind)
	if arg.isList() || arg.holds == holdsText || arg.dimension&want == 0 {
		arg.value = b.need(arg.site, arg.value, want, inputName(u, i))
	}
	if input.List && arg.node != nil {
		return b.fail(arg.site, inputName(u, i)+" must be a list", "write its items in square brackets: [1, 2, 3]")
	}
	if !input.Constant {
		return arg.value
	}
	return b.each(arg.site, arg.value, func(one value) value {
		if !one.isConstant() {
			return b.fail(arg.site, inputName(u, i)+" must be a constant", "write a plain value, with no params, signals or beats in it")
		}
		return one
	})
}

// lineUp sets the items of list inputs in line with the other arguments, and says which input each is for.
func (b *builder) lineUp(u *unit.Unit, args []argument) (inputs []value, slots []int) {
	first := -1
	inputs, slots = make([]value, 0, len(args)), make([]int, 0, len(args))
	for i, input := range u.Inputs {
		if !input.List || !args[i].isList() {
			continue
		}
		if first < 0 {
			first = i
		} else if len(args[i].items) != len(args[first].items) {
			args[i].value = b.fail(args[i].site,
				fmt.Sprintf("%s is %s, but `%s` is %s", inputName(u, i), args[i].value, u.Inputs[first].Name, args[first].value),
				"make them the same length")
		}
	}
	for i, input := range u.Inputs {
		items := []value{args[i].value}
		if input.List && args[i].isList() {
			items = args[i].items
		} else if input.List && first >= 0 {
			items = slices.Repeat(items, len(args[first].items))
		}
		for _, item := range items {
			inputs, slots = append(inputs, item), append(slots, i)
		}
	}
	return inputs, slots
}

// applyUnit makes one call of a unit, on single values.
func (b *builder) applyUnit(at site, u *unit.Unit, args []argument, inputs []value, slots []int) value {
	nodes, channels := make([]*Node, len(inputs)), u.Channels
	same, other := value{dimension: bare}, value{dimension: bare}
	for i, input := range inputs {
		nodes[i] = input.node
		group := &same
		switch u.Inputs[slots[i]].Kind {
		case unit.Other:
			group = &other
			fallthrough
		case unit.Same:
			if group.dimension&input.dimension == 0 {
				b.agree(args[slots[i]].site, *group, input, "`"+u.Name+"`")
				return broken
			}
			if input.dimension != bare {
				group.dimension, group.from = group.dimension&input.dimension, input.from
			}
		case unit.File:
			if u.PerFileChannel && input.node.Bank.Channels == 2 {
				channels = 2
			}
		}
	}
	result := value{dimension: bare}
	switch u.Result {
	case unit.Frequency, unit.Time:
		result.dimension = expectedBy(u.Result)
	case unit.Same:
		result = same
	case unit.Other:
		result = other
	}
	if result.node = b.apply(at, u, nodes); channels == 0 {
		return result
	}
	items := slices.Repeat([]value{result}, channels)
	for i := range items {
		items[i].node = b.node(at, Channel, result.node)
		items[i].node.Index = i
	}
	return b.list(at, items)
}
