package music

import (
	"encoding/json"
	"hash/maphash"
)

// Limits on one piece. They fix the size of a Player.
const (
	MaxTracks   = 32
	MaxSections = 1024
	MaxParts    = 48 // in one section
	MaxDecks    = 32 // different lists that `then shuffle` draws from
	MaxDeck     = 64 // sections in one of them
	MaxMood     = 64 // dimensions
	MaxNotes    = 1 << 18
	MaxBars     = 100_000
	MaxHeld     = 256 // notes that are down at once
)

// Expr numbers one of a piece's expressions, from 1. Zero stands for one that was not written.
type Expr int32

// Score is all that an event says about its music. It does not change once it is played.
type Score struct {
	Style          // in force where a section has none of its own
	Swing     Expr // the share of a pair of SwingSteps that the first takes
	SwingStep Tick
	Transpose Expr // semitones
	Scale     Expr // the name of the scale to bend the notes to
	// ScaleFault is the error for a name that is no scale's, with its place in the patch.
	ScaleFault string `json:"-"`

	Tracks   []Track
	Sections []Section
	Parts    []Part
	Opening  int       // the section that starts
	Song     *SongPart // nil unless it plays one, and then it has no sections
	// SharedDecks marks those that several sections draw from, where none should draw itself.
	SharedDecks [MaxDecks]bool
}

// Style is what a piece, or one section of it, is written in.
type Style struct {
	Tempo      Expr   // quarter notes a minute
	TempoFault string `json:"-"` // the error for a tempo of 0 or less, with its place in the patch
	Meter      Meter
	Key        Key
	Chords     Progression
}

// Section is a stretch of music. Its Style is complete, apart from Chords.
type Section struct {
	Name string
	Style
	Length Tick
	Parts  []int
	Then   *Choice // nil repeats it

	// A transition is played on the way from any of From to any of To, and an ending can follow
	// any of From. An empty list stands for every section.
	Transition, Ending bool
	From, To           []int
}

// Stop stands in place of a section for the end of the piece.
const Stop = -1

// ChoiceKind says how a Choice picks.
type ChoiceKind uint8

// The kinds of choice.
const (
	Fixed    ChoiceKind = iota // Section
	Shuffled                   // the next of Options from Deck
	Weighted                   // one of Options, by Weights if there are any
	Indexed                    // the one of Options that Index gives
)

// Choice is what follows a `then`. Its expressions draw no random numbers, so it can be foreseen.
type Choice struct {
	Kind    ChoiceKind
	Section int
	Options []Choice
	Weights []Expr
	Index   Expr
	Deck    int
}

// Track is a layer. Its gain and effects are signals, of which the player knows nothing.
type Track struct {
	Name string
	// Stems loop from the start of the piece. The one nearest to Mood is heard.
	Stems  []Stem
	Mood   []Expr
	Grid   Grid
	Fade   Expr    // seconds
	Margin float64 // see Nearest
}

// Silence is the Part of a stem that plays nothing.
const Silence = -1

// Stem is one of the alternatives of a track.
type Stem struct {
	Part int
	Mood []float64
}

// Part is what one track plays: notes, or else a clip.
type Part struct {
	Track  int
	Loop   bool
	Length Tick // of one round, without the pickup; 0 for a clip that loops at its own length
	Pickup Tick // how long before its first bar it starts

	Notes                       []Note `json:"-"` // in order of Start
	Longest                     Tick
	Velocity, Chance, Transpose Expr
	Unpitched                   bool // neither transposed nor bent to a scale

	Clip *Clip
}

// Note is one written note.
type Note struct {
	Start, Length    Tick
	Velocity, Chance float32
	Key              uint8 // as in MIDI
	Drum             bool  // Key names a drum, not a pitch
}

// Clip is a recording. Its lengths are in frames at the engine's rate.
type Clip struct {
	Frames, LoopStart, LoopEnd int64
	Wraps                      bool    // its voice loops without being told to
	Tail                       float64 // seconds in which it fades after its section; negative lets it ring
}

// Section returns the index of the section with this name, or -1.
func (s *Score) Section(name string) int {
	for i := range s.Sections {
		if s.Sections[i].Name == name {
			return i
		}
	}
	return -1
}

// Hash writes all that a Player keeps its place in, so that one can Rebind to a score that hashes alike.
func (s *Score) Hash(h *maphash.Hash) {
	_ = json.NewEncoder(h).Encode(s) // its numbers are finite, and a hash takes any bytes
	for i := range s.Parts {
		maphash.WriteComparable(h, len(s.Parts[i].Notes))
		for _, note := range s.Parts[i].Notes {
			maphash.WriteComparable(h, note)
		}
	}
}

func (s *Score) styleOf(section int) *Style {
	if section < 0 {
		return &s.Style
	}
	return &s.Sections[section].Style
}

// LockLoop ties a looping clip to the beat if it lasts a whole number of eighth notes at this
// tempo, to within the rounding of its length. Left alone, it would gain or lose that much each round.
func (p *Part) LockLoop(rate int, tempo float64) {
	clip, c := p.Clip, newClock(rate, tempo, 0)
	if !clip.Wraps || clip.LoopStart != 0 {
		return
	}
	const eighth = Quarter / 2
	length := roundUp(c.tickAt(float64(clip.LoopEnd))-eighth/2, 0, eighth)
	if off := c.exact(length) - float64(clip.LoopEnd); length > 0 && off != 0 && -loopSlack < off && off < loopSlack {
		p.Length = length
	}
}

// loopSlack is how many frames a loop may be off its musical length.
const loopSlack = 2
