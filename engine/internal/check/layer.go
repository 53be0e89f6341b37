package check

import (
	"fmt"
	"io/fs"
	"iter"
	"strings"

	"burble/engine/internal/diag"
	"burble/engine/internal/syntax"
)

// layer is the prelude, the library or the project. Each sees its own names, then the public
// names of those below it.
type layer struct {
	below   *layer
	builtin bool
	patches []*patch
	audio   audioFiles

	defs       map[string]*def
	defOrder   []*def
	events     map[string]*entity
	eventOrder []*entity
	globals    map[string]int
	checked    map[string]*Event // events that were checked before this load
}

type patch struct {
	*syntax.File
	path  string // within the layer's files
	layer *layer
}

func newLayer(fsys fs.FS, below *layer) *layer {
	return &layer{
		below: below, audio: newAudioFiles(fsys),
		defs: map[string]*def{}, events: map[string]*entity{}, globals: map[string]int{},
	}
}

// declarations yields a layer's top-level declarations of one type.
func declarations[T syntax.Statement](l *layer) iter.Seq2[*patch, T] {
	return func(yield func(*patch, T) bool) {
		for _, p := range l.patches {
			for _, statement := range p.Decls {
				if decl, ok := statement.(T); ok && !yield(p, decl) {
					return
				}
			}
		}
	}
}

// collect gathers a layer's defs and events, so that order does not matter.
func (c *checker) collect(l *layer) {
	for p, statement := range declarations[syntax.Statement](l) {
		if decl, ok := statement.(*syntax.Def); ok {
			if first := l.defs[decl.Name.Text]; first != nil {
				duplicate(&c.problems, decl.Name, first.Name.Pos)
				continue
			}
			d := &def{Def: decl, patch: p}
			l.defs[decl.Name.Text], l.defOrder = d, append(l.defOrder, d)
		} else if decl, ok := statement.(*syntax.Block); ok && !decl.IsBus {
			if first := l.events[decl.Name.Text]; first != nil {
				duplicate(&c.problems, decl.Name, first.Pos)
				continue
			}
			e := newEntity(p, decl)
			if decl.From.Text != "" {
				c.adapt(e)
			}
			l.events[decl.Name.Text], l.eventOrder = e, append(l.eventOrder, e)
		} else if l.builtin {
			c.problems.Add(statement.Position(), "built-in patches hold only events and defs", "move this into a project")
		}
	}
	c.refuseOwnBases(l)
}

func duplicate(problems *diag.List, name syntax.Name, first diag.Pos) {
	problems.Add(name.Pos, fmt.Sprintf("`%s` is already declared at %s", name.Text, first), "rename or remove one of them")
}

func isPrivate(name string) bool { return strings.HasPrefix(name, "_") }

func defsOf(l *layer) map[string]*def      { return l.defs }
func eventsOf(l *layer) map[string]*entity { return l.events }

// find looks a name up in one table of each layer, from this one down.
func find[T any](from *layer, table func(*layer) map[string]*T, name string) *T {
	for l := from; l != nil && (l == from || !isPrivate(name)); l = l.below {
		if found := table(l)[name]; found != nil {
			return found
		}
	}
	return nil
}

// visible returns the names that find would find.
func visible[T any](from *layer, table func(*layer) map[string]*T) (names []string) {
	for l := from; l != nil; l = l.below {
		for _, name := range keys(table(l)) {
			if l == from || !isPrivate(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// mostCandidates bounds the work spent on a hint.
const mostCandidates = 20_000

// keys returns the names in a table, as candidates for a hint.
func keys[T any](table map[string]T) []string {
	if len(table) > mostCandidates {
		return nil
	}
	names := make([]string, 0, len(table))
	for name := range table {
		names = append(names, name)
	}
	return names
}

// oneLine joins the lines of a comment.
func oneLine(doc string) string { return strings.Join(strings.Fields(doc), " ") }
