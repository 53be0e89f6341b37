package audiofile

// A Sound is a file at the engine's rate. Any number of voices share it, each with nothing but a position of its own.
type Sound struct {
	Channels           int // 1 or 2
	Frames             int64
	LoopStart, LoopEnd int64   // LoopEnd is the first frame after the loop. Without loop points, the whole sound.
	Step               float64 // frames to advance per output frame at rate 1

	whole *Page
}

// A Page is a run of a sound's frames. It never changes, and stays valid for as long as it is held.
type Page struct {
	First int64
	Data  [2][]float32 // planar; both are the same slice in a mono sound
}

// Page gives the page that holds frame (0 <= frame < Frames), or nil if it is not ready, and asks for the ones ahead.
func (s *Sound) Page(frame int64) *Page { return s.whole }

// Expect says that a silent voice is at frame, so that its pages are ready when it is heard.
func (s *Sound) Expect(frame int64) {}
