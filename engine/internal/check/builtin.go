package check

import (
	"io/fs"
	"reflect"
	"slices"
	"sync"

	"burble/engine/internal/syntax"
	"burble/engine/internal/unit"
)

// builtins is the prelude and a library, read and checked once for all projects. It never changes.
type builtins struct {
	prelude, library []*patch
	// events are those that come out the same in every project: they play nothing, and name no bus or file.
	events map[string]*Event
}

var knownBuiltins sync.Map // from a library's fs.FS to a func() *builtins

// builtinsOf returns nil for a library that has faults or cannot be a key, which each load then reads anew.
func builtinsOf(library fs.FS) *builtins {
	if library != nil && !reflect.ValueOf(library).Comparable() {
		return nil
	}
	known, _ := knownBuiltins.LoadOrStore(library, sync.OnceValue(func() *builtins { return checkBuiltins(library) }))
	return known.(func() *builtins)()
}

func checkBuiltins(library fs.FS) *builtins {
	c := newChecker()
	prelude, builtin := c.readBuiltins(library)
	known := &builtins{prelude: prelude.patches, library: builtin.patches, events: map[string]*Event{}}
	prelude, builtin = known.layers(library)
	if c.check(prelude, builtin, newLayer(nil, builtin)); len(c.problems) > 0 {
		return nil
	}
	for name, e := range builtin.events {
		if !e.tied && e.Piece == nil {
			e.Name, e.Unlisted, known.events[name] = name, false, e.Event
		}
	}
	return known
}

func (c *checker) readBuiltins(library fs.FS) (prelude, builtin *layer) {
	prelude = c.readLayer(unit.Prelude, "", "prelude", nil)
	builtin = c.readLayer(library, "", "library", prelude)
	prelude.builtin, builtin.builtin = true, true
	return prelude, builtin
}

// layers makes the two lower layers for one load.
func (known *builtins) layers(library fs.FS) (prelude, builtin *layer) {
	prelude = builtinLayer(unit.Prelude, known.prelude, nil)
	builtin = builtinLayer(library, known.library, prelude)
	builtin.checked = known.events
	return prelude, builtin
}

func builtinLayer(fsys fs.FS, patches []*patch, below *layer) *layer {
	l := newLayer(fsys, below)
	l.builtin = true
	for _, p := range patches {
		file := *p.File
		file.Decls = slices.Clone(file.Decls)
		for i, decl := range file.Decls {
			if block, ok := decl.(*syntax.Block); ok { // checking rewrites a block's list of statements
				own := *block
				own.Body, file.Decls[i] = slices.Clone(block.Body), &own
			}
		}
		l.patches = append(l.patches, &patch{File: &file, path: p.path, layer: l})
	}
	return l
}

// unchecked returns the events of a layer that need checking, and fills in the others.
func (l *layer) unchecked() (events []*entity) {
	for _, e := range l.eventOrder {
		if original := l.checked[e.Name]; original != nil {
			*e.Event = *original
			e.Original = original
		} else {
			events = append(events, e)
		}
	}
	return events
}
