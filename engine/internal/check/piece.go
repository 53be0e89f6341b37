package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"burble/engine/internal/diag"
	"burble/engine/internal/music"
	"burble/engine/internal/program"
	"burble/engine/internal/syntax"
)

// Piece is the music of an event that has a clock of its own.
type Piece struct {
	Score  music.Score // its clips have no lengths yet
	Values []*Node     // music.Expr n is Values[n-1]
	// Instruments holds for each track what one note runs, with program.NoteArguments as its arguments.
	Instruments [][]Statement
	Clips       map[int]*Event // the hidden event that plays each part that is a clip
	// SectionCell and BarCell are the params that say where it starts, or -1.
	SectionCell, BarCell int
}

// musicWords are the settings that give an event a clock.
var musicWords = []string{"tempo", "meter", "swing", "key", "chords", "transpose", "scale"}

// outline is an event's music as it is written.
type outline struct {
	settings []*syntax.Setting
	tracks   []*syntax.Track
	sections []*syntax.Section
	names    []string // of the sections
}

// declarePiece gathers an event's music, and adds the params that say where it starts.
func (c *checker) declarePiece(e *entity) {
	o, seen := &e.outline, map[string]diag.Pos{}
	admit := func(kind string, name syntax.Name, count, limit int) bool {
		first, taken := seen[kind+name.Text]
		switch {
		case e.block.IsBus:
			c.problems.Add(name.Pos, "a bus cannot have a "+kind, "move it into an event, and put that on the bus")
		case taken:
			duplicate(&c.problems, name, first)
		case count == limit:
			c.problems.Add(name.Pos, fmt.Sprintf("an event has at most %d %ss", limit, kind), "move some into another event")
		default:
			seen[kind+name.Text] = name.Pos
			return true
		}
		return false
	}
	for _, statement := range e.block.Body {
		switch s := statement.(type) {
		case *syntax.Track:
			if admit("track", s.Name, len(o.tracks), music.MaxTracks) {
				o.tracks = append(o.tracks, s)
			}
		case *syntax.Section:
			if admit("section", s.Name, len(o.sections), music.MaxSections) {
				o.sections, o.names = append(o.sections, s), append(o.names, s.Name.Text)
			}
		case *syntax.Setting:
			if !e.block.IsBus && slices.Contains(musicWords, s.Clauses[0].Word.Text) {
				o.settings = append(o.settings, s)
			}
		}
	}
	if len(o.settings)+len(o.tracks)+len(o.sections) == 0 {
		return
	}
	e.Piece, e.Ports = &Piece{SectionCell: -1, BarCell: -1}, len(o.tracks)
	add := func(name, doc string, initial program.Value) int {
		if slices.ContainsFunc(e.members, func(m member) bool { return m.name.Text == name && m.role == isParam }) {
			return -1
		}
		cell := newVar(name, doc)
		if cell.Param, cell.Default = true, initial; initial.IsText {
			cell.Choices = o.names
		} else {
			cell.Min, cell.Max = 0, music.MaxBars
		}
		e.Cells = append(e.Cells, cell)
		return len(e.Cells) - 1
	}
	if len(o.sections) > 0 {
		e.Piece.SectionCell = add("section", "The section to start in. Setting it later goes there on the next bar.", program.Text(o.names[o.opening()]))
	}
	if len(o.sections)+len(o.tracks) > 0 {
		e.Piece.BarCell = add("bar", "The bar to start at, from 0.", program.Number(0))
	}
}

// opening returns the section that starts: the first that is neither a transition nor an ending.
func (o *outline) opening() int {
	return max(0, slices.IndexFunc(o.sections, func(s *syntax.Section) bool {
		return !slices.ContainsFunc(s.Clauses, func(c syntax.Clause) bool { return c.Word.Text != "then" })
	}))
}

// definePiece builds the score. The tracks' signals are built with `input`.
func (b *builder) definePiece() {
	piece, o := b.event.Piece, &b.event.outline
	*piece = Piece{SectionCell: piece.SectionCell, BarCell: piece.BarCell, Clips: map[int]*Event{}}
	piece.Score.Style, piece.Score.Opening = b.style(o.settings, music.Style{Meter: music.CommonTime, Key: music.CMajor}), o.opening()
	for _, s := range o.settings {
		b.pieceSetting(s)
	}
	for i, t := range o.tracks {
		b.track(i, t)
	}
	for _, s := range o.sections {
		piece.Score.Sections = append(piece.Score.Sections, b.section(s))
	}
}

// expr numbers a node for the score.
func (b *builder) expr(n *Node) music.Expr {
	b.event.Piece.Values = append(b.event.Piece.Values, n)
	return music.Expr(len(b.event.Piece.Values))
}

// style changes a style by the settings of an event or a section.
func (b *builder) style(settings []*syntax.Setting, style music.Style) music.Style {
	style.Chords = music.Progression{}
	var chords syntax.Expr
	for _, s := range settings {
		switch c := s.Clauses[0]; c.Word.Text {
		case "tempo":
			tempo := b.scalar(b.top, c.Values[0], plain, "`tempo`")
			if x, fixed := constantOf(tempo); fixed && (x <= 0 || x > music.FastestTempo) {
				b.fail(b.top.at(c.Values[0]), fmt.Sprintf("a tempo must be above 0 and at most %d", music.FastestTempo),
					"write quarter notes a minute: `tempo 120`")
			}
			style.Tempo, style.TempoFault = b.expr(tempo), c.Word.Pos.String()+": the tempo must be above 0, so the last one is kept"
		case "meter":
			style.Meter = b.meter(c.Name)
		case "key":
			style.Key = b.key(c.Values[0])
		case "chords":
			chords = c.Values[0]
		}
	}
	if chords != nil {
		if lines := b.notation(chords); lines != nil {
			var err *music.NotationError
			style.Chords, err = music.ParseChords(lines.texts(), style.Meter.Bar())
			b.spend(b.top.at(chords), len(style.Chords.Chords)/notesAStep)
			b.notationError(lines, err)
		}
	}
	return style
}

