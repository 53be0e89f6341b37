package check

import (
	"slices"

	"burble/engine/internal/music"
	"burble/engine/internal/program"
	"burble/engine/internal/syntax"
)

// Timed runs Body on the next line of a grid, with the same arguments. Priority may be nil.
type Timed struct {
	Grid             music.Grid
	Within, Priority *Node
	Body             []Statement
	Name             string // of the event that it plays, for the report if it is dropped
}

// Goto asks for the section whose name Section gives. Fault is the error for one that has none.
type Goto struct {
	Grid               music.Grid
	Section, Bar, Fade *Node
	Fault              string
}

// Finish asks for the best ending.
type Finish struct {
	Grid         music.Grid
	Within, Fade *Node
}

func (Timed) statement()  {}
func (Goto) statement()   {}
func (Finish) statement() {}

// timeOption evaluates an option such as `fade 1beat`.
func (b *builder) timeOption(s *scope, at site, c *syntax.Clause, otherwise float64) *Node {
	if c == nil {
		return b.constant(at, otherwise).node
	}
	return b.wait(s, c.Values[0], "`"+c.Word.Text+"`")
}

func (b *builder) timed(s *scope, t *syntax.Timed) Statement {
	options := b.clauses(t.Clauses)
	timed := Timed{Grid: b.grid(options["at"].Name, music.Grid{}), Within: b.timeOption(s, s.at(t), options["within"], program.Unlimited)}
	if c := options["priority"]; c != nil {
		timed.Priority = b.scalar(s, c.Values[0], plain, "`priority`")
	}
	b.finishes, timed.Body = true, b.statements(s, t.Body)
	for _, statement := range timed.Body {
		if play, ok := statement.(Play); ok && timed.Name == "" {
			timed.Name = play.Event.Name
		}
	}
	return timed
}

func (b *builder) goTo(s *scope, g *syntax.Goto) Statement {
	at, options, grid := s.at(g), b.clauses(g.Clauses), music.Grid{}
	if g.Section == nil {
		grid = music.EveryBar
	}
	if c := options["at"]; c != nil {
		grid = b.grid(c.Name, grid)
	}
	fade := b.timeOption(s, at, options["fade"], 0)
	if g.Section == nil {
		if b.event.Piece == nil {
			b.fail(at, "`finish` ends music, and this event has none", "write `stop`")
		}
		return Finish{grid, b.timeOption(s, at, options["within"], program.Unlimited), fade}
	}
	step := Goto{Grid: grid, Fade: fade, Bar: b.constant(at, music.FromStart).node, Fault: at.pos.String() + ": unknown section"}
	if c := options["bar"]; c != nil {
		if step.Bar = b.scalar(s, c.Values[0], plain, "`bar`"); step.Bar != nil {
			step.Bar = b.operate(at, "max", step.Bar, b.constant(at, 0).node)
		}
	}
	step.Section = b.destination(s, g.Section).node
	if len(b.event.outline.names) == 0 && step.Section != nil {
		b.fail(at, "this event has no sections to go to", "declare one: `section calm 4bars { ... }`")
	}
	return step
}

// destination gives the name of the section that follows `goto`: a section, a choice among them, or any text.
func (b *builder) destination(s *scope, e syntax.Expr) value {
	at := s.at(e)
	oneOf := func(index *Node, options ...syntax.Expr) value {
		var names []value
		for _, option := range options {
			names = append(names, b.destination(s, option))
		}
		if index == nil {
			return broken
		}
		return b.pick(at, index, names, "`goto`")
	}
	switch e := e.(type) {
	case *syntax.Name:
		_, isGlobal := s.patch.layer.globals[e.Text]
		if slices.Contains(b.event.outline.names, e.Text) {
			return b.text(at, e.Text)
		} else if own := s.find(e.Text); (own == nil || own.role == isCommand) && !isGlobal && e.Text != "section" {
			b.sectionNamed(at, e.Text)
			return broken
		}
	case *syntax.Conditional:
		condition := b.scalar(s, e.Condition, bare, "a condition")
		if condition != nil {
			condition = b.truth(at, condition)
		}
		return oneOf(condition, e.Else, e.Then)
	case *syntax.Index:
		if list, ok := e.List.(*syntax.List); ok && len(list.Items) > 0 {
			return oneOf(b.scalar(s, e.Index, plain, "an index"), list.Items...)
		}
	case *syntax.Call:
		if list := drawnFrom(e); list != nil {
			return oneOf(b.playIndex(s, e, len(list.Items)), list.Items...)
		}
	}
	name := b.single(at, b.whole(s, e), "`goto`")
	if !name.isBroken() && name.holds == holdsNumber {
		return b.fail(at, "`goto` needs a section, not "+name.String(), "write its name, or pick by number: `goto [calm, combat][level]`")
	}
	if !name.isBroken() {
		for _, text := range b.possibleTexts(at, name.node) {
			b.sectionNamed(at, text)
		}
	}
	return name
}

// musicNames are the values that any patch can read of the music that it follows.
var musicNames = []string{"key", "chord", "section", "bar", "beat", "intensity"}

func (b *builder) reading(at site, name string) value {
	read := func(what program.Reading, d dimension) value { return number(b.source(at, Reading, int(what)), d) }
	switch name {
	case "key":
		return read(program.ReadKey, frequency)
	case "bar":
		return read(program.ReadBar, bare)
	case "beat":
		return read(program.ReadBeat, bare)
	case "intensity":
		return read(program.ReadIntensity, bare)
	case "section":
		v := read(program.ReadSection, bare)
		v.holds = holdsText
		return v
	}
	var notes []value
	for what := program.ReadChord; what < program.ReadKeySnap; what++ {
		notes = append(notes, read(what, frequency))
	}
	return b.list(at, notes)
}

// inTune moves a frequency to the nearest note of the key or the chord. The music says for each
// quarter tone of the octave above the root which note that is.
func (b *builder) inTune(at site, name string, freq argument) value {
	rootReading, first := program.ReadKey, program.ReadKeySnap
	if name == "in_chord" {
		rootReading, first = program.ReadChord, program.ReadChordSnap
	}
	constant := func(x float64) *Node { return b.constant(at, x).node }
	const hair = 1e-4 // of an octave, so that a note halfway between two always goes down
	return b.each(at, b.need(freq.site, freq.value, frequency, "`freq` of `"+name+"`"), func(f value) value {
		root := b.source(at, Reading, int(rootReading))
		octaves := b.operate(at, "-", b.operate(at, "log2", b.operate(at, "/", b.operate(at, "max", f.node, constant(1e-3)), root)), constant(hair))
		whole := b.operate(at, "floor", octaves)
		inputs := []*Node{b.times(at, b.operate(at, "-", octaves, whole), program.SnapSteps)}
		for step := range program.SnapSteps {
			inputs = append(inputs, b.source(at, Reading, int(first)+step))
		}
		return number(b.operate(at, "*", b.node(at, Select, inputs...), b.operate(at, "^", constant(2), whole)), frequency)
	})
}
