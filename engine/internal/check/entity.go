package check

import (
	"fmt"
	"slices"

	"burble/engine/internal/diag"
	"burble/engine/internal/program"
	"burble/engine/internal/syntax"
)

// entity is an event or a bus while it is being checked.
type entity struct {
	*Event
	block       *syntax.Block
	patch       *patch
	members     []member // the names it declares, in order
	brokenCells map[int]bool
	played      bool
	tied        bool // it names another event, a bus or a file
	outline     outline
	adaptation
}

var instanceCells, busCells = program.InstanceCells(), program.BusCells()

func newEntity(p *patch, block *syntax.Block) *entity {
	e := &entity{block: block, patch: p, Event: &Event{Pos: block.Name.Pos}}
	e.Declaration = program.Declaration{
		Name: block.Name.Text, Doc: oneLine(block.Doc), File: p.path, Library: p.layer.builtin,
		Cells:    slices.Clone(instanceCells),
		Commands: []program.Command{program.CommandStart: {Name: "start"}, program.CommandStop: {Name: "stop"}},
		Bus:      program.InheritBus, Limit: program.DefaultLimit, Doppler: 1,
	}
	if block.IsBus {
		copy(e.Cells, busCells)
	}
	return e
}

// scratchEntity stands in for an event where an expression belongs to none.
func scratchEntity(p *patch) *entity { return newEntity(p, &syntax.Block{}) }

func (e *entity) builtinCell(name string) int { return e.Cells[:program.BuiltinCells].Param(name) }

// argumentOf returns the command that has an argument of this name, or "".
func (e *entity) argumentOf(name string) string {
	for _, command := range e.Commands {
		if slices.ContainsFunc(command.Args, func(arg program.Cell) bool { return arg.Name == name }) {
			return command.Name
		}
	}
	return ""
}

// listMembers gives each param, var and command its index. It returns the statements that are
// not repeats of an earlier name.
func (c *checker) listMembers(e *entity) (kept []syntax.Statement) {
	seen := map[string]diag.Pos{}
	e.members, kept = make([]member, 0, len(e.block.Body)), e.block.Body[:0]
	isNew := func(name syntax.Name, key string) bool {
		first, taken := seen[key]
		if taken {
			duplicate(&c.problems, name, first)
		} else {
			seen[key] = name.Pos
		}
		return !taken
	}
	for _, statement := range e.block.Body {
		var m member
		switch s := statement.(type) {
		case *syntax.Assign:
			m = member{name: s.Name, expr: s.Value}
		case *syntax.Param:
			m = member{name: s.Name, role: isParam, index: len(e.Cells)}
			e.Cells = append(e.Cells, program.NewParam(s.Name.Text, "", 0))
		case *syntax.Var:
			m = member{name: s.Name, role: isVar, index: len(e.Cells), expr: s.Value}
			e.Cells = append(e.Cells, newVar(s.Name.Text, s.Doc))
		case *syntax.On:
			if builtinCommand(s.Name.Text) < 0 {
				m = member{name: s.Name, role: isCommand, index: len(e.Commands)}
				e.Commands = append(e.Commands, program.Command{Name: s.Name.Text})
			} else if !isNew(s.Name, "on "+s.Name.Text) {
				continue
			}
		}
		if m.name.Text != "" {
			if !isNew(m.name, m.name.Text) {
				continue
			}
			e.members = append(e.members, m)
		}
		kept = append(kept, statement)
	}
	return kept
}

func builtinCommand(name string) int { return slices.Index([]string{"start", "stop"}, name) }

func (b *builder) commandIndex(on *syntax.On) int {
	if i := builtinCommand(on.Name.Text); i >= 0 {
		return i
	}
	return b.top.names[on.Name.Text].index
}

// declare works out all that other events may need to know of one: its params, commands and settings.
func (c *checker) declare(e *entity) {
	e.block.Body = c.listMembers(e)
	c.declarePiece(e)
	c.build(e, func(b *builder) {
		e.Ducks, e.brokenCells = nil, map[int]bool{}
		seen := map[string]diag.Pos{}
		for _, statement := range e.block.Body {
			switch s := statement.(type) {
			case *syntax.Param:
				i := b.top.names[s.Name.Text].index
				cell, ok := b.param(s)
				if e.Cells[i] = cell; !ok {
					e.brokenCells[i] = true
				}
			case *syntax.On:
				e.Commands[b.commandIndex(s)] = b.command(s)
			case *syntax.Setting:
				b.setting(s, seen)
			}
		}
		clear(seen)
		b.eachOverride(func(s *syntax.Setting) { b.setting(s, seen) })
	})
}

