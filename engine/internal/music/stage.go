package music

// Voice names a note or a clip that has been started.
type Voice struct {
	Strand uint32 // one playing of one part
	Serial uint32 // 0 stands for all the voices of the strand
}

// Covers reports whether what is said of v applies to other.
func (v Voice) Covers(other Voice) bool {
	return v.Strand == other.Strand && (v.Serial == 0 || v.Serial == other.Serial)
}

// Stage makes a player's sounds. All that it is told happens on the frame being run.
type Stage interface {
	// Number and Text compute the score's expressions.
	Number(Expr) float64
	Text(Expr) string
	// Lead returns the tempo to follow where the score has none.
	Lead() float64
	// StartNote plays a note on a track. Key is as in MIDI, and need not be whole.
	StartNote(v Voice, track int, key, velocity, seconds, level float64)
	Retune(v Voice, key float64)
	// StartClip plays the clip of one of the score's parts, from a frame of its file.
	StartClip(v Voice, part int, offset int64, level float64)
	// Fade takes a voice from its level to another in a straight line.
	Fade(v Voice, level float64, frames int64)
	// Stop releases a note, and ends a clip without a click.
	Stop(v Voice)
	Mark(Mark)
	// Fault reports a value that was ignored.
	Fault(message, text string, number float64)
}

// Mark is a beat, or the start of a section.
type Mark struct {
	Frame      int64
	IsSection  bool
	Bar, Beat  int // from 0; bars count from the start of the piece
	Section    int // -1 in a piece that has none
	SectionBar int
	Tempo      float64
	Meter      Meter
}

// Position is where a piece is on some frame.
type Position struct {
	Mark             // of the last beat
	Fraction float64 // of that beat that has passed
	Next     int     // the section that a waiting `goto` leads to, or -1
	Harmony  Harmony
}
