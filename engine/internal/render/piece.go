package render

import (
	"burble/engine/internal/music"
	"burble/engine/internal/program"
)

// piece is the music of one instance. Its player goes by the instance's own time, so a pause is nothing to it.
type piece struct {
	r     *Renderer
	in    *instance   // nil for the metronome; not to be touched once the piece is gone
	event *eventState // whose score it plays
	about Notice      // what all its notices say
	args  arguments   // of the note being started

	gone, paused bool
	holds        bool // it keeps its instance from ending
	quiet        bool // its faults are not reported
	stale        bool // its expressions may have changed
	revised      bool // its lines have moved, though not in its own time
	revision     uint64
	take         uint64 // numbers the times that any piece has started, or jumped in its song
	claimedAt    Frame  // the last line that something with a priority has taken

	viewed, told  music.Position
	viewedAt      Frame
	viewedSection string
	computing     bool // its own expressions see the music as it was last viewed

	levels [music.MaxTracks]float32 // the peaks that play into its tracks, while someone looks

	songState
	forecasts
	player music.Player
}

func (p *piece) time() int64 {
	if p.in == nil {
		return int64(p.r.now)
	}
	return int64(p.in.clock(p.r.now))
}

// frameOf turns the piece's time into the engine's.
func (p *piece) frameOf(time int64) Frame {
	if time == music.Never || p.paused {
		return never
	}
	return p.r.now + Frame(time-p.time())
}

func (p *piece) runs() bool { return !p.gone && !p.player.Over() }

func (p *piece) due() Frame {
	if p.gone {
		return never
	}
	return p.frameOf(p.player.Next())
}

// line returns a grid's first line on or after a frame.
func (p *piece) line(g music.Grid, from Frame) Frame {
	return p.frameOf(p.player.Line(g, p.time()+int64(from-p.r.now)))
}

// view returns where the piece is on this frame.
func (p *piece) view() *music.Position {
	if p.viewedAt != p.r.now && !p.computing {
		p.computing = true
		p.viewed, p.viewedAt, p.computing = p.player.Position(p.time()), p.r.now, false
		p.viewedSection = p.sectionName(p.viewed.Section)
	}
	return &p.viewed
}

// lacksPiece reports whether an instance needs a clock of its own, and there is none left.
func (r *Renderer) lacksPiece(in *instance) bool {
	return in.event.Piece != nil && len(r.pieces) == MaxPieces
}

// startPiece starts an instance's music, or starts it again if nothing has been heard. A first start
// lets its vars read the tempo, and the second lets the tempo read its vars.
func (r *Renderer) startPiece(in *instance, final bool) {
	declared, p := in.event.Piece, in.piece
	if declared == nil || in.dying || p == nil && r.lacksPiece(in) {
		return
	}
	if p == nil {
		p = r.piecePool.take()
		r.numbered++
		p.r, p.in, p.event, p.about, p.claimedAt = r, in, in.event, in.notice(Beat), -1
		p.about.Place = Place{Piece: r.numbered, Owner: in.client}
		in.piece, r.pieces = p, append(r.pieces, p)
		p.viewed, p.viewedSection = *r.pieceOf(in.parent).view(), ""
		p.hold(len(declared.Score.Sections)+len(declared.Score.Tracks) > 0)
	}
	cue := music.Cue{Rate: int(r.rate), Seed: in.seed, Section: declared.Score.Opening}
	if declared.SectionCell >= 0 {
		cue.Section = max(0, declared.Score.Section(r.texts[in.cells[declared.SectionCell].text]))
	}
	if declared.BarCell >= 0 {
		cue.Bar = int(in.cells[declared.BarCell].target)
	}
	r.takes++
	p.quiet, p.take = !final, r.takes
	cue.SongCue = p.pickSong()
	p.player.Start(&declared.Score, p, cue, p.time())
	r.nudge(in)
	r.elect()
}

func (p *piece) hold(holds bool) {
	p.in.pending += int(number(holds) - number(p.holds))
	p.holds = holds
}

func (p *piece) run() {
	p.viewedAt, p.r.performing = -1, true
	p.player.Run(p.time())
	if p.viewedAt, p.r.performing = -1, false; !p.gone && p.player.Done() {
		p.conclude()
	}
}

// isStinger reports whether a piece only borrows the clock of the one that played it.
func (p *piece) isStinger() bool {
	if p.in == nil || p.gone || p.event.Piece.HasTempo {
		return false
	}
	in := p.in.parent
	for in != nil && in.piece == nil {
		in = in.parent
	}
	return in != nil
}

// conclude lets the instance end once its tails have, and stops the children that would play for ever.
func (p *piece) conclude() {
	r, in := p.r, p.in
	p.hold(false)
	r.unkey(in)
	in.played = true
	r.cancelTimers(in, false)
	r.touch(in)
	*in.row(program.RowGate) = 0
	in.beginEnding()
	for child := in.firstChild; child != nil; child = child.nextSibling {
		if child.voice.Strand == 0 && !child.event.Oneshot && (child.piece == nil || !child.piece.player.MustEnd()) {
			r.stop(child, false)
		}
	}
}

// halt ends the music at once, and lets its notes ring.
func (p *piece) halt() {
	p.player.Halt()
	p.hold(false)
	p.r.nudge(p.in)
	for child := p.in.firstChild; child != nil; child = child.nextSibling {
		if child.voice.Strand != 0 {
			p.r.stop(child, false)
		}
	}
}

// stopPiece deals with an instance's music as it is stopped, and reports whether that plays on.
func (r *Renderer) stopPiece(in *instance, now bool) (playsOn bool) {
	p := in.piece
	if p == nil {
		return false
	}
	r.nudge(in)
	if !now && (p.event.Piece.BowsOut || in.event.Reads&program.ReadsGate != 0) {
		return true
	}
	p.halt()
	return false
}

// dropPiece parts an instance from its music. The piece may be running, so it is freed later.
func (r *Renderer) dropPiece(in *instance) {
	if p := in.piece; p != nil {
		r.nudge(in)
		p.hold(false)
		in.piece, p.gone, p.revised = nil, true, true
		r.elect()
	}
}

// reloadPiece takes an instance's music over to its new event.
func (r *Renderer) reloadPiece(in *instance) {
	p, next := in.piece, in.event.Piece
	switch {
	case in.dying:
		return
	case p == nil:
		r.startPiece(in, true)
		return
	case next == nil:
		p.halt()
		r.dropPiece(in)
		return
	}
	before := p.event.Piece
	switch p.event = in.event; {
	case p.player.Over() && (p.song != nil || next.Score.Song != nil):
		p.player.Hush()
		p.player.Rebind(&next.Score)
	case p.song != nil || next.Score.Song != nil:
		p.reloadSong(before)
	case next.Layout == before.Layout:
		p.player.Rebind(&next.Score)
	default:
		p.player.Reload(p.time(), &next.Score)
	}
	if r.nudge(in); p.player.Done() {
		p.conclude()
	}
	r.leader, r.pacer = nil, nil // it may have gained or lost its tempo
	r.elect()
}
