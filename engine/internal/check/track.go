package check

import (
	"fmt"
	"math"
	"slices"

	"burble/engine/internal/diag"
	"burble/engine/internal/music"
	"burble/engine/internal/program"
	"burble/engine/internal/syntax"
)

var (
	marginSpan = span{plain, 0, 0.45, "write from 0 to 45%: how far past halfway between two stems the mood must go"}
	moodSpan   = span{bare, -math.MaxFloat32, math.MaxFloat32, ""}
)

// clauses returns the options of a statement by their words, each of which may stand once.
func (b *builder) clauses(written []syntax.Clause) map[string]*syntax.Clause {
	found, seen := map[string]*syntax.Clause{}, map[string]diag.Pos{}
	for i, c := range written {
		if b.once(c.Word, c.Word.Text, seen) {
			found[c.Word.Text] = &written[i]
		}
	}
	return found
}

func (b *builder) grid(written syntax.Name, otherwise music.Grid) music.Grid {
	g, err := music.ParseGrid(written.Text)
	if err != nil {
		b.fail(b.top.at(written), "`"+written.Text+"` is not a grid", music.GridHelp)
		return otherwise
	}
	return g
}

func (b *builder) track(index int, t *syntax.Track) {
	piece, options := b.event.Piece, b.clauses(t.Clauses)
	var instrument []Statement
	pitched := false
	if plays := options["plays"]; plays != nil {
		instrument = b.play(b.noteScope(plays.Word), plays.Values[0])
		pitched = b.passNote(b.top.at(plays.Word), instrument)
	}
	piece.Instruments = append(piece.Instruments, instrument)
	b.unpitched = append(b.unpitched, !pitched || options["fixed"] != nil)

	track := music.Track{Name: t.Name.Text, Grid: music.EveryBeat, Margin: music.DefaultMargin}
	if nearest := options["nearest"]; nearest != nil {
		track.Mood = b.mood(nearest.Values[0])
		if len(t.Stems) == 0 {
			b.fail(b.top.at(nearest.Word), "this track has no stems to choose from", `list them in braces: { clip("calm.wav") is [1, 0] }`)
		}
	}
	for _, c := range t.Clauses {
		switch word := c.Word.Text; {
		case options["nearest"] == nil && (word == "at" || word == "fade" || word == "margin"):
			b.fail(b.top.at(c.Word), "`"+word+"` is for a track that has `nearest`", "write `track brass nearest [calm, danger] at beat fade 200ms { ... }`")
		case word == "at":
			track.Grid = b.grid(c.Name, track.Grid)
		case word == "fade":
			track.Fade = b.expr(b.wait(b.top, c.Values[0], "`fade`"))
		case word == "margin":
			track.Margin = b.clauseNumber(c, 0, marginSpan)
		}
	}
	for i, written := range t.Stems {
		stem := music.Stem{Part: music.Silence}
		if name, ok := written.Material.(*syntax.Name); !ok || name.Text != "silence" {
			stem.Part = b.part(index, written.Material, piece.Score.Meter, true)
		}
		switch at := b.top.at(written.Material); {
		case options["nearest"] != nil && written.Mood == nil:
			b.fail(at, "this stem has no mood", "say what it is: `... is [1, 0, 0]`")
		case options["nearest"] != nil:
			stem.Mood = b.stemMood(written.Mood, len(track.Mood))
		case written.Mood != nil || i > 0:
			b.fail(at, "this track does not say how to choose among stems", "give it `nearest [...]`, or move this into a section")
		}
		track.Stems = append(track.Stems, stem)
	}
	piece.Score.Tracks = append(piece.Score.Tracks, track)
}

// noteScope is where an instrument's arguments are worked out, once for each note.
func (b *builder) noteScope(word syntax.Name) *scope {
	s := b.top.inner(mode{handler: true})
	s.names = map[string]*binding{}
	for i, arg := range program.NoteArguments {
		v := cellValue(b.source(s.at(word), Argument, i), arg)
		s.names[arg.Name] = &binding{member: member{name: word, role: isArgument}, scope: s, done: true, value: v}
	}
	return s
}

// passNote gives each event that is played those of a note's values that it has params for. It
// reports whether any of them takes a pitch.
func (b *builder) passNote(at site, body []Statement) (pitched bool) {
	for i, statement := range body {
		switch s := statement.(type) {
		case Switch:
			for _, option := range s.Cases {
				pitched = b.passNote(at, option) || pitched
			}
		case Play:
			s.Cells = slices.Clone(s.Cells)
			for index, arg := range program.NoteArguments {
				cell := s.Event.Cells.Param(arg.Name)
				if cell >= 0 && !s.Event.Cells[cell].Default.IsText && !slices.Contains(s.Cells, cell) {
					s.Cells, s.Values = append(s.Cells, cell), append(s.Values, b.source(at, Argument, index))
				}
			}
			body[i] = s
			pitched = pitched || slices.ContainsFunc(s.Values, func(n *Node) bool {
				return reaches(n, map[*Node]bool{}, func(n *Node) bool { return n.Kind == Argument && n.Index == program.NoteFreq })
			})
		}
	}
	return pitched
}

