package check

import (
	"fmt"
	"slices"
	"strings"

	"burble/engine/internal/diag"
	"burble/engine/internal/syntax"
	"burble/engine/internal/unit"
)

// signature is the parameters of a unit, a def or a built-in function.
type signature struct {
	name   string
	params []parameter
}

type parameter struct {
	name     string
	optional bool
}

func (s signature) String() string {
	names := s.names()
	for i, p := range s.params {
		if p.optional {
			names[i] += ": ..."
		}
	}
	return s.name + "(" + strings.Join(names, ", ") + ")"
}

func (s signature) names() []string {
	names := make([]string, len(s.params))
	for i, p := range s.params {
		names[i] = p.name
	}
	return names
}

// argument is what a call gives for one parameter. One that was left out has no scope.
type argument struct {
	value
	site site
}

func (a argument) given() bool { return a.site.scope != nil }

func isFunction(l *layer, name string) bool {
	return find(l, defsOf, name) != nil || functionNamed(name) != nil || unit.Lookup(name) != nil
}

func (b *builder) call(s *scope, e *syntax.Call) value {
	written := make([]argument, len(e.Args))
	for i, arg := range e.Args {
		written[i] = argument{b.evaluate(s, arg.Value), s.at(arg.Value)}
	}
	before := len(b.problems)
	v := b.dispatch(site{s, e.Name.Pos}, e, written)
	if e.DecimalComma && len(b.problems) > before {
		b.problems[before].Hint = "if that is a decimal comma, write a point instead: 0.5, not 0,5"
	}
	return v
}

func (b *builder) dispatch(at site, e *syntax.Call, written []argument) value {
	name := e.Name.Text
	if d := find(at.patch.layer, defsOf, name); d != nil {
		if args, ok := b.match(at, d.signature(), e.Args, written); ok {
			return b.callDef(at, d, args)
		}
	} else if b.doubtful[name] && !at.patch.layer.builtin {
		return broken
	} else if f := functionNamed(name); f != nil {
		if args, ok := b.match(at, signature{name, f.params}, e.Args, written); ok {
			return b.callFunction(at, name, args)
		}
	} else if u := unit.Lookup(name); u != nil {
		if args, ok := b.match(at, unitSignature(u), e.Args, written); ok {
			return b.callUnit(at, u, args)
		}
	} else {
		return b.unknown(at, "unit", name, func() string { return functionHint(at, name) })
	}
	return broken
}

func functionHint(at site, name string) string {
	layer := at.patch.layer
	if at.find(name) != nil {
		return "`" + name + "` is a value, so it takes no arguments; to multiply, write `*`"
	}
	if find(layer, eventsOf, name) != nil {
		return "it is an event; a handler starts it with `play " + name + "()`"
	}
	candidates := append(visible(layer, defsOf), unit.Names()...)
	for _, f := range Functions {
		candidates = append(candidates, f.Name)
	}
	return diag.Suggest(name, candidates, "docs/units.md lists the units; `def` makes your own")
}

// match puts a call's arguments in the order of the parameters.
func (b *builder) match(at site, sig signature, args []syntax.Arg, written []argument) ([]argument, bool) {
	b.spend(at, len(sig.params)*(1+len(args)/16))
	matched, ok, named := make([]argument, len(sig.params)), true, false
	refuse := func(where site, message, hint string) {
		b.fail(where, message, hint)
		ok = false
	}
	for i, arg := range args {
		where, name := written[i].site, arg.Name.Text
		if name != "" {
			where.pos, named = arg.Name.Pos, true
			slot := slices.IndexFunc(sig.params, func(p parameter) bool { return p.name == name })
			if slot < 0 {
				refuse(where, fmt.Sprintf("`%s` has no argument `%s`", sig.name, name), diag.Suggest(name, sig.names(), "write "+sig.String()))
			} else if matched[slot].given() {
				refuse(where, fmt.Sprintf("`%s` of `%s` is given twice", name, sig.name), "write "+sig.String())
			} else {
				matched[slot] = written[i]
			}
			continue
		}
		if named {
			refuse(where, "an argument with no name cannot follow a named one", "write "+sig.String())
			break
		}
		if i >= len(matched) {
			refuse(where, fmt.Sprintf("too many arguments for `%s`", sig.name), "write "+sig.String()+"; a value before the dot is the first argument")
			break
		}
		matched[i] = written[i]
	}
	for i, p := range sig.params {
		if ok && !p.optional && !matched[i].given() {
			refuse(at, fmt.Sprintf("`%s` needs its `%s`", sig.name, p.name), "write "+sig.String())
		}
	}
	return matched, ok
}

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
