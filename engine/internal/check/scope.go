package check

import (
	"math"
	"slices"
	"strings"

	"burble/engine/internal/diag"
	"burble/engine/internal/program"
	"burble/engine/internal/quantity"
	"burble/engine/internal/syntax"
)

// scope is the names that an expression sees, and the way in which it runs.
type scope struct {
	names map[string]*binding
	outer *scope
	patch *patch
	call  *call // the expansion of the def that this is the body of
	mode
}

// mode says when an expression is computed. A def's body takes its caller's.
type mode struct {
	handler bool         // each time a statement runs, not as a signal
	once    bool         // that statement runs once in the instance's life
	redraws *[]Statement // collects the random draws in the period of an `every`
}

func (s *scope) at(e syntax.Expr) site { return site{s, e.Position()} }

func (s *scope) inner(m mode) *scope { return &scope{outer: s, patch: s.patch, mode: m} }

// builtinCall returns the user's call that led here, if this is inside a built-in def.
func (s *scope) builtinCall() *call {
	if s.call == nil {
		return nil
	}
	return s.call.builtin
}

func (s *scope) find(name string) *binding {
	for ; s != nil; s = s.outer {
		if found := s.names[name]; found != nil {
			return found
		}
	}
	return nil
}

type role uint8

const (
	isSignal role = iota
	isParam
	isVar
	isCommand
	isArgument
	isMix
)

// member is a name that an event or a def declares.
type member struct {
	name  syntax.Name
	role  role
	index int         // of its cell or command
	expr  syntax.Expr // of a signal, or the first value of a var
}

// binding is a name with its value, which is worked out when it is first read.
type binding struct {
	member
	scope *scope

	started, done bool
	used          bool // an expression reads it
	value         value
	standIn       value // for the value, where a signal reads itself
}

func (b *builder) eventScope() *scope {
	s := &scope{names: make(map[string]*binding, len(b.event.members)), patch: b.event.patch}
	own := make([]binding, len(b.event.members))
	for i := range own {
		own[i].member, own[i].scope = b.event.members[i], s
		s.names[own[i].name.Text] = &own[i]
	}
	return s
}

func (b *builder) read(n *binding) value {
	at := site{n.scope, n.name.Pos}
	switch {
	case n.done:
		return n.value
	case n.started && n.role == isVar:
		return b.fail(at, "the first value of `"+n.name.Text+"` depends on itself", "start it from a constant, and assign to it in a handler")
	case n.started:
		return b.standIn(n)
	}
	n.started = true
	switch n.role {
	case isSignal:
		n.value = b.evaluate(n.scope, n.expr)
		n.label()
		b.closeLoop(n)
	case isMix:
		n.value = b.mixTracks()
		b.closeLoop(n)
	case isCommand:
		n.value = number(b.source(at, Trigger, n.index), bare)
	case isVar:
		n.value = b.initialise(n)
	case isParam:
		if !b.event.brokenCells[n.index] {
			n.value = cellValue(b.source(at, Cell, n.index), b.event.Cells[n.index])
		}
	}
	n.done = true
	return n.value
}

// initialise gives a var its type and its first value.
func (b *builder) initialise(n *binding) value {
	at := n.scope.at(n.expr)
	first := b.single(at, b.evaluate(n.scope.inner(mode{handler: true, once: true}), n.expr), "a var")
	if first.isBroken() {
		return broken
	}
	cell := &b.event.Cells[n.index]
	cell.Unit, cell.Default = first.unit(), program.Value{IsText: first.holds == holdsText}
	if first.isConstant() {
		cell.Default = first.node.Value
	} else {
		b.event.Init = append(b.event.Init, Assign{Cell: n.index, Value: first.node})
	}
	v := cellValue(b.source(at, Cell, n.index), *cell)
	if first.written == quantity.None {
		v.dimension, v.written = first.dimension, quantity.None
	}
	return v
}

var builtinNames = []string{"start", "stop", "gate", "age", "distance", "input", "pi", "true", "false"}

// lookup finds a value: in the scope, then among the project's globals, then the built-in ones.
func (b *builder) lookup(at site, name string) value {
	if found := at.find(name); found != nil {
		found.used = found.used || at.pos != found.name.Pos
		return b.read(found)
	}
	if i, ok := at.patch.layer.globals[name]; ok {
		if b.globalPatches[i] == nil {
			return broken
		}
		return cellValue(b.source(at, Global, i), b.project.Globals[i])
	}
	if i := b.event.builtinCell(name); i >= 0 {
		return number(b.source(at, Cell, i), bare)
	}
	switch name {
	case "start":
		b.finishes = true // it may strike a resonator
		return number(b.source(at, Trigger, program.CommandStart), bare)
	case "stop":
		return number(b.source(at, Trigger, program.CommandStop), bare)
	case "gate":
		return number(b.source(at, Gate, 0), bare)
	case "age":
		b.finishes = true
		return number(b.source(at, Age, 0), bare)
	case "pi":
		return b.constant(at, math.Pi)
	case "true":
		return b.constant(at, 1)
	case "false":
		return b.constant(at, 0)
	case "distance":
		if !b.event.block.IsBus {
			return number(b.source(at, Distance, 0), bare)
		}
	case "input":
		if b.event.block.IsBus || b.trying != nil {
			return b.busInput(at)
		}
		if b.event.Ports > 0 {
			return b.trackMix()
		}
	}
	if slices.Contains(musicNames, name) {
		return b.reading(at, name)
	}
	if key, ok := quantity.Note(name); ok {
		note := b.constant(at, quantity.KeyHertz(float64(key)))
		note.dimension, note.written = frequency, quantity.Hertz
		return note
	}
	return b.unknown(at, "name", name, func() string { return b.nameHint(at, name) })
}

func (b *builder) busInput(at site) value {
	return b.list(at, []value{number(b.source(at, Input, 0), bare), number(b.source(at, Input, 1), bare)})
}

func (b *builder) nameHint(at site, name string) string {
	layer := at.patch.layer
	note := strings.ToUpper(name[:1]) + strings.ToLower(name[1:])
	_, isNote := quantity.Note(note)
	switch {
	case name == "input":
		return "only a bus has an `input`, and an event that has tracks"
	case b.event.block.IsBus && (name == "distance" || instanceCells.Param(name) >= 0):
		return "a bus has no position; only events have `" + name + "`"
	case isNote && (strings.Contains(name, "#") || diag.Nearest(name, keys(at.names)) == ""):
		return "notes are upper case: write " + note
	case isFunction(layer, name):
		return "it is a unit, so call it: " + name + "(...)"
	case find(layer, eventsOf, name) != nil:
		return "it is an event; a handler starts it with `play " + name + "()`"
	case b.event.argumentOf(name) != "":
		return "it is an argument of `" + b.event.argumentOf(name) + "`, seen only in that handler; copy it into a `var` there"
	}
	candidates := slices.Concat(keys(layer.globals), builtinNames, musicNames)
	for s := at.scope; s != nil; s = s.outer {
		candidates = append(candidates, keys(s.names)...)
	}
	candidates = append(candidates, paramNames(b.event.Cells[:program.BuiltinCells])...)
	if at.call != nil || b.trying != nil {
		return diag.Suggest(name, candidates, "a def cannot see an event's names: pass the value as an argument")
	}
	return diag.Suggest(name, candidates, "declare it: `param "+name+" = 0`, `var "+name+" = 0` or `"+name+" = ...`")
}

func paramNames(cells program.Cells) (names []string) {
	for _, cell := range cells {
		if cell.Param {
			names = append(names, cell.Name)
		}
	}
	return names
}
