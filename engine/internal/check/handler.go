package check

import (
	"fmt"

	"burble/engine/internal/diag"
	"burble/engine/internal/music"
	"burble/engine/internal/program"
	"burble/engine/internal/syntax"
)

func (b *builder) handler(on *syntax.On) []Statement {
	index := b.commandIndex(on)
	s := b.top.inner(mode{handler: true, once: index == program.CommandStart})
	s.names = map[string]*binding{}
	for i, arg := range b.event.Commands[index].Args {
		name := on.Params[i].Name
		v := cellValue(b.source(s.at(name), Argument, i), arg)
		s.names[name.Text] = &binding{member: member{name: name, role: isArgument}, scope: s, done: true, value: v}
	}
	return b.statements(s, on.Body)
}

func (b *builder) watch(w *syntax.Watch) {
	if len(b.event.Whens)+len(b.event.Everys) == diag.MaxWatches {
		b.refuse(b.top.at(w), fmt.Sprintf("this event has more `when`s and `every`s than the limit of %d", diag.MaxWatches), "join those that run together")
	}
	steps := b.top.inner(mode{handler: true})
	if !w.Every {
		condition := b.scalar(b.top, w.Value, bare, "a condition")
		b.event.Whens = append(b.event.Whens, Watch{condition, b.statements(steps, w.Body)})
		return
	}
	if name, ok := w.Value.(*syntax.Name); ok && b.namesGrid(name.Text) {
		timed := Timed{Grid: b.grid(*name, music.EveryBar), Within: b.constant(b.top.at(name), program.Unlimited).node, Body: b.statements(steps, w.Body)}
		b.event.Everys = append(b.event.Everys, Watch{Body: []Statement{timed}})
		return
	}
	b.warnOfGrid(b.top, w.Value)
	// In `every random(1s, 3s)` each round draws the time until the next.
	var redraws []Statement
	period := b.scalar(b.top.inner(mode{redraws: &redraws}), w.Value, duration, "the period of `every`")
	if period != nil && period.Kind == Constant && period.Value.Number <= 0 {
		b.fail(b.top.at(w.Value), "the period of `every` must be above 0", "write a time such as 100ms")
	}
	b.event.Everys = append(b.event.Everys, Watch{period, append(redraws, b.statements(steps, w.Body)...)})
}

// namesGrid reports whether `every NAME` means the music's lines, and not a period of the patch's own.
func (b *builder) namesGrid(name string) bool {
	_, isGlobal := b.top.patch.layer.globals[name]
	return (name == "beat" || name == "bar") && !isGlobal && b.top.names[name] == nil
}

func (b *builder) statements(s *scope, body []syntax.Statement) (built []Statement) {
	for _, statement := range body {
		b.spend(s.at(statement), 1)
		switch step := statement.(type) {
		case *syntax.Assign:
			built = append(built, b.assign(s, step))
		case *syntax.If:
			condition := b.scalar(s, step.Condition, bare, "a condition")
			built = append(built, If{condition, b.statements(s, step.Then), b.statements(s, step.Else)})
		case *syntax.Play:
			b.notInBus(s.at(step), "play")
			built = append(built, b.play(s, step.Event)...)
		case *syntax.Emit:
			built = append(built, b.emit(s, step))
		case *syntax.Stop:
			b.notInBus(s.at(step), "stop")
			built = append(built, Stop{step.Now})
		case *syntax.Timed:
			built = append(built, b.timed(s, step))
		case *syntax.Goto:
			built = append(built, b.goTo(s, step))
		case *syntax.After:
			b.warnOfGrid(s, step.Time)
			b.finishes = true
			built = append(built, After{b.wait(s, step.Time, "the time of `after`"), b.statements(s, step.Body)})
		}
	}
	return built
}

// notInBus is for the steps that start or end instances, which a oneshot also waits for.
func (b *builder) notInBus(at site, word string) {
	if b.finishes = true; b.event.block.IsBus {
		b.fail(at, "a bus cannot `"+word+"`", "move this handler into an event")
	}
}

func (b *builder) wait(s *scope, e syntax.Expr, what string) *Node {
	seconds := b.scalar(s, e, duration, what)
	if seconds != nil && seconds.Kind == Constant && seconds.Value.Number < 0 {
		b.fail(s.at(e), what+" cannot be negative", "write a time such as 100ms")
	}
	return seconds
}

func (b *builder) assign(s *scope, a *syntax.Assign) Statement {
	at := s.at(a.Value)
	v := b.single(at, b.whole(s, a.Value), "`"+a.Name.Text+"`")
	assign := Assign{Value: v.node}
	if a.Over != nil {
		assign.Over = b.wait(s, a.Over, "the time of `over`")
	}
	target := b.assignable(s, a.Name)
	if target.isBroken() {
		return assign
	}
	assign.Cell = target.node.Index
	b.suits(at, v, b.event.Cells[assign.Cell], target)
	if target.holds == holdsText && a.Over != nil {
		b.fail(s.at(a.Over), "text cannot glide", "remove the `over`")
	}
	return assign
}

// assignable returns the cell that a name sets. Arguments are passed over, so that
// `on hit(force = 1) { force = force }` copies one into the var of the same name.
func (b *builder) assignable(s *scope, name syntax.Name) value {
	at, text := s.at(name), name.Text
	own := b.top.names[text]
	_, isGlobal := s.patch.layer.globals[text]
	switch {
	case own != nil && (own.role == isParam || own.role == isVar), own == nil && !isGlobal && b.event.builtinCell(text) >= 0:
		return b.lookup(b.top.at(name), text)
	case own != nil && own.role == isSignal:
		return b.fail(at, "`"+text+"` is a signal, so a handler cannot assign to it", "declare it with `var "+text+" = ...`")
	case own != nil:
		return b.fail(at, "`"+text+"` is a command, so a handler cannot assign to it", "declare a `var` with another name")
	case s.names[text] != nil:
		return b.fail(at, "`"+text+"` is an argument, so it cannot be assigned to", "declare `var "+text+" = 0` in the event to keep its value")
	case isGlobal:
		return b.fail(at, "`"+text+"` is a global param, which only the game can set", "use `emit` to ask the game, or a `var` of the event's own")
	case b.doubtful[text]:
		return broken
	}
	var cells []string
	for _, cell := range b.event.Cells[program.BuiltinCells:] {
		cells = append(cells, cell.Name)
	}
	hint := "declare it in the event: `var " + text + " = 0`"
	if nearest := diag.Nearest(text, append(cells, "gain")); nearest != "" {
		hint = "did you mean `" + nearest + "`? If not, " + hint
	}
	return b.fail(at, "`"+text+"` is not a var or a param", hint)
}

func (b *builder) emit(s *scope, e *syntax.Emit) Statement {
	emit := Emit{Name: e.Name.Text}
	for i, arg := range e.Args {
		if arg.Name.Text != "" {
			b.fail(s.at(arg.Name), "the arguments of `emit` have no names", "remove `"+arg.Name.Text+":`; the game gets them in order")
		}
		if i == program.MaxArguments {
			b.fail(s.at(arg.Value), fmt.Sprintf("`emit` takes at most %d arguments", program.MaxArguments), "send the rest in a second `emit`")
		}
		emit.Args = append(emit.Args, b.single(s.at(arg.Value), b.whole(s, arg.Value), "an argument of `emit`").node)
	}
	return emit
}
