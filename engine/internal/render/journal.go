package render

import (
	"sync/atomic"

	"burble/engine/internal/ring"
)

// journalEntries is how far a journal's reader may fall behind.
const journalEntries = 1 << 17

// Journal lists all that the sound depends on beside the project and the seed, in the order in which
// the audio thread took it in. Submitting the same before the same blocks gives the same bytes.
type Journal struct {
	Entries *ring.Ring[Entry]
	// Ended is set by the reader, or by the audio thread when an entry finds no room. No more come then.
	Ended atomic.Bool

	starved     func() int64
	seenStarved int64
}

// EntryKind says what an Entry tells of.
type EntryKind uint8

// The kinds of entry.
const (
	Submitted EntryKind = iota // a batch, with its Transcript
	Budgeted                   // the renderer gave itself a Budget of Voices
	Faded                      // it began to fade out
	Starved                    // a streamed file was not ready for this block
)

// Entry is one thing that was taken in at the start of Block, to land on Frame.
type Entry struct {
	Block, Frame Frame
	Transcript   string
	Client       Client
	Voices       int32
	Kind         EntryKind
}

// StartJournal must come before the first Render. Starved counts the misses of streamed files.
func (r *Renderer) StartJournal(starved func() int64) *Journal {
	r.journal = &Journal{Entries: ring.New[Entry](journalEntries), starved: starved}
	return r.journal
}

func (j *Journal) add(e *Entry) {
	if j != nil && !j.Ended.Load() && !j.Entries.Push(e) {
		j.Ended.Store(true)
	}
}

func (j *Journal) checkStreams(block Frame) {
	if j == nil {
		return
	}
	if starved := j.starved(); starved != j.seenStarved {
		j.seenStarved = starved
		j.add(&Entry{Kind: Starved, Block: block, Frame: block})
	}
}
