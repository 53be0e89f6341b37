package audiofile

import (
	"sync"
	"sync/atomic"
)

// pageFrames is the length of a streamed sound's pages: 85 ms at 48 kHz.
const pageFrames = 1 << 12

// A Sound is a file at the engine's rate. Any number of voices share it, each with nothing but a position of its own.
type Sound struct {
	Channels           int // 1 or 2
	Frames             int64
	LoopStart, LoopEnd int64   // LoopEnd is the first frame after the loop. Without loop points, the whole sound.
	Step               float64 // frames to advance per output frame at rate 1
	// Findings keeps what has been worked out from the file, for as long as it is unchanged.
	Findings sync.Map

	whole  *Page   // nil if it streams
	stream *stream // nil if it does not
}

// A Page is a run of a sound's frames. It never changes, and stays valid for as long as it is held.
type Page struct {
	First int64
	Data  [2][]float32 // planar; both are the same slice in a mono sound
}

// Page gives the page that holds frame (0 <= frame < Frames), and asks for the ones ahead. It gives nil, which stands
// for silence, if the page is not ready or its file is gone. In a live Store it neither locks nor allocates.
func (s *Sound) Page(frame int64) *Page {
	if s.whole != nil {
		return s.whole
	}
	return s.stream.page(frame)
}

// Whole gives the one page of a sound that is not streamed, and otherwise nil.
func (s *Sound) Whole() *Page { return s.whole }

// Expect says that a silent voice, virtual or paused, is at frame, so that its pages are ready when it is heard.
// They are kept for a second, so call it at least twice a second.
func (s *Sound) Expect(frame int64) {
	if s.stream != nil {
		s.stream.expect(frame)
	}
}

// A stream is the part of a Sound that is read from its file while it plays.
type stream struct {
	store  *Store
	source source
	layout *layout
	looped bool
	slots  []slot // one for each page
}

// A slot is where a page is put. Pages are left to the garbage collector, so a render thread can never see one reused.
type slot struct {
	page   atomic.Pointer[Page]
	asked  atomic.Int64 // 0 if no voice is here; else the tick at which that lapses or, offline, 1
	next   *slot        // in the loader's inbox
	stream *stream
	index  int32
	pinned bool // its page never leaves

	// Only the loader, or the offline cache, uses these.
	failed bool
	wanted int64 // the last tick at which the page was wanted
}

func (s *stream) slotAt(frame int64) *slot {
	if frame < 0 || frame >= s.layout.frames {
		return nil
	}
	return &s.slots[frame/pageFrames]
}

// frames gives the frames that the slot's page holds.
func (s *slot) frames() span {
	first := int64(s.index) * pageFrames
	return span{first, min(first+pageFrames, s.stream.layout.frames)}
}

func (s *stream) page(frame int64) *Page {
	slot := s.slotAt(frame)
	if slot == nil {
		return nil
	}
	var page *Page
	if s.store.loader != nil {
		s.store.loader.ask(slot, readTicks)
		page = slot.page.Load()
	} else {
		page = s.store.cache.fetch(slot)
	}
	if page == nil {
		s.store.starved.Add(1)
	}
	return page
}

func (s *stream) expect(frame int64) {
	if slot := s.slotAt(frame); slot != nil && s.store.loader != nil {
		s.store.loader.ask(slot, expectTicks)
	}
}
