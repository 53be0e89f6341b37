package program

import (
	"burble/engine/internal/music"
	"burble/engine/internal/quantity"
)

// Piece is the compiled music of an event.
type Piece struct {
	Score       music.Score
	Values      []Formula     // music.Expr n is Values[n-1]
	Instruments [][]Statement // for each track, what a note runs with NoteArguments
	Gains       []Formula     // for each track, only to be shown; empty if it has no `gain`
	Clips       []*Event      // for each part, the hidden event that plays it if it is a clip
	// Songs are the files that its song may be, by the values that name them. With none, it plays uploads.
	Songs map[Value]*Song
	// SectionCell and BarCell are the params that say where it starts, or -1.
	SectionCell, BarCell int
	Reads                Reads // what Values depend on
	HasTempo             bool
	BowsOut              bool // its `on stop` asks for a section, so the music goes on
	// Layout is the same for two pieces that play the same notes and sounds. It holds within one process.
	Layout uint64
}

// NoteArguments are what a track's instrument is told of each note.
var NoteArguments = Cells{
	NoteFreq:     {Name: "freq", Unit: quantity.Hertz},
	NoteVelocity: {Name: "velocity"},
	NoteKey:      {Name: "note"},
	NoteDuration: {Name: "duration", Unit: quantity.Seconds},
}

// Indexes of NoteArguments.
const (
	NoteFreq = iota
	NoteVelocity
	NoteKey
	NoteDuration
)

// The cells of the hidden event that plays a clip.
const (
	ClipOffset = BuiltinCells + iota // seconds into the file
	ClipLevel                        // from 0 to 1
)

// Reading is a value that a patch reads of the music that it follows. Pitches are in hertz.
type Reading int

// Reads says what a formula with this reading depends on.
func (r Reading) Reads() Reads {
	if r == ReadIntensity || r == ReadBand {
		return ReadsMusic | ReadsSong
	}
	return ReadsMusic
}

// SnapSteps is how many quarter tones an octave has.
const SnapSteps = 24

// The readings.
const (
	ReadBar Reading = iota
	ReadBeat
	ReadSection
	ReadIntensity // of a song
	ReadBand      // of a song: the one that the step's Value names
	ReadKey
	ReadChord                               // and its three other notes
	ReadKeySnap   = ReadChord + 4           // for each quarter tone above the tonic, the nearest note of the scale
	ReadChordSnap = ReadKeySnap + SnapSteps // the same for the chord, from its root
)
