package check

import (
	"fmt"
	"slices"

	"burble/engine/internal/quantity"
	"burble/engine/internal/syntax"
)

// noteDivisions are those by which a fraction reads as a kind of note.
var noteDivisions = []float64{2, 4, 8, 12, 16, 32}

func bareNumber(e syntax.Expr) (float64, bool) {
	if n, ok := e.(*syntax.Number); ok && n.Unit == quantity.None {
		return n.Value, true
	}
	return 0, false
}

// warnOfGrid marks the time of an `every` or an `after` that is written like a grid, and means something else.
func (b *builder) warnOfGrid(s *scope, time syntax.Expr) {
	count := time
	if op, ok := time.(*syntax.Operation); ok && (op.Operator.Text == "*" || op.Operator.Text == "/") {
		left, bareLeft := bareNumber(op.Left)
		right, bareRight := bareNumber(op.Right)
		switch {
		case bareLeft && bareRight && op.Operator.Text == "/" && slices.Contains(noteDivisions, right):
			b.problems.Warn(time.Position(), fmt.Sprintf("%g/%g here is seconds, and not a kind of note", left, right),
				fmt.Sprintf("write %.4gbeats to follow the tempo, or %gs/%g for seconds", 4*left/right, left, right))
		case bareLeft:
			count = op.Right
		case bareRight:
			count = op.Left
		}
	}
	if name, ok := count.(*syntax.Name); ok && s.find(name.Text) == nil && b.namesGrid(name.Text) {
		b.problems.Warn(name.Pos, fmt.Sprintf("`%s` here is the number of the present %[1]s, and not its length", name.Text),
			fmt.Sprintf("write 1%s for the length, or `at %[1]s { ... }` to wait for the next", name.Text))
	}
}

// refuseOwnBases keeps `from` off a library event that the project has replaced, whose name means
// the project's everywhere else.
func (c *checker) refuseOwnBases(l *layer) {
	for _, e := range l.eventOrder {
		from := e.block.From
		if own := l.events[from.Text]; own != nil && own.block.From.Text != from.Text && e.home != nil {
			c.problems.Add(from.Pos, fmt.Sprintf("`from` takes only an event of the library, and `%s` is your own, at %s", from.Text, own.Pos),
				"rename yours, or share its sound with a `def`")
		}
	}
}