// reaches reports whether a node, or one that it is computed from, passes a test.
func reaches(n *Node, seen map[*Node]bool, test func(*Node) bool) bool {
	if n == nil || seen[n] {
		return false
	}
	seen[n] = true
	return test(n) || slices.ContainsFunc(n.Inputs, func(in *Node) bool { return reaches(in, seen, test) })
}

func (b *builder) mood(e syntax.Expr) (mood []music.Expr) {
	at := b.top.at(e)
	v := b.need(at, b.whole(b.top, e), bare, "a mood")
	switch {
	case v.count != len(v.items):
		v = b.fail(at, "a mood is one list of numbers, not a list of lists", "average several influences with mean([[...], [...]])")
	case v.count > music.MaxMood:
		v = b.fail(at, fmt.Sprintf("a mood has at most %d dimensions", music.MaxMood), "use fewer")
	}
	if v.isBroken() {
		return nil
	}
	for _, item := range v.asList() {
		mood = append(mood, b.expr(item.node))
	}
	return mood
}

func (b *builder) stemMood(e syntax.Expr, dimensions int) (mood []float64) {
	items := []syntax.Expr{e}
	if list, ok := e.(*syntax.List); ok {
		items = list.Items
	}
	if len(items) != dimensions && dimensions > 0 {
		b.fail(b.top.at(e), fmt.Sprintf("this mood has %d numbers, and the track's has %d", len(items), dimensions), "give one for each dimension")
	}
	for _, item := range items {
		mood = append(mood, b.fixedNumber(b.top, item, moodSpan, "a stem's mood"))
	}
	return mood
}

// trackMix returns the sum of the tracks, which their event reads as `input`.
func (b *builder) trackMix() value {
	if b.mix == nil {
		name := syntax.Name{At: b.event.outline.tracks[0].At, Text: "input"}
		b.mix = &binding{member: member{name: name, role: isMix}, scope: b.top}
	}
	return b.read(b.mix)
}

func (b *builder) mixTracks() value {
	var sounds []value
	b.trackGains = make([]*Node, len(b.event.outline.tracks))
	for port, t := range b.event.outline.tracks {
		at := b.top.at(t.Name)
		sound := b.list(at, []value{number(b.source(at, Input, 2*port), bare), number(b.source(at, Input, 2*port+1), bare)})
		if len(t.Signals) > 0 {
			sound = b.trackEffect(t, sound)
		}
		if i := slices.IndexFunc(t.Clauses, func(c syntax.Clause) bool { return c.Word.Text == "gain" }); i >= 0 {
			e := t.Clauses[i].Values[0]
			gain := b.need(b.top.at(e), b.single(b.top.at(e), b.evaluate(b.top, e), "`gain`"), plain, "`gain`")
			b.trackGains[port] = gain.node
			sound = b.expand(at, []value{sound, gain}, func(pair []value) value { return b.binary(at, "*", pair[0], pair[1]) })
		}
		sounds = append(sounds, sound)
	}
	return b.sum(b.top.at(b.event.outline.tracks[0]), sounds, false)
}

// trackEffect works out a track's own signals, and returns its `out` in stereo.
func (b *builder) trackEffect(t *syntax.Track, input value) value {
	s := b.top.inner(mode{})
	s.names = map[string]*binding{"input": {member: member{name: t.Name, role: isArgument}, scope: s, done: true, value: input}}
	for _, signal := range t.Signals {
		if first := s.names[signal.Name.Text]; first != nil {
			duplicate(&b.problems, signal.Name, first.name.Pos)
			continue
		}
		s.names[signal.Name.Text] = &binding{member: member{name: signal.Name, expr: signal.Value}, scope: s}
	}
	for _, signal := range t.Signals {
		b.read(s.names[signal.Name.Text])
	}
	out := s.names["out"]
	if out == nil {
		if !b.doubtful["out"] {
			b.fail(s.at(t.Name), "this track has signals but no `out`", "write `out = input.lowpass(2kHz)`")
		}
		return broken
	}
	return b.stereo(s.at(out.expr), b.channels(s.at(out.expr), b.read(out)))
}

// stereo puts a mono sound in the centre.
func (b *builder) stereo(at site, sound value) value {
	if sound.isBroken() || len(sound.items) == 2 {
		return sound
	}
	side := number(b.times(at, sound.asList()[0].node, math.Sqrt2/2), bare)
	return b.list(at, []value{side, side})
}

// withTracks adds the tracks to an event's `out`, unless that is made from them.
func (b *builder) withTracks(out value, written bool) value {
	at := b.top.at(b.event.outline.tracks[0])
	mix := b.settle(at, b.trackMix())
	if !written {
		return mix
	}
	seen := map[*Node]bool{}
	if slices.ContainsFunc(out.asList(), func(v value) bool { return reaches(v.node, seen, func(n *Node) bool { return n.Kind == Input }) }) {
		return out
	}
	return b.sum(at, []value{b.stereo(at, out), mix}, false)
}