// define builds an event's signals and handlers.
func (c *checker) define(e *entity) {
	c.build(e, func(b *builder) {
		e.Sends, e.Whens, e.Everys, e.Handlers = nil, nil, nil, make([][]Statement, len(e.Commands))
		for i := range e.members {
			b.whole(b.top, &e.members[i].name)
		}
		e.Out = b.out()
		if e.Piece != nil {
			b.definePiece()
		}
		for _, statement := range e.block.Body {
			switch s := statement.(type) {
			case *syntax.On:
				e.Handlers[b.commandIndex(s)] = b.handler(s)
			case *syntax.Watch:
				b.watch(s)
			case *syntax.Setting:
				b.sendOf(s)
			}
		}
		b.eachOverride(b.sendOf)
		if b.problems.Err() == nil && len(b.doubtful) == 0 && c.problems.Err() == nil {
			b.warn()
		}
	})
}

func (b *builder) sendOf(s *syntax.Setting) {
	if s.Clauses[0].Word.Text == "send" {
		b.send(s.Clauses[0])
	}
}

func (b *builder) out() (channels []*Node) {
	var out value
	if named := b.top.names["out"]; named != nil {
		at := b.top.at(named.name)
		if named.expr != nil {
			at = b.top.at(named.expr)
		}
		out = b.channels(at, b.whole(b.top, &named.name))
	} else if b.event.block.IsBus {
		out = b.busInput(b.top.at(b.event.block))
	}
	if b.event.Ports > 0 {
		out = b.withTracks(out, b.top.names["out"] != nil)
	}
	if out.isBroken() {
		return nil
	}
	for _, channel := range out.asList() {
		channels = append(channels, channel.node)
	}
	return channels
}

// channels checks that an `out` is mono or stereo.
func (b *builder) channels(at site, out value) value {
	out = b.need(at, out, plain, "`out`")
	if len(out.items) <= 2 && out.count == len(out.items) {
		return out
	}
	what := out.String()
	if out.count != len(out.items) {
		what = "a list of lists"
	}
	return b.fail(at, "`out` must be mono or stereo, not "+what, "add the items up with .sum(); stereo is a list of two")
}

func (b *builder) warn() {
	e := b.event
	if gain := b.top.names["gain"]; gain != nil && gain.role != isCommand && !gain.used {
		b.problems.Warn(gain.name.Pos, "this hides the built-in `gain`, and nothing reads it, so it does not change the level",
			"multiply `out` by it, or remove it and set the built-in one: `on start { gain = -6dB }`")
		return
	}
	signal := slices.IndexFunc(e.members, func(m member) bool { return m.role == isSignal })
	handles := slices.ContainsFunc(e.block.Body, func(s syntax.Statement) bool {
		_, isOn := s.(*syntax.On)
		_, isWatch := s.(*syntax.Watch)
		return isOn || isWatch
	})
	switch {
	case signal >= 0 && b.top.names["out"] == nil && !handles && len(e.Sends) == 0 && e.Piece == nil:
		b.problems.Warn(e.Pos, fmt.Sprintf("`%s` has signals but no `out`, so they are never heard", e.Name),
			"name the one to be heard `out`")
	case e.Oneshot && !b.finishes && e.Piece == nil && len(e.Out) > 0:
		b.problems.Warn(e.Pos, fmt.Sprintf("the oneshot `%s` has nothing to finish, so it ends at once", e.Name),
			"give it an envelope, as in `* decay(start, 200ms)`, or remove `oneshot`")
	case len(e.Out) > 0 && e.Piece == nil && !e.block.IsBus && b.sources[source{Gate, 0}] == nil && b.soundsAfterStop():
		b.problems.Warn(e.Pos, fmt.Sprintf("`%s` does not read `gate`, so a stop fades it in 5 ms and what follows is not heard", e.Name),
			"let it ring out, as in `* adsr(gate, 0s, 0s, 1, 500ms)`, or `play` the last sound from `on stop`")
	}
}

// soundsAfterStop reports whether a patch triggers something at the stop, or glides from there.
func (b *builder) soundsAfterStop() bool {
	glides := func(s Statement) bool { a, ok := s.(Assign); return ok && a.Over != nil }
	return b.sources[source{Trigger, program.CommandStop}] != nil || slices.ContainsFunc(b.event.Handlers[program.CommandStop], glides)
}
