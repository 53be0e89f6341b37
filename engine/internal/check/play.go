package check

import (
	"slices"

	"burble/engine/internal/diag"
	"burble/engine/internal/syntax"
)

const playHint = "write `play tap(force: 1)`, `play shuffle([a, b])`, `play choose([a, b])` or `play [a, b][index]`"

// play builds what follows the word `play`: an event, or a choice among several.
func (b *builder) play(s *scope, e syntax.Expr) []Statement {
	switch e := e.(type) {
	case *syntax.Name:
		return b.playEvent(s, *e, nil)
	case *syntax.Index:
		if options, ok := e.List.(*syntax.List); ok {
			return b.playOneOf(s, options, b.scalar(s, e.Index, plain, "an index"))
		}
	case *syntax.Call:
		name := e.Name.Text
		if name != "shuffle" && name != "choose" || len(e.Args) == 0 {
			return b.playEvent(s, e.Name, e.Args)
		}
		if options, ok := e.Args[0].Value.(*syntax.List); ok {
			return b.playOneOf(s, options, b.playIndex(s, e, len(options.Items)))
		}
		if find(s.patch.layer, eventsOf, name) != nil {
			return b.playEvent(s, e.Name, e.Args)
		}
	}
	b.fail(s.at(e), "`play` needs an event", playHint)
	return nil
}

func (b *builder) playIndex(s *scope, e *syntax.Call, count int) *Node {
	at, name := s.at(e.Name), e.Name.Text
	written := []argument{{site: at}}
	for _, arg := range e.Args[1:] {
		written = append(written, argument{b.whole(s, arg.Value), s.at(arg.Value)})
	}
	args, ok := b.match(at, signature{name, functionNamed(name).params}, e.Args, written)
	if !ok || count == 0 {
		return nil
	}
	return b.drawIndex(at, name, count, args)
}

func (b *builder) playOneOf(s *scope, options *syntax.List, index *Node) []Statement {
	if len(options.Items) == 0 {
		b.fail(s.at(options), "this list is empty", playHint)
	}
	choice := Switch{Index: index}
	for _, option := range options.Items {
		b.spend(s.at(option), 1)
		choice.Cases = append(choice.Cases, b.play(s, option))
	}
	return []Statement{choice}
}

// playEvent starts one child, or one for each item if the arguments are lists.
func (b *builder) playEvent(s *scope, name syntax.Name, args []syntax.Arg) (plays []Statement) {
	at, layer := s.at(name), s.patch.layer
	child := find(layer, eventsOf, name.Text)
	if child == nil {
		b.unknown(at, "event", name.Text, func() string {
			if isFunction(layer, name.Text) {
				return "it is a unit, and `play` starts events: wrap it in one, as in `event hit { oneshot; out = ... }`"
			}
			return diag.Suggest(name.Text, visible(layer, eventsOf), "declare it: `event "+name.Text+" { ... }`")
		})
	}
	cells, values := make([]int, len(args)), make([]value, len(args))
	for i, arg := range args {
		if v := b.whole(s, arg.Value); child != nil {
			cells[i], values[i] = b.startingParam(s, child, arg, v, cells[:i])
		}
	}
	if child == nil {
		return nil
	}
	child.played, b.event.tied = true, true
	b.expand(at, values, func(values []value) value {
		play := Play{Event: child.Event, Cells: cells}
		for _, v := range values {
			play.Values = append(play.Values, v.node)
		}
		plays = append(plays, play)
		return b.constant(at, 0)
	})
	return plays
}

func (b *builder) startingParam(s *scope, child *entity, arg syntax.Arg, v value, given []int) (int, value) {
	at := s.at(arg.Value)
	if arg.Name.Text == "" {
		example := paramNames(child.Cells[len(instanceCells):])
		return -1, b.fail(at, "the params of `play` need their names", "write `play "+child.Name+"("+append(example, "gain")[0]+": ...)`")
	}
	b.spend(at, len(given)/16)
	i := b.paramOf(child, s.at(arg.Name), arg.Name.Text)
	if i < 0 {
		return i, broken
	}
	if slices.Contains(given, i) {
		return i, b.fail(s.at(arg.Name), "`"+arg.Name.Text+"` is given twice", "remove one of them")
	}
	cell := child.Cells[i]
	return i, b.each(at, v, func(one value) value { return b.suits(at, one, cell, cellValue(nil, cell)) })
}

// paramOf returns the cell of another event's or bus's param, or -1 after an error.
func (b *builder) paramOf(e *entity, at site, name string) int {
	b.spend(at, len(e.Cells)/16)
	i := e.Cells.Param(name)
	if i < 0 && !b.doubtful[name] {
		b.fail(at, "`"+e.Name+"` has no param `"+name+"`",
			diag.Suggest(name, paramNames(e.Cells), "declare it there: `param "+name+" = 0`"))
	}
	if e.brokenCells[i] {
		return -1
	}
	return i
}
