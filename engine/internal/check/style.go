package check

import (
	"fmt"
	"strconv"
	"strings"

	"burble/engine/internal/diag"
	"burble/engine/internal/music"
	"burble/engine/internal/syntax"
)

// style changes a style by the settings of an event or a section.
func (b *builder) style(settings []*syntax.Setting, style music.Style) music.Style {
	style.Chords = music.Progression{}
	var chords syntax.Expr
	for _, s := range settings {
		switch c := s.Clauses[0]; c.Word.Text {
		case "tempo":
			tempo := b.scalar(b.top, c.Values[0], plain, "`tempo`")
			if x, fixed := constantOf(tempo); fixed && (x < 0 || x == 0 && b.event.outline.setting("song") == nil || x > music.FastestTempo) {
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
			b.spendOnNotes(b.top.at(chords), len(style.Chords.Chords))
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
