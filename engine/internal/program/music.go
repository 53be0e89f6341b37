package program

import "burble/engine/internal/quantity"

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

// SnapSteps is how many quarter tones an octave has.
const SnapSteps = 24

// The readings.
const (
	ReadBar Reading = iota
	ReadBeat
	ReadSection
	ReadKey
	ReadChord                               // and its three other notes
	ReadKeySnap   = ReadChord + 4           // for each quarter tone above the tonic, the nearest note of the scale
	ReadChordSnap = ReadKeySnap + SnapSteps // the same for the chord, from its root
)
