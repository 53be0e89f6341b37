package check

import (
	"fmt"
	"slices"

	"burble/engine/internal/program"
	"burble/engine/internal/quantity"
	"burble/engine/internal/syntax"
)

const longestSetting = 3600 // seconds

var timeSpan = span{duration, 0, longestSetting, "write a time from 0 to 3600s"}

// param declares a param, and reports whether its type is known.
func (b *builder) param(p *syntax.Param) (program.Cell, bool) {
	cell := program.NewParam(p.Name.Text, oneLine(p.Doc), 0)
	if word, ok := p.Default.(*syntax.Name); ok && p.Choices != nil && b.top.find(word.Text) == nil {
		b.fail(b.top.at(word), "named choices are written in quotes", `write "stone" in ["stone", "mud"]`)
		return cell, false
	}
	initial := b.fixed(b.top, p.Default, "the default of a param")
	if initial.isBroken() {
		return cell, false
	}
	cell.Default, cell.Unit = initial.node.Value, initial.unit()
	if cell.Default.IsText {
		cell.Rise, cell.Fall = 0, 0
		for _, e := range []syntax.Expr{p.Low, p.Rise} {
			if e != nil {
				b.fail(b.top.at(e), "a text param has no range or smoothing", `list its choices instead: in ["stone", "mud"]`)
			}
		}
	}
	if p.Choices != nil {
		cell.Choices = b.choices(p, initial)
	}
	if p.Low != nil && !cell.Default.IsText {
		b.paramRange(p, initial, &cell)
	}
	if p.Rise != nil {
		cell.Smooth, cell.Rise = true, b.fixedNumber(b.top, p.Rise, timeSpan, "`smooth`")
		if cell.Fall = cell.Rise; p.Fall != nil {
			cell.Fall = b.fixedNumber(b.top, p.Fall, timeSpan, "`smooth`")
		}
	}
	return cell, true
}

func (b *builder) paramRange(p *syntax.Param, initial value, cell *program.Cell) {
	var ends [2]float64
	for i, e := range []syntax.Expr{p.Low, p.High} {
		end := b.need(b.top.at(e), b.fixed(b.top, e, "a range"), bare, "a range")
		if end.isBroken() {
			return
		}
		if _, ok := b.agree(b.top.at(e), initial, end, "this param"); !ok {
			return
		}
		if ends[i] = end.node.Value.Number; cell.Unit == quantity.None {
			cell.Unit, initial = end.unit(), end
		}
	}
	switch {
	case ends[0] > ends[1]:
		b.fail(b.top.at(p.Low), "this range runs backwards", "write the lower end first")
	case cell.Default.Number < ends[0] || cell.Default.Number > ends[1]:
		b.fail(b.top.at(p.Default), "the default of `"+cell.Name+"` is outside its range", "change the default, or widen the range")
	default:
		cell.Min, cell.Max = ends[0], ends[1]
	}
}

func (b *builder) choices(p *syntax.Param, initial value) (choices []string) {
	at := b.top.at(p.Choices)
	list := b.whole(b.top, p.Choices)
	b.spend(at, list.count*list.count/64)
	for _, item := range list.items {
		if !item.isConstant() || item.holds != holdsText || initial.holds != holdsText {
			b.fail(at, "named choices and their default must be text", `write "stone" in ["stone", "mud"], or a range of numbers: 1 in 1..3`)
			return nil
		}
		if slices.Contains(choices, item.node.Value.Text) {
			b.fail(at, fmt.Sprintf("%q is a choice twice", item.node.Value.Text), "remove one of them")
			return nil
		}
		choices = append(choices, item.node.Value.Text)
	}
	b.allowed(b.top.at(p.Default), choices, initial)
	return choices
}

func (b *builder) command(on *syntax.On) program.Command {
	command := program.Command{Name: on.Name.Text, Doc: oneLine(on.Doc)}
	if builtinCommand(command.Name) >= 0 && len(on.Params) > 0 {
		b.fail(b.top.at(on.Params[0].Name), "`"+command.Name+"` takes no arguments", "declare a `param` for what the game should set")
	}
	for i, formal := range on.Params {
		if i == program.MaxArguments {
			b.fail(b.top.at(formal.Name), fmt.Sprintf("a command has at most %d arguments", program.MaxArguments), "make some of them params")
		}
		for _, earlier := range on.Params[:min(i, program.MaxArguments)] {
			if earlier.Name.Text == formal.Name.Text {
				duplicate(&b.problems, formal.Name, earlier.Name.Pos)
			}
		}
		arg := newVar(formal.Name.Text, "")
		arg.Required = true
		if formal.Default != nil {
			if v := b.fixed(b.top, formal.Default, "the default of an argument"); !v.isBroken() {
				arg.Required, arg.Default, arg.Unit = false, v.node.Value, v.unit()
			}
		}
		command.Args = append(command.Args, arg)
	}
	return command
}

func (c *checker) declareGlobals(l *layer) {
	var first []*syntax.Param
	for p, decl := range declarations[*syntax.Param](l) {
		if i, taken := l.globals[decl.Name.Text]; taken {
			duplicate(&c.problems, decl.Name, first[i].Name.Pos)
			continue
		}
		l.globals[decl.Name.Text], first = len(first), append(first, decl)
		c.globalPatches = append(c.globalPatches, p)
	}
	c.project.Globals = make(program.Cells, len(first))
	for i, decl := range first {
		known := false
		c.build(scratchEntity(c.globalPatches[i]), func(b *builder) { c.project.Globals[i], known = b.param(decl) })
		if !known {
			c.globalPatches[i] = nil
		}
	}
}

// suits checks that v can be stored in a cell, whose type is that of target.
func (b *builder) suits(at site, v value, cell program.Cell, target value) value {
	what := "`" + cell.Name + "`"
	switch {
	case v.isBroken():
	case target.holds != holdsText:
		return b.need(at, v, target.dimension, what)
	case v.holds == holdsNumber:
		return b.fail(at, fmt.Sprintf("%s must be text, not %s", what, v), "write it in double quotes")
	case !b.allowed(at, cell.Choices, v):
		return broken
	}
	return v
}