func constantOf(n *Node) (float64, bool) {
	if n == nil || n.Kind != Constant {
		return 0, false
	}
	return n.Value.Number, true
}

const mostBeats = 64

func (b *builder) meter(written syntax.Name) music.Meter {
	above, below, _ := strings.Cut(written.Text, "/")
	beats, _ := strconv.Atoi(above)
	unit, _ := strconv.Atoi(below)
	if beats < 1 || beats > mostBeats || unit < 1 || unit > mostBeats || unit&(unit-1) != 0 {
		b.fail(b.top.at(written), "`"+written.Text+"` is not a meter", "write 1 to 64 beats over 1, 2, 4, 8, 16, 32 or 64, as in `meter 7/8`")
		return music.CommonTime
	}
	return music.Meter{Beats: beats, Unit: unit}
}

func (b *builder) key(e syntax.Expr) music.Key {
	text, ok := b.fixedText(e, "`key`", `write it in quotes: key "F# minor"`)
	key, err := music.ParseKey(text)
	if err == nil {
		return key
	}
	if ok {
		_, scale, _ := strings.Cut(text, " ")
		b.fail(b.top.at(e), err.Error(), diag.Suggest(scale, music.ScaleNames(), `write a note and a scale, as in "F# minor" or "Bb dorian"`))
	}
	return music.CMajor
}

func (b *builder) fixedText(e syntax.Expr, what, hint string) (string, bool) {
	v := b.single(b.top.at(e), b.whole(b.top, e), what)
	if !v.isBroken() && (v.holds != holdsText || !v.isConstant()) {
		v = b.fail(b.top.at(e), what+" must be text that does not change", hint)
	}
	if v.isBroken() {
		return "", false
	}
	return v.node.Value.Text, true
}

// pieceSetting reads the settings that only a whole piece has.
func (b *builder) pieceSetting(s *syntax.Setting) {
	score, c := &b.event.Piece.Score, s.Clauses[0]
	switch c.Word.Text {
	case "swing":
		amount := b.scalar(b.top, c.Values[0], plain, "`swing`")
		if x, fixed := constantOf(amount); fixed && (x < 0.5 || x > 0.9) {
			b.fail(b.top.at(c.Values[0]), "`swing` is out of range", "write from 50%, which is straight, to 90%; 67% is a triplet feel")
		}
		score.Swing, score.SwingStep = b.expr(amount), music.Quarter/2
		if len(s.Clauses) > 1 {
			grid := b.grid(s.Clauses[1].Name, music.EveryBeat)
			if score.SwingStep = grid.Length(score.Meter); grid.Kind != music.Fraction {
				b.fail(b.top.at(s.Clauses[1].Name), "`swing` is on a kind of note", "write `swing 60% on 1/16`")
			}
		}
	case "transpose":
		score.Transpose = b.expr(b.semitones(b.top, c.Values[0]))
	case "scale":
		at := b.top.at(c.Values[0])
		name := b.single(at, b.whole(b.top, c.Values[0]), "`scale`")
		if name.holds == holdsNumber && !name.isBroken() {
			b.fail(at, "`scale` must be text, not "+name.String(), `write it in quotes: scale "dorian"`)
		} else if !name.isBroken() {
			for _, text := range b.possibleTexts(at, name.node) {
				if text != "" && music.ScaleNamed(text) == 0 {
					b.fail(at, fmt.Sprintf("unknown scale %q", text), diag.Suggest(text, music.ScaleNames(), "the scales are "+strings.Join(music.ScaleNames(), ", ")))
				}
			}
		}
		score.Scale, score.ScaleFault = b.expr(name.node), c.Word.Pos.String()+": unknown scale"
	}
}

// possibleTexts returns those that a node is known to be able to give.
func (b *builder) possibleTexts(at site, n *Node) (texts []string) {
	switch b.spend(at, 1); n.Kind {
	case Constant:
		return []string{n.Value.Text}
	case Select:
		for _, option := range n.Inputs[1:] {
			texts = append(texts, b.possibleTexts(at, option)...)
		}
		return texts
	}
	return b.choicesOf(n)
}

// semitones evaluates a transposition: an interval in st, or a bare number of semitones.
func (b *builder) semitones(s *scope, e syntax.Expr) *Node {
	at := s.at(e)
	v := b.need(at, b.single(at, b.whole(s, e), "`transpose`"), plain, "`transpose`")
	if v.isBroken() || v.dimension != plain {
		return v.node
	}
	// Rounding to a hundredth of a cent makes 7st exactly 7.
	const parts = 10_000
	return b.times(at, b.operate(at, "round", b.times(at, b.operate(at, "log2", v.node), 12*parts)), 1.0/parts)
}

func (b *builder) times(at site, n *Node, factor float64) *Node {
	return b.operate(at, "*", n, b.constant(at, factor).node)
}
