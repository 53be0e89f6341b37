package check

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"burble/engine/internal/diag"
	"burble/engine/internal/music"
	"burble/engine/internal/syntax"
)

// materials lists what a track can play, each with its named arguments.
var materials = map[string][]string{
	"notes": {"loop", "pickup", "length", "velocity", "chance", "transpose", "legato"},
	"midi":  {"track", "channel", "from", "loop", "pickup", "length", "velocity", "chance", "transpose", "legato"},
	"clip":  {"loop", "pickup", "length", "tail"},
}

const materialHint = `write notes("C4 E4 G4 ~"), midi("theme.mid", track: 2) or clip("drums.wav")`

// notesAStep is how many notes count as one step of work.
const notesAStep = 4

var (
	flagSpan   = span{plain, 0, 1, "write true or false"}
	legatoSpan = span{plain, 0.01, 16, "write the share of its step that a note lasts, from 1% to 1600%"}
)

// material is a call of notes, midi or clip.
type material struct {
	*syntax.Call
	sources []syntax.Expr
	named   map[string]syntax.Expr
	meter   music.Meter
}

// part adds a part to the score and returns its index. A stem always loops.
func (b *builder) part(track int, e syntax.Expr, meter music.Meter, isStem bool) int {
	score := &b.event.Piece.Score
	part := music.Part{Track: track, Loop: isStem, Unpitched: b.unpitched[track]}
	if m, ok := b.material(e, meter); ok {
		b.fillPart(&part, m, isStem)
	}
	score.Parts = append(score.Parts, part)
	return len(score.Parts) - 1
}

func (b *builder) material(e syntax.Expr, meter music.Meter) (material, bool) {
	call, ok := e.(*syntax.Call)
	if !ok || materials[call.Name.Text] == nil {
		hint := materialHint
		if ok {
			hint = diag.Suggest(call.Name.Text, keys(materials), hint)
		}
		b.fail(b.top.at(e), "a track plays `notes`, `midi` or a `clip`", hint)
		return material{}, false
	}
	m, kind := material{Call: call, named: map[string]syntax.Expr{}, meter: meter}, call.Name.Text
	for _, arg := range call.Args {
		switch name := arg.Name.Text; {
		case name == "" && (len(m.sources) == 0 || kind == "notes"):
			m.sources = append(m.sources, arg.Value)
		case name == "":
			b.fail(b.top.at(arg.Value), "this argument needs its name", "`"+kind+"` takes "+strings.Join(materials[kind], ", "))
		case !slices.Contains(materials[kind], name):
			b.fail(b.top.at(arg.Name), fmt.Sprintf("`%s` has no argument `%s`", kind, name),
				diag.Suggest(name, materials[kind], "it takes "+strings.Join(materials[kind], ", ")))
		case m.named[name] != nil:
			b.fail(b.top.at(arg.Name), "`"+name+"` is given twice", "remove one of them")
		default:
			m.named[name] = arg.Value
		}
	}
	if len(m.sources) == 0 {
		b.fail(b.top.at(call), "`"+kind+"` has nothing to play", materialHint)
	}
	return m, len(m.sources) > 0
}

func (b *builder) fillPart(part *music.Part, m material, isStem bool) {
	if e := m.named["loop"]; e != nil {
		part.Loop = b.fixedNumber(b.top, e, flagSpan, "`loop`") != 0
	}
	if e := m.named["pickup"]; e != nil && isStem {
		b.fail(b.top.at(e), "a stem starts with the piece, so it has no pickup", "remove it, or move this into a section")
	} else if e != nil {
		part.Pickup = b.length(e, m.meter, "`pickup`", shortestLength)
	}
	if e := m.named["length"]; e != nil {
		part.Length = b.length(e, m.meter, "`length`", shortestLength)
	}
	if m.Name.Text == "clip" {
		b.clip(part, m)
		return
	}
	track := b.event.outline.tracks[part.Track]
	if !slices.ContainsFunc(track.Clauses, func(c syntax.Clause) bool { return c.Word.Text == "plays" }) {
		b.fail(b.top.at(m), "`"+track.Name.Text+"` has no instrument to play notes on", "name an event: `track "+track.Name.Text+" plays chip`")
	}
	read := b.writtenNotes
	if m.Name.Text == "midi" {
		read = b.midiNotes
	}
	notes, length := read(m, part.Pickup)
	b.spendOnNotes(b.top.at(m), len(notes))
	if part.Length == 0 {
		part.Length = length
	}
	legato, eachNote := 1.0, b.top.inner(mode{handler: true})
	if e := m.named["legato"]; e != nil {
		legato = b.fixedNumber(b.top, e, legatoSpan, "`legato`")
	}
	part.SetNotes(slices.DeleteFunc(notes, func(n music.Note) bool { return n.Start >= part.Length }), legato)
	if e := m.named["velocity"]; e != nil {
		part.Velocity = b.expr(b.scalar(eachNote, e, plain, "`velocity`"))
	}
	if e := m.named["chance"]; e != nil {
		part.Chance = b.expr(b.scalar(eachNote, e, plain, "`chance`"))
	}
	if e := m.named["transpose"]; e != nil {
		part.Transpose = b.expr(b.semitones(eachNote, e))
	}
}

func (b *builder) spendOnNotes(at site, count int) {
	if b.notes += count; b.notes > diag.MaxProjectNotes {
		b.refuse(at, fmt.Sprintf("the project has more notes and chords than the limit of %d", diag.MaxProjectNotes), "loop a part instead of writing it out")
	}
	b.spend(at, count/notesAStep)
}

// notationLines are the texts of some notes or chords.
type notationLines []*Node

func (lines notationLines) texts() (texts []string) {
	for _, n := range lines {
		texts = append(texts, n.Value.Text)
	}
	return texts
}

// notation evaluates texts, or lists of them. It is nil after an error.
func (b *builder) notation(sources ...syntax.Expr) (lines notationLines) {
	for _, e := range sources {
		at := b.top.at(e)
		checked := b.each(at, b.whole(b.top, e), func(v value) value {
			if v.holds != holdsText || !v.isConstant() {
				return b.fail(at, "this must be text that does not change", `write the bars in quotes: "C4 E4 | G4 ~"`)
			}
			b.spend(at, len(v.node.Value.Text)/64)
			lines = append(lines, v.node)
			return v
		})
		if checked.isBroken() {
			return nil
		}
	}
	return lines
}

// notationError points at the fault within its text.
func (b *builder) notationError(lines notationLines, err *music.NotationError) {
	if err == nil {
		return
	}
	line := lines[err.Line]
	pos := line.Pos
	if utf8.RuneCountInString(pos.Source) > pos.Column+err.Offset && strings.Contains(pos.Source, line.Value.Text) {
		pos.Column += 1 + err.Offset
	}
	b.fail(site{b.top, pos}, err.Message, err.Hint)
}

func (b *builder) writtenNotes(m material, pickup music.Tick) ([]music.Note, music.Tick) {
	lines := b.notation(m.sources...)
	if lines == nil {
		return nil, 0
	}
	notes, length, err := music.ParseNotes(lines.texts(), m.meter.Bar(), pickup)
	b.notationError(lines, err)
	return notes, length
}

func (b *builder) optionalWhole(m material, name string, within span) int {
	e := m.named[name]
	if e == nil {
		return 0
	}
	x := b.fixedNumber(b.top, e, within, "`"+name+"`")
	if x != math.Floor(x) {
		b.fail(b.top.at(e), "`"+name+"` must be a whole number", within.hint)
	}
	return int(x)
}
