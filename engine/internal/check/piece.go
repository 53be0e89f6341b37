package check

import (
	"fmt"
	"slices"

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
	Gains       []*Node        // for each track; nil if it has no `gain`
	Songs       *Songs         // nil unless it plays a song from the project
	// SectionCell and BarCell are the params that say where it starts, or -1.
	SectionCell, BarCell int
}

// musicWords are the settings that give an event a clock.
var musicWords = []string{"tempo", "meter", "swing", "key", "chords", "transpose", "scale", "song"}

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
	c.declareSong(o)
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
	for _, gain := range b.trackGains {
		if gain != nil {
			gain = resolve(gain)
		}
		piece.Gains = append(piece.Gains, gain)
	}
	piece.Score.Style, piece.Score.Opening = b.style(o.settings, music.Style{Meter: music.CommonTime, Key: music.CMajor}), o.opening()
	for _, s := range o.settings {
		b.pieceSetting(s)
	}
	for i, t := range o.tracks {
		b.track(i, t)
	}
	if s := o.setting("song"); s != nil {
		b.song(s)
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
