package check

import (
	"cmp"
	"slices"

	"burble/engine/internal/diag"
	"burble/engine/internal/syntax"
)

// adaptation is what an `event NAME from BASE` has of its own. The rest of it is the library's patch.
type adaptation struct {
	home      *patch
	overrides []*syntax.Setting
}

// adapt gives an event the body of the library event that it names.
func (c *checker) adapt(e *entity) {
	from, library := e.block.From, e.patch.layer.below
	var base *entity
	if !isPrivate(from.Text) {
		base = find(library, eventsOf, from.Text)
	}
	if base == nil {
		c.problems.Add(from.Pos, "the library has no event `"+from.Text+"`", diag.Suggest(from.Text,
			slices.DeleteFunc(visible(library, eventsOf), isPrivate), "`burble describe` lists them; share parts of your own events with a `def`"))
		return
	}
	for _, statement := range e.block.Body {
		if s, ok := statement.(*syntax.Setting); ok && !slices.Contains(musicWords, s.Clauses[0].Word.Text) {
			e.overrides = append(e.overrides, s)
		} else {
			c.problems.Add(statement.Position(), "an event with `from` holds only settings such as `bus`, `send`, `limit` and `distance`",
				"to change the sound itself, run `burble init --copy "+from.Text+"`")
		}
	}
	block := *e.block
	block.Body = slices.Clone(base.block.Body)
	e.home, e.patch, e.block, e.Doc = e.patch, base.patch, &block, cmp.Or(e.Doc, base.Doc)
}

// eachOverride visits an event's own settings, which see the project's names and not the library's.
func (b *builder) eachOverride(visit func(*syntax.Setting)) {
	for _, s := range b.event.overrides {
		b.top.patch = b.event.home
		visit(s)
		b.top.patch = b.event.patch
	}
}
