package authoring

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"burble/engine/internal/check"
	"burble/engine/internal/program"
	"burble/engine/internal/syntax"
	"burble/engine/internal/unit"
	"burble/patches"
)

// outlined is a patch with its outline.
type outlined struct {
	*syntax.Outline
	name    string
	builtin string // its text, if it is built in
}

// declaredBy returns what some statements declare.
func (p *outlined) declaredBy(statements []*syntax.Sketch) (symbols []symbol) {
	for _, s := range statements {
		if found, ok := p.declared(s); ok {
			symbols = append(symbols, found)
		}
	}
	return symbols
}

// builtinSymbols returns the public events and defs of the library and the prelude, and the units.
var builtinSymbols = sync.OnceValue(func() (symbols []symbol) {
	read := func(files fs.FS, folder string) {
		check.EachPatch(files, "", func(name string, text []byte) {
			p := &outlined{syntax.NewOutline(string(text)), folder + name, string(text)}
			symbols = append(symbols, p.declaredBy(p.Statements)...)
		})
	}
	read(patches.Library, "library/")
	read(unit.Prelude, "prelude/")
	symbols = append(symbols, builtinFunctions()...)
	slices.SortStableFunc(symbols, func(a, b symbol) int { return strings.Compare(a.name, b.name) })
	return slices.DeleteFunc(symbols, func(s symbol) bool { return strings.HasPrefix(s.name, "_") })
})

// textOf returns a patch's text as positions count it.
func (d Draft) textOf(name string, saved []byte) string {
	if text, ok := d.Unsaved[name]; ok {
		return text
	}
	return syntax.Decode(saved)
}

// symbols returns the top-level names that a patch sees: its own, the project's and then the built-in ones.
func (d Draft) symbols(own *outlined) []symbol {
	symbols := own.declaredBy(own.Statements)
	check.EachPatch(d.FS(), d.Only, func(name string, saved []byte) {
		if name != own.name {
			p := &outlined{Outline: syntax.NewOutline(d.textOf(name, saved)), name: name}
			symbols = append(symbols, p.declaredBy(p.Statements)...)
		}
	})
	master := symbol{name: "master", kind: "bus", signature: "bus master", doc: "The bus that all the others end in."}
	return append(append(symbols, master), builtinSymbols()...)
}

// membersOf returns what an event or a bus declares. An event with `from` has the library event's.
func membersOf(owner symbol) []symbol {
	s := owner.declaration()
	if s == nil {
		return nil
	}
	if base, ok := named(ofKind(builtinSymbols(), "event"), s.Word(3)); ok && s.Word(2) == "from" {
		owner, s = base, base.declaration()
	}
	return owner.patch.declaredBy(s.Body)
}

// paramsOf returns what can be set on an event or a bus, the built-in params last.
func paramsOf(owner symbol) []symbol {
	members := membersOf(owner)
	params := ofKind(members, "param")
	if len(ofKind(members, "section")) > 0 {
		params = append(params, pieceParams...)
	}
	return append(params, instanceParams(owner.kind == "bus")...)
}

func instanceParams(ofBus bool) (symbols []symbol) {
	cells := program.InstanceCells()
	if ofBus {
		cells = program.BusCells()
	}
	for _, cell := range cells {
		if cell.Name != "" {
			symbols = append(symbols, symbol{name: cell.Name, kind: "param", signature: cell.Name, doc: cell.Doc})
		}
	}
	return symbols
}

// owner returns the top-level statement that the cursor is in.
func (c *cursor) owner() *syntax.Sketch {
	s := c.statement
	for s.Parent != nil {
		s = s.Parent
	}
	return s
}

// members returns what the event, bus or def around the cursor declares.
func (c *cursor) members() []symbol {
	owner := c.owner()
	if owner == c.statement {
		return nil
	}
	return membersOf(symbol{patch: c.patch, token: owner.Tokens[0]})
}

// values returns the names that an expression at the cursor can read, the nearest first.
func (c *cursor) values() (values []symbol) {
	if c.clause == "plays" {
		values = slices.Clone(noteValues)
	}
	for s := c.statement; s != nil; s = s.Parent {
		switch word := keywordOf(s); {
		case word == "on" && s != c.statement, word == "def":
			values = append(values, c.patch.formals(s)...)
		case word == "track" && s != c.statement:
			values = append(values, c.patch.declaredBy(s.Body)...)
		}
	}
	values = slices.Concat(values, ofKind(c.members(), "param", "var", "signal", "command"), ofKind(c.project(), "param"))

	owner := c.owner().Word(0)
	hasInput := owner != "event" || slices.ContainsFunc(c.owner().Body, func(s *syntax.Sketch) bool {
		return keywordOf(s) == "track" || keywordOf(s) == "song"
	})
	for _, builtin := range builtinValues() {
		if (builtin.name != "input" || hasInput) && (builtin.name != "distance" || owner != "bus") {
			values = append(values, builtin)
		}
	}
	return append(values, instanceParams(owner == "bus")...)
}

// assignable returns what a handler at the cursor can set.
func (c *cursor) assignable() []symbol {
	return append(ofKind(c.members(), "var", "param"), instanceParams(c.owner().Word(0) == "bus")...)
}
